/** The protocol client: which files it serves and what it tells the server. One serves one process. */

import { createInterface } from "node:readline";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
} from "vscode-languageclient/node";
import type { Binary } from "./binary";
import { serverSettings } from "./settings";

/** The server must see the unsaved text of any file that a fix can edit, whatever its language mode. */
const SERVED = [
  { language: "cpp" },
  { language: "ini" },
  { language: "csharp" },
  { pattern: "**/*.{h,hh,hpp,hxx,inl,cc,cpp,cxx,cs}" },
];

export class Client extends LanguageClient {
  constructor(binary: Binary, log: vscode.LogOutputChannel, onClosed: () => void) {
    super(
      "uelint",
      "uelint",
      { command: binary.command, args: ["server"], options: { cwd: binary.cwd } },
      {
        documentSelector: SERVED.map((filter) => ({ scheme: "file", ...filter })),
        diagnosticCollectionName: "uelint",
        outputChannel: log,
        // The server's standard error is its whole log, not a list of errors.
        stdioOptions: { stdout: copyTo, stderr: copyTo },
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            onClosed();
            return {
              action: CloseAction.DoNotRestart,
              handled: true,
              message: "The server stopped.",
            };
          },
        },
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => {
            diagnostics.forEach(linkToExplanation);
            next(uri, diagnostics);
          },
        },
      },
    );
  }

  /** The library's pop-ups and stack traces name no remedy, and would bury the server's own words. */
  override error(message: string, data?: unknown): void {
    super.error(message, data instanceof Error ? data.message : data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { uelintStatus: true, uelintHoverShowsDiagnostics: true };
  }
}

/** Makes a click on the rule's ID open the explanation that the server carries, with no network. */
function linkToExplanation(diagnostic: vscode.Diagnostic): void {
  const { code } = diagnostic;
  if (code === undefined) return;
  const value = typeof code === "object" ? code.value : code;
  const query = JSON.stringify([value]);
  const target = vscode.Uri.from({ scheme: "command", path: "uelint.explainRule", query });
  diagnostic.code = { value, target };
}

function copyTo(input: NodeJS.ReadableStream, log: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", (line) => {
    log.info(line);
  });
}
