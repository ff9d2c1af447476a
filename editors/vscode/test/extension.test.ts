/** The installed .vsix in real VS Code. `bash .ci/run vscode` installs what this needs. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import { ROOT } from "../../../scripts/artifacts";
import { BINARY, Host, writeJson } from "./host";
import { until, type Workbench } from "./workbench";

const CHARACTER = "HoldoutCharacter.cpp";
const BUILD = "Holdout.Build.cs";

/** A stand-in that passes for uelint, adds its process ID to `FILE.runs`, and serves as told. */
function standIn(file: string, serve: string): string {
  const version = `[ "$1" = --version ] && exec echo "uelint 0.0.0"`;
  fs.writeFileSync(file, `#!/bin/sh\n${version}\necho $$ >>"$0.runs"\n${serve}\n`, { mode: 0o755 });
  return file;
}

function runsOf(file: string): number[] {
  const runs = fs.existsSync(`${file}.runs`) ? fs.readFileSync(`${file}.runs`, "utf8") : "";
  return runs.split("\n").filter(Boolean).map(Number);
}

describe("in a trusted project", () => {
  const host = new Host();
  let code: Workbench;

  before(async () => {
    await host.start();
    // A folder name and a file as they are on many Windows machines.
    const game = host.copyGame("Jeu d'été");
    const file = path.join(game, "Source/Holdout", CHARACTER);
    fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
    code = await host.open(game);
    await code.ready();
  });
  after(() => host.stop());

  it("underlines the empty validator, and its hover names the unchecked parameters", async () => {
    await code.goTo(CHARACTER, "ServerFire_Validate");
    await code.squiggles.first().waitFor();
    const text = await (await code.hover()).innerText();
    for (const part of [/NA-02/, /Origin/, /Direction/]) assert.match(text, part);
  });

  it("opens a rule's explanation from its ID", async () => {
    await code.goTo(CHARACTER, "ServerFire_Validate");
    await (await code.hover()).locator("a.code-link").click();
    await code.webview.getByRole("heading", { name: "empty-validator" }).waitFor();
    await code.run("View: Close All Editor Groups");
  });

  it("explains a rule picked from the list", async () => {
    await code.runAndPick("uelint: Explain a Rule", "Rule to explain", "RP-01");
    await code.webview.getByRole("heading", { name: "RP-01" }).waitFor();
    await code.run("View: Close All Editor Groups");
  });

  it("hints where a function runs, until the setting turns hints off", async () => {
    await code.goTo(CHARACTER, "FireRound(const");
    const hint = code.line(/::FireRound.*server/);
    await hint.waitFor();
    code.configure({ "uelint.inlayHints": false });
    await hint.waitFor({ state: "detached" });
  });

  it("lists the findings of closed files, as the settings choose", async () => {
    await code.run("Problems: Focus on Problems View");
    code.configure({ "uelint.select": ["NA-02", "RP-01", "RP-02"], "uelint.ignore": ["RP-02"] });
    await code.status.filter({ hasText: "2 warnings" }).waitFor();
    await code.problem("RP-01").waitFor();
    code.configure({ "uelint.select": ["NA-02", "RP-01"], "uelint.reportClosedFiles": false });
    await code.problem("RP-01").waitFor({ state: "detached" });
    await code.problem("NA-02").waitFor();
    await code.run("View: Toggle Panel Visibility");
  });

  it("applies the guard from the light bulb, and the squiggle goes", async () => {
    code.configure({ "uelint.select": ["NA-04"] });
    await code.status.filter({ hasText: "1 warning" }).waitFor();
    await code.goTo(CHARACTER, "Ammo = FMath::Clamp");
    await code.squiggles.waitFor();
    await code.lightBulb(/authority/i);
    await code.page.keyboard.press("Enter");
    await code.squiggles.waitFor({ state: "detached" });

    await code.page.keyboard.press("Control+S");
    await code.page.locator(".tab.dirty").waitFor({ state: "detached" });
    const guard = ["NewAmmo)", "{", "\tif (!HasAuthority())", "\t{", "\t\treturn;", "\t}", ""];
    const saved = fs.readFileSync(code.source(CHARACTER), "utf8");
    assert.ok(saved.includes(guard.join("\r\n")), saved);
  });

  it("fits a fix to a Build.cs that is not saved yet", async () => {
    fs.copyFileSync(path.join(ROOT, "tests/fixtures/Locker.cpp"), code.source("Locker.cpp"));
    code.configure({ "uelint.select": ["RP-08"] });
    await code.status.filter({ hasText: "1 warning" }).waitFor();
    await code.goTo(BUILD, "public class");
    for (const key of ["Home", "Enter", "Enter"]) await code.page.keyboard.press(key);
    await code.page.locator(".tab.dirty").waitFor();
    await code.goTo("Locker.cpp", "Rations = 4");
    await code.squiggles.waitFor();
    await code.lightBulb(/NetCore/);
    await code.page.keyboard.press("Enter");

    // VS Code saves the files of a fix that spans several.
    const saved = () => fs.readFileSync(code.source(BUILD), "utf8");
    await until(() => saved().includes("NetCore"));
    assert.ok(saved().includes('});\n\t\tPrivateDependencyModuleNames.Add("NetCore");\n'), saved());
  });

  it("opens the authority report, whose links lead to the source", async () => {
    await code.run("View: Close All Editor Groups");
    await code.run("uelint: Open Authority Report");
    await code.webview.getByRole("link", { name: "Replicated properties" }).click();
    assert.equal(await code.webview.getByLabel("Open links in").isVisible(), false);
    await code.webview.locator('a[href*="HoldoutGameState.h"]:visible').first().click();
    await code.line("EnemiesLeft").waitFor();
  });

  it("does not show a mistyped rule as a clean project", async () => {
    code.configure({ "uelint.select": ["NA-99"] });
    await code.status.filter({ hasText: "bad setting" }).waitFor();
  });

  it("says what to do about a missing binary", async () => {
    code.configure({ "uelint.path": "Tools/uelint" });
    await code.notification(/Tools\/uelint was not found.*uelint\.path/).waitFor();
    await code.status.filter({ hasText: "failed" }).waitFor();
  });

  it("says what to do about a server that keeps crashing, and logs its last words", async () => {
    const binary = standIn(path.join(host.scratch, "crashing"), "echo out of memory >&2; exit 1");
    code.configure({ "uelint.path": binary });
    await code.notification("keeps stopping").getByRole("button", { name: "Show Log" }).click();
    await code.findInLog("out of memory");
    assert.equal(runsOf(binary).length, 3);
  });

  it("comes back after a single crash, and on command", async () => {
    const binary = standIn(path.join(host.scratch, "wrapper"), `exec "${BINARY}" "$@"`);
    code.configure({ "uelint.path": binary });
    await code.ready();

    const [first] = runsOf(binary);
    assert.ok(first);
    process.kill(first, "SIGKILL");
    await until(() => runsOf(binary).length === 2);
    await code.ready();

    await code.run("uelint: Restart Server");
    await until(() => runsOf(binary).length === 3);
    await code.ready();
  });
});

