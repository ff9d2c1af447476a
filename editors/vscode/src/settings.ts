/** The user's `uelint.*` settings. */

import * as vscode from "vscode";

/** One server has all the folders, so the first one's settings count: Unreal's workspace puts the game there. */
function section(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("uelint", vscode.workspace.workspaceFolders?.[0]);
}

export function serverSettings(): Record<string, unknown> {
  const names = ["select", "ignore", "inlayHints", "reportClosedFiles"];
  return Object.fromEntries(names.map((name) => [name, section().get(name)]));
}

export function pathSetting(): string {
  return section().get<string | null>("path") ?? "";
}
