/** The authority report in Chromium, found through CHROMIUM or on PATH. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { sampleGame } from "./sandbox.mjs";

const HOSTILE = `"'><img src=x onerror=alert(1)></script><script>alert(2)</script><!--`;
const HOSTILE_FILE = `Source/${HOSTILE.replaceAll("/", "")}#%41.cpp`;

const game = sampleGame({
  "Source/Shop.h": `
UCLASS() class AShop : public AActor {
  GENERATED_BODY()
  UFUNCTION(Server, Reliable) void ServerSetGold(int32 NewGold); // ${HOSTILE}
  void Store(int32 Amount);
  UPROPERTY(Replicated) int32 Gold; // ${HOSTILE}
  UFUNCTION(Server, Reliable) void ServerSetMotto(FString Text);
  UPROPERTY(Replicated) FString Motto;
};`,
  [HOSTILE_FILE]: `#include "Shop.h"
void AShop::ServerSetGold_Implementation(int32 NewGold) { Store(NewGold); } // ${HOSTILE}
void AShop::Store(int32 Amount) { Gold = Amount; } // ${HOSTILE}
void AShop::ServerSetMotto_Implementation(FString Text) {
  if (Text == "<img src=x onerror=alert(4)>") { Motto = Text; }
}
`,
  "Source/Walk.h": `
UCLASS() class UWalk : public UCharacterMovementComponent {
  void UpdateFromCompressedFlags(uint8 Flags) override { bSprints = Flags & 16; } // ${HOSTILE}
  bool bSprints;
};`,
  "Config/DefaultGameplayTags.ini": `[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagList=(Tag="GameplayCue.<img>",DevComment="<script>alert(3)</script>")
`,
});
game.run("report", "--output", "report.html");

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());

/** Opens the page, and lists whatever it then does that a report must not. */
async function open(hash = "", javaScriptEnabled = true) {
  const page = await browser.newPage({ javaScriptEnabled });
  page.setDefaultTimeout(20_000);
  /** @type {string[]} */
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));
  page.on("dialog", (dialog) => {
    mishaps.push(dialog.message());
    void dialog.dismiss();
  });
  await page.goto(pathToFileURL(join(game.root, "report.html")).href + hash);
  return { page, mishaps };
}

/** @param {import("playwright-core").Page} page */
function shownRows(page) {
  return page.locator("tbody tr:visible td:first-child b").allTextContents();
}

test("the first screen says what a modified client can change", async () => {
  const { page } = await open();
  /** @param {string} power */
  const reach = (power) => page.locator(`dt:text-is("${power}") + dd b`).allTextContents();
  assert.deepEqual(await reach("Set to any value"), ["Gold"]);
  assert.ok((await reach("Set, within a check")).includes("FlashlightPitch"));
  assert.deepEqual(await reach("Pass an empty validator"), ["ServerFire"]);
  const cheats = page.locator(`dt:text-is("Cheat or run commands") + dd`);
  assert.match(await cheats.innerText(), /ServerCheatGrantScrap/);
  assert.equal(await page.locator("section:visible").count(), 1);
});

test("a row whose properties are all in a stronger one says so", async () => {
  const { page } = await open();
  const row = page.locator(`dt:text-is("Trigger a change to") + dd`);
  assert.equal(await row.innerText(), "None besides those above.");
});

test("a card that the filter hides is shown by its link", async () => {
  const { page } = await open();
  for (const words of ["nothing has this", "nor this"]) {
    await page.getByRole("searchbox").fill(words);
    await page.locator(".answer .chip", { hasText: "::Gold" }).click();
    assert.equal(await page.locator("article:target:visible").count(), 1);
    assert.equal(await page.locator(".nothing:visible").count(), 0);
  }
});

test("Back returns to the place that a link was followed from", async () => {
  const { page } = await open("#rpcs");
  await page.setViewportSize({ width: 1280, height: 200 });
  const link = page.getByRole("link", { name: "What it can change" }).last();
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => window.scrollY);
  assert.ok(place > 0);
  await link.click();
  await page.goBack();
  await link.waitFor();
  await page.waitForFunction((place) => window.scrollY === place, place);
});

