import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Choice, Execute, Status } from './protocol';

const maxMacrosShown = 4;

function summaryOf(status: Status): string {
  const words = (kind: Choice['kind'], say: (choice: Choice) => string): string[] =>
    status.choices.filter((choice) => choice.kind === kind && choice.values.length > 1).map(say);
  const macros = words('macro', (choice) => `${choice.name}=${choice.value}`);
  const parts = [
    ...words('context', (choice) => `in ${path.posix.basename(choice.value)}`),
    ...words('variant', (choice) => choice.value),
    ...words('entryPoint', (choice) => choice.value),
    macros.slice(0, maxMacrosShown).join(' ') + (macros.length > maxMacrosShown ? ' …' : ''),
    ...words('target', (choice) => choice.value),
  ];
  return parts.filter((part) => part !== '').join(' · ');
}

/** The status item, which shows and changes how the active document is read. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('hlsl2x.status', vscode.StatusBarAlignment.Right, 101);
  private readonly statuses = new Map<string, Status>();
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.show();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => this.statuses.delete(document.uri.toString())),
  ];
  private fault: string | undefined;

  constructor(private readonly execute: Execute) {
    this.item.name = 'HLSL permutation';
  }

  take(status: Status): void {
    this.statuses.set(status.uri, status);
    this.show();
  }

  /** For when the server starts, or could not for the reason given. */
  reset(fault?: string): void {
    this.statuses.clear();
    this.fault = fault;
    this.show();
  }

  /** Throws if the server has not read the active document. */
  current(): Status {
    const status = this.statuses.get(vscode.window.activeTextEditor?.document.uri.toString() ?? '');
    if (status === undefined) throw new Error(this.fault ?? 'Open an HLSL file first.');
    return status;
  }

  async choose(): Promise<void> {
    const status = this.current();
    const open = status.choices.filter((choice) => choice.values.length > 1);
    if (open.length === 0) {
      void vscode.window.showInformationMessage('This shader has nothing to choose. List its permutations in a shaders.json.');
      return;
    }
    const items = open.map((choice) => ({ label: choice.name, description: choice.value, choice }));
    const picked = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: 'What to change' });
    if (picked === undefined) return;
    const { name, value, values } = picked.choice;
    const next = await vscode.window.showQuickPick(
      values.map((label) => ({ label, description: label === value ? 'current' : '' })),
      { placeHolder: name },
    );
    if (next !== undefined) await this.execute('hlsl2x.choose', status.uri, name, next.label);
  }

  private show(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = this.statuses.get(document?.uri.toString() ?? '');
    if (status !== undefined) {
      this.item.text = `$(settings) ${summaryOf(status) || 'hlsl2x'}`;
      this.item.tooltip = [
        status.settings === '' ? 'No shaders.json or shadertoolsconfig.json covers this shader' : `Settings: ${status.settings}`,
        ...status.choices.map((choice) => `${choice.name}: ${choice.value}`),
      ].join('\n');
      this.item.command = 'hlsl2x.chooseConfiguration';
      this.item.show();
    } else if (this.fault !== undefined && document?.languageId === 'hlsl') {
      this.item.text = '$(warning) hlsl2x';
      this.item.tooltip = this.fault;
      this.item.command = 'hlsl2x.restart';
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}
