/** Real VS Code for the tests: code-server with the .vsix installed, shown in headless Chromium. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Browser, chromium } from "playwright-core";
import { buildExtension, ROOT } from "../../../scripts/artifacts";
import { HOST } from "../../../scripts/platform";
import { PATIENCE, Workbench } from "./workbench";

export const BINARY = process.env.UELINT_BIN ?? path.join(ROOT, "target/debug/uelint");

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Host {
  readonly scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "uelint-")));
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  private origin = "";

  /** With `restricted`, every folder opens in Restricted Mode. */
  async start({ restricted = false } = {}): Promise<void> {
    const vsix = await buildExtension({ binary: BINARY, platform: HOST, out: this.scratch });
    const data = path.join(this.scratch, "data");
    writeJson(path.join(data, "User/settings.json"), USER_SETTINGS);

    // A home of its own, and no marketplace to call.
    const env = {
      PATH: process.env.PATH,
      HOME: this.scratch,
      LANG: "C.UTF-8",
      EXTENSIONS_GALLERY: "{}",
    };
    const folders = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions")];
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
    flags.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
    if (!restricted) flags.push("--disable-workspace-trust");
    // Detached, it leads a process group, which `stop` ends as a whole.
    this.server = spawn("code-server", [...folders, ...flags], { env, detached: true });
    this.origin = await listeningAt(this.server);
    this.browser = await chromium.launch({ executablePath: findChromium() });
  }

  /** A copy of the sample game, with these workspace settings. */
  copyGame(name: string, settings: object = {}): string {
    const folder = path.join(this.scratch, name);
    fs.cpSync(path.join(ROOT, "tests/sample-game"), folder, { recursive: true });
    writeJson(path.join(folder, ".vscode/settings.json"), settings);
    return folder;
  }

  /** With `others`, it opens a workspace file that has them after `folder`. */
  async open(
    folder: string,
    { height = 860, deviceScaleFactor = 1, others = [] as string[] } = {},
  ): Promise<Workbench> {
    if (!this.browser) throw new Error("VS Code has not been started");
    const viewport = { width: 1280, height };
    const context = await this.browser.newContext({ viewport, deviceScaleFactor, locale: "en-US" });
    context.setDefaultTimeout(PATIENCE);
    await context.route(
      (url) => url.origin !== this.origin,
      (route) => route.abort(),
    );
    const page = await context.newPage();
    const workspace = `${folder}.code-workspace`;
    writeJson(workspace, { folders: [folder, ...others].map((path) => ({ path })) });
    const query = new URLSearchParams(others.length > 0 ? { workspace } : { folder });
    await page.goto(`${this.origin}/?${query.toString()}`);
    const workbench = new Workbench(page, folder);
    await workbench.status.waitFor();
    return workbench;
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      const exited = once(this.server, "exit");
      process.kill(-this.server.pid, "SIGKILL");
      await exited;
    }
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}

export function writeJson(file: string, value: object): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

function listeningAt(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = "";
    const read = (chunk: Buffer) => {
      log += chunk.toString();
      const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(log)?.[1];
      if (origin) resolve(origin);
    };
    const fail = () => {
      reject(new Error(`code-server did not start:\n${log}`));
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("error", reject).on("exit", fail);
    setTimeout(fail, PATIENCE).unref();
  });
}

function findChromium(): string {
  return process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
}
