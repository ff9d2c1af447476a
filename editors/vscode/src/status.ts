/** The status bar item, and the menu behind it. */

import * as vscode from "vscode";
import type { Status } from "./protocol";

export const MENU_COMMAND = "uelint.showMenu";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );

  constructor() {
    this.item.name = "uelint";
    this.item.command = MENU_COMMAND;
  }

  showStarting(): void {
    this.set("$(sync~spin) uelint", "uelint is starting");
  }

  showFailure(cause: string): void {
    this.set("$(error) uelint: failed", cause, "statusBarItem.errorBackground");
  }

  show({ state, files, warnings, infos, message }: Status): void {
    if (state === "failed") {
      this.showFailure(message ?? "uelint failed. The log has the cause.");
    } else if (state === "indexing") {
      this.set("$(sync~spin) uelint: indexing", message ?? "Open files are checked first");
    } else {
      const found = `${count(warnings, "warning")} and ${count(infos, "info")}`;
      const parts = [
        warnings > 0 && count(warnings, "warning"),
        infos > 0 && count(infos, "info"),
        // A mistyped `select` runs no rule, which must not look like a clean project.
        message && "bad setting",
      ];
      const summary = parts.filter(Boolean).join(", ");
      this.set(
        summary ? `uelint: ${summary}` : "$(check) uelint",
        [`${found} in ${count(files, "file")}`, message].filter(Boolean).join("\n"),
      );
    }
  }

  dispose(): void {
    this.item.dispose();
  }

  private set(text: string, tooltip: string, background?: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    this.item.show();
  }
}

export async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick(
    [
      { label: "$(warning) Show Problems", command: "workbench.panel.markers.view.focus" },
      { label: "$(shield) Open Authority Report", command: "uelint.openReport" },
      { label: "$(book) Explain a Rule", command: "uelint.explainRule" },
      { label: "$(output) Show Log", command: "uelint.showLog" },
      { label: "$(debug-restart) Restart Server", command: "uelint.restart" },
    ],
    { title: "uelint" },
  );
  if (choice) await vscode.commands.executeCommand(choice.command);
}

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
