/** The life of the server process: start, restart, stop, and what the user hears when it fails. */

import * as vscode from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";
import { type Binary, findBinary, version } from "./binary";
import { Client } from "./client";
import { messageOf, showFailure } from "./failure";
import { statusNotification } from "./protocol";
import { pathSetting, serverSettings } from "./settings";
import type { StatusItem } from "./status";

/** This many crashes within this many milliseconds, and restarting is no longer tried. */
const CRASH_LIMIT = 3;
const CRASH_WINDOW = 3 * 60_000;

export class Server {
  private client: Client | undefined;
  /** Starts and stops wait their turn, so a burst of restarts leaves one process. */
  private queue = Promise.resolve();
  private crashTimes: number[] = [];

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

  get binary(): Binary {
    const { isTrusted, workspaceFolders } = vscode.workspace;
    return findBinary({
      setting: pathSetting(),
      extensionFolder: this.extensionFolder,
      trustedFolder: isTrusted ? workspaceFolders?.[0]?.uri.fsPath : undefined,
      platform: process.platform,
    });
  }

  restart(): Promise<void> {
    this.crashTimes = [];
    return this.replace();
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const { client } = this;
      this.client = undefined;
      await client?.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
    });
    return this.queue;
  }

  /** The client, once any start in progress is over. */
  async running(): Promise<Client> {
    await this.queue;
    if (!this.client?.isRunning()) throw new Error("the server is not running");
    return this.client;
  }

  /** A server that is not running needs no telling: it reads the settings as it starts. */
  async sendSettings(): Promise<void> {
    await this.queue;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: serverSettings(),
    });
  }

  private replace(): Promise<void> {
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  private async start(): Promise<void> {
    this.status.showStarting();
    const { binary } = this;
    try {
      this.log.info(`Starting ${await version(binary)} from ${binary.command}`);
    } catch (error) {
      const remedy = pathSetting()
        ? "Correct the uelint.path setting, or clear it to use the server in the extension."
        : "Install the .vsix made for this platform, or name a binary in the uelint.path setting.";
      this.fail(`uelint could not start: ${messageOf(error)}. ${remedy}`);
      return;
    }
    await this.connect(binary);
  }

  private async connect(binary: Binary): Promise<void> {
    const lost = () => {
      // A crash during start-up is reported twice, and a client that we stopped has not crashed.
      if (this.client === client) this.recover();
    };
    const client = new Client(binary, this.log, lost);
    this.client = client;
    client.onNotification(statusNotification, (status) => {
      this.status.show(status);
    });
    await client.start().catch(lost);
  }

  private recover(): void {
    this.client = undefined;
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW), now];
    if (this.crashTimes.length < CRASH_LIMIT) void this.replace();
    else
      this.fail(
        "The uelint server keeps stopping. Look in the log for the cause, then restart it.",
      );
  }

  private fail(message: string): void {
    this.log.error(message);
    this.status.showFailure(message);
    void showFailure(message);
  }
}
