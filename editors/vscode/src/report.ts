/** Shows `uelint report` in an editor tab, with its links leading to the source. */

import * as path from "node:path";
import * as vscode from "vscode";
import { type Binary, run } from "./binary";
import { pickProject } from "./projects";

/** Hands the page's `vscode://file/` links to us, so they also work in forks and remote windows. */
const LINK_BRIDGE = `<script>{
  const host = acquireVsCodeApi();
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="vscode://file/"]');
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    host.postMessage(link.getAttribute("href"));
  }, true);
}</script>`;

/** In a tab, the page follows the editor's theme, and needs no choice of where its links open. */
const TAB_STYLE = `<style>
  :root:has(.vscode-dark, .vscode-high-contrast) { color-scheme: dark; }
  :root:has(.vscode-light, .vscode-high-contrast-light) { color-scheme: light; }
  header .links { display: none !important; }
</style>`;

export async function openReport(binary: Binary): Promise<void> {
  const project = await pickProject();
  if (project === undefined) return;
  const page = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Writing the authority report" },
    () => run(binary, ["report", project, "--format", "html"]),
  );
  const panel = vscode.window.createWebviewPanel(
    "uelint.report",
    `Authority Report: ${path.basename(project)}`,
    vscode.ViewColumn.Active,
    {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [],
    },
  );
  panel.webview.onDidReceiveMessage(openLink);
  // The bridge goes before the page's content security policy, which then bars any other script.
  const additions = LINK_BRIDGE + TAB_STYLE;
  panel.webview.html = page.replace(/^<!doctype html>/i, (doctype) => doctype + additions);
}

async function openLink(link: string): Promise<void> {
  const [, file, line, column = "1"] =
    /^(.+?):(\d+)(?::(\d+))?$/.exec(vscode.Uri.parse(link).path) ?? [];
  if (file === undefined) return;
  const place = new vscode.Position(Number(line) - 1, Number(column) - 1);
  // Unlike `showTextDocument`, this opens a tab that says so for a binary asset or a missing file.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), {
    selection: new vscode.Range(place, place),
    viewColumn: vscode.ViewColumn.Beside,
  });
}
