/** What a user does in a VS Code window. */

import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FrameLocator, Locator, Page } from "playwright-core";

/** How long to wait for anything. Only a failing test waits it out. */
export const PATIENCE = 90_000;

/** How long to wait before repeating a gesture that VS Code dropped. */
const GESTURE = { timeout: 5_000 };

export async function until(done: () => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!done()) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${done.toString()}`);
    await sleep(50);
  }
}

export class Workbench {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  get status(): Locator {
    return this.page.locator('[id="uelint.uelint.status"]');
  }

  get squiggles(): Locator {
    return this.page.locator(".editor-instance .squiggly-warning");
  }

  /** The page in the visible editor tab, which VS Code nests in two frames. */
  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  line(text: string | RegExp): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  problem(text: string): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  }

  async ready(): Promise<void> {
    await this.status.filter({ hasText: /\d+ warnings/ }).waitFor();
  }

  /** Rewrites the workspace's settings, as a pull from source control would. */
  configure(settings: object): void {
    fs.writeFileSync(path.join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  /** Runs a command from the palette. */
  run(title: string): Promise<void> {
    return this.persist(() => this.quickOpen(`>${title}`, title));
  }

  /** Runs a command that opens a list, and picks `item` there. Returns the labels that were in view. */
  async runAndPick(title: string, placeholder: string, item: string): Promise<string[]> {
    let offered: string[] = [];
    await this.persist(async () => {
      await this.quickOpen(`>${title}`, title);
      await this.page.getByPlaceholder(placeholder).waitFor(GESTURE);
      await this.page.locator(".quick-input-list .label-name").first().waitFor(GESTURE);
      offered = await this.page.locator(".quick-input-list .label-name").allInnerTexts();
      await this.choose(item, item);
    });
    return offered;
  }

  /** Opens a source file with the cursor on the first `word`. */
  async goTo(file: string, word: string): Promise<void> {
    const lines = fs.readFileSync(this.source(file), "utf8").split("\n");
    const line = lines.findIndex((text) => text.includes(word));
    const column = (lines[line] ?? "").indexOf(word);
    await this.persist(() => this.quickOpen(`${file}:${line + 1}:${column + 2}`, file));
    await this.line(word).waitFor();
  }

  source(file: string): string {
    return path.join(this.folder, "Source/Holdout", file);
  }

  /** Shows the hover at the cursor, once it holds both the finding and the server's explanation. */
  async hover(): Promise<Locator> {
    const hover = this.page.locator(".editor-instance .monaco-hover:visible", {
      has: this.page.locator("a.code-link"),
      hasText: "Guardrail",
    });
    await this.persist(async () => {
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await hover.waitFor(GESTURE);
    });
    return hover;
  }

  /** Clicks the light bulb, and returns the entry with this title. */
  async lightBulb(title: RegExp): Promise<Locator> {
    const bulb = this.page.locator(
      '.editor-instance [class*="codicon-light"]:visible, .editor-instance [class*="codicon-gutter-lightbulb"]:visible',
    );
    const entry = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await this.persist(async () => {
      // VS Code shows no bulb for a cursor that was placed while the editor lacked the focus.
      await this.page.keyboard.press("ArrowRight");
      await this.page.keyboard.press("ArrowLeft");
      await bulb.first().click(GESTURE);
      await entry.waitFor(GESTURE);
    });
    return entry;
  }

  /** Filters the open log, since only the lines on screen are in the page. */
  async findInLog(text: string): Promise<void> {
    await this.page.locator(".panel .viewpane-filter input:visible").fill(text);
    await this.page.locator(".output-view .view-line", { hasText: text }).first().waitFor();
  }

  private async quickOpen(typed: string, label: string): Promise<void> {
    await this.page.locator(".command-center-quick-pick").click(GESTURE);
    await this.choose(typed, label);
  }

  private async choose(typed: string, label: string): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed, GESTURE);
    const rows = this.page.locator(".quick-input-list .monaco-list-row", { hasText: label });
    await rows.first().click(GESTURE);
  }

  /** VS Code shuts its pop-ups whenever the focus moves, which on a busy machine can be at any time. */
  private async persist(gesture: () => Promise<void>): Promise<void> {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      try {
        await gesture();
        return;
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }
}
