/** Finds the Unreal projects in the workspace, and lets the user choose among them. */

import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

/** Nearest first, so that a game is not offered beside its own plugins and their examples. */
const DESCRIPTORS = ["*.uproject", "*.uplugin", "**/*.uproject", "**/*.uplugin"];

/** The project's folder, unless the user cancels. */
export async function pickProject(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  // Unreal's own workspace has the engine, with all its templates, as a second folder.
  const own = await descriptors(folders.filter((folder) => !isEngine(folder)));
  const found = own.length > 0 ? own : await descriptors(folders.filter(isEngine));
  if (found.length === 0) throw new Error("this workspace holds no .uproject or .uplugin file");

  const items = found.map((file) => ({
    label: path.basename(file),
    description: path.dirname(file),
  }));
  const options = { placeHolder: "Project to report on" };
  const item = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, options);
  return item?.description;
}

function isEngine(folder: vscode.WorkspaceFolder): boolean {
  return fs.existsSync(path.join(folder.uri.fsPath, "Engine/Build/Build.version"));
}

async function descriptors(folders: vscode.WorkspaceFolder[]): Promise<string[]> {
  const found = await Promise.all(folders.map(nearestDescriptors));
  return [...new Set(found.flat().map((uri) => uri.fsPath))];
}

async function nearestDescriptors(folder: vscode.WorkspaceFolder): Promise<vscode.Uri[]> {
  for (const pattern of DESCRIPTORS) {
    const found = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, pattern));
    if (found.length > 0) return found;
  }
  return [];
}
