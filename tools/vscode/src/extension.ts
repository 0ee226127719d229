import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { DidChangeConfigurationNotification, LanguageClient } from 'vscode-languageclient/node';
import { Dimmer } from './inactive_regions';
import { OutputViews } from './outputs';
import { findProgram } from './program';
import { execute, inactiveRegionsNotification, outputNotification, statusNotification } from './protocol';
import type { Execute } from './protocol';
import { StatusItem } from './status';

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function showFailure(work: Promise<void>): void {
  work.catch((error: unknown) => vscode.window.showErrorMessage(messageOf(error)));
}

function serverSettings(): { manifests: string[]; targets: string[] } {
  const settings = vscode.workspace.getConfiguration('hlsl2x');
  return { manifests: settings.get('manifests', []), targets: settings.get('targets', []) };
}

class Extension {
  private client: LanguageClient | undefined;
  private lastChange = Promise.resolve();
  private readonly execute: Execute = (command, ...words) => execute(this.client, command, words);
  private readonly log = vscode.window.createOutputChannel('hlsl2x', { log: true });
  private readonly status = new StatusItem(this.execute);
  private readonly outputs = new OutputViews(this.execute);
  private readonly dimmer = new Dimmer();

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.status,
      this.outputs,
      this.dimmer,
      vscode.commands.registerCommand('hlsl2x.showOutput', () => this.outputs.show(this.status.current())),
      vscode.commands.registerCommand('hlsl2x.chooseConfiguration', () => this.status.choose()),
      vscode.commands.registerCommand('hlsl2x.restart', () => this.restart()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration('hlsl2x.path')) await this.restart();
        else if (change.affectsConfiguration('hlsl2x'))
          await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { hlsl2x: serverSettings() } });
      }),
    );
  }

  /** One restart waits for the one before, so that there are never two servers. */
  restart(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      await this.stop();
      try {
        await this.start();
      } catch (error) {
        this.status.reset(messageOf(error));
        void vscode.window.showErrorMessage(messageOf(error), 'Open Settings').then(async (answer) => {
          if (answer !== undefined) await vscode.commands.executeCommand('workbench.action.openSettings', 'hlsl2x.path');
        });
      }
    });
    return this.lastChange;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.status.reset();
    this.dimmer.reset();
    await client?.dispose().catch((error: unknown) => {
      this.log.error(messageOf(error));
    });
  }

  private async start(): Promise<void> {
    // Windows would send the user's credentials to any server that an include names.
    if (process.platform === 'win32' && !vscode.workspace.isTrusted) {
      this.status.reset('hlsl2x starts once the workspace is trusted.');
      return;
    }
    const client = new LanguageClient(
      'hlsl2x',
      'hlsl2x',
      { command: await findProgram(), args: ['lsp'], options: { cwd: homedir() } },
      {
        documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'hlsl' })),
        initializationOptions: () => ({ ...serverSettings(), shows: ['status', 'output', 'inactiveRegions'] }),
        outputChannel: this.log,
      },
    );
    client.onNotification(statusNotification, (status) => {
      this.status.take(status);
      showFailure(this.outputs.resume(status));
    });
    client.onNotification(outputNotification, (output) => {
      showFailure(this.outputs.take(output));
    });
    client.onNotification(inactiveRegionsNotification, (regions) => {
      this.dimmer.take(regions);
    });
    this.client = client;
    await client.start();
  }
}

let extension: Extension | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  extension = new Extension(context);
  await extension.restart();
}

export async function deactivate(): Promise<void> {
  await extension?.stop();
}