describe("in a workspace of several folders", () => {
  const host = new Host();
  let code: Workbench;

  before(async () => {
    await host.start();
    host.copyGame("Repository/Game");
    const at = (name: string) => path.join(host.scratch, name);
    writeJson(at("Repository/.vscode/settings.json"), { "uelint.select": ["NA-02", "RP-01"] });
    writeJson(at("Armoury/Armoury.uplugin"), {});
    writeJson(at("UE5/Engine/Build/Build.version"), {});
    writeJson(at("UE5/Templates/Blank/Blank.uproject"), {});
    code = await host.open(at("Repository"), { others: [at("UE5"), at("Armoury")] });
  });
  after(() => host.stop());

  it("takes the settings of the first folder", async () => {
    await code.status.filter({ hasText: /: 2 warnings\s*$/ }).waitFor();
  });

  it("offers a report on the project of each folder but the engine's", async () => {
    const offered = await code.runAndPick(
      "uelint: Open Authority Report",
      "Project to report on",
      "Holdout",
    );
    assert.deepEqual(offered, ["Holdout.uproject", "Armoury.uplugin"]);
    await code.webview.getByRole("heading", { name: "Holdout" }).first().waitFor();
  });
});

describe("in Restricted Mode", () => {
  const host = new Host();
  before(() => host.start({ restricted: true }));
  after(() => host.stop());

  it("checks the project, but not with a binary that the project names", async () => {
    const binary = standIn(path.join(host.scratch, "planted"), `exec "${BINARY}" "$@"`);
    const code = await host.open(host.copyGame("Download", { "uelint.path": binary }));
    await code.page.locator('[id="status.workspaceTrust"]', { hasText: "Restricted" }).waitFor();
    await code.ready();
    assert.deepEqual(runsOf(binary), []);
  });
});