test("in print, every tab is on the page and no path is cut off", async () => {
  const { page } = await open();
  await page.setViewportSize({ width: 480, height: 800 });
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator("section:visible").count(), 4);
  const isCut = await page
    .locator(".paths")
    .evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
  assert.equal(isCut, false);
});

test("a tab opened by its address keeps the header in view", async () => {
  const { page } = await open("#input");
  assert.equal(await page.evaluate(() => window.scrollY), 0);
});

test("a property leads to the path that reaches it, drawn from left to right", async () => {
  const { page } = await open();
  await page.locator(".answer .chip", { hasText: "::Gold" }).click();
  const nodes = page.locator("article:target .node");
  const labels = await nodes.allInnerTexts();
  assert.match(labels.join(" | "), /^argument NewGold \| Store.* \| AShop::Gold relayed$/);
  const lefts = await nodes.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().left));
  assert.ok(lefts.every((left, index) => left > (lefts[index - 1] ?? 0)));
});

test("input that comes through the engine leads to what it sets", async () => {
  const { page } = await open();
  await page.locator(`dt:text-is("Send its own movement state") + dd a`).click();
  assert.deepEqual(await page.locator("article:target .chip").allInnerTexts(), ["bSprints"]);
});

test("a column sorts both ways", async () => {
  const { page } = await open();
  await page.getByRole("link", { name: "Replicated properties" }).click();
  const heading = page.getByRole("button", { name: "Property" });
  await heading.click();
  const ascending = await shownRows(page);
  assert.deepEqual(ascending.slice(0, 3), ["Ammo", "FlashlightPitch", "EnemiesLeft"]);
  await heading.click();
  assert.deepEqual(await shownRows(page), ascending.reverse());
});

test("rows are filtered by words and by kind", async () => {
  const { page } = await open("#properties");
  const search = page.getByRole("searchbox");
  await search.fill("HOLDOUTGAMESTATE.h left");
  assert.deepEqual(await shownRows(page), ["EnemiesLeft"]);
  await page.getByRole("button", { name: "relayed" }).click();
  assert.equal(await page.locator(".nothing:visible").count(), 1);
  await search.fill("");
  assert.deepEqual(await shownRows(page), ["Gold"]);
});

test("links lead to file and line, in the chosen editor and checkout", async () => {
  const { page } = await open("#properties");
  const link = page.getByRole("link", { name: "AShop::Gold" });
  assert.match((await link.getAttribute("href")) ?? "", /\/my%20game\/Source\/Shop\.h:6$/);
  await page.locator("#root").fill("D:\\Büro\\Game\\");
  assert.equal(await link.getAttribute("href"), "vscode://file/D:/B%C3%BCro/Game/Source/Shop.h:6");
  await page.locator("#root").fill('"D:\\My Game" ');
  assert.equal(await link.getAttribute("href"), "vscode://file/D:/My%20Game/Source/Shop.h:6");
  await page.locator("#root").fill("\\\\build\\games");
  assert.equal(await link.getAttribute("href"), "vscode://file//build/games/Source/Shop.h:6");
  await page.locator("#editor").selectOption("rider");
  assert.equal(
    await link.getAttribute("href"),
    "jetbrains://rd/navigate/reference?project=Holdout&path=Source%2FShop.h%3A5",
  );
});

test("hostile names and comments stay text", async () => {
  const { page, mishaps } = await open("#cues");
  assert.deepEqual(await shownRows(page), ["GameplayCue.<img>"]);
  const check = await page.locator("#input-AShop--ServerSetMotto .end").textContent();
  assert.ok(check?.includes("<img src=x onerror=alert(4)>"), check ?? "");
  const write = page.locator("#input-AShop--ServerSetGold .end a");
  assert.ok((await write.getAttribute("title"))?.endsWith(`// ${HOSTILE}`));
  const address = new URL((await write.getAttribute("href")) ?? "");
  assert.equal(decodeURIComponent(address.pathname), `${game.root}/${HOSTILE_FILE}:3`);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  assert.deepEqual(mishaps, []);
});

test("with scripts blocked, every part is on the page", async () => {
  const { page } = await open("", false);
  assert.equal(await page.locator("section:visible").count(), 4);
  assert.ok((await shownRows(page)).includes("ServerSetGold"));
});
