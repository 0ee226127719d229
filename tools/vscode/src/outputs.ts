import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Execute, Output, Status } from './protocol';

const scheme = 'hlsl2x-output';

/** For each extension, the languages that would colour it, the best first. */
const languages: Record<string, string[] | undefined> = {
  metal: ['metal', 'cpp'],
  wgsl: ['wgsl', 'rust'],
  spvasm: ['spirv', 'plaintext'],
  ll: ['llvm', 'plaintext'],
};

interface View {
  source: string;
  target: string;
}

function uriOf({ source, target }: View): vscode.Uri {
  const name = path.posix.basename(vscode.Uri.parse(source).path);
  return vscode.Uri.from({ scheme, path: `/${name} (${target})`, query: new URLSearchParams({ source, target }).toString() });
}

function viewOf(uri: vscode.Uri): View {
  const query = new URLSearchParams(uri.query);
  return { source: query.get('source') ?? '', target: query.get('target') ?? '' };
}

function outputsIn(tabs: readonly vscode.Tab[]): vscode.Uri[] {
  return tabs.flatMap(({ input }) => (input instanceof vscode.TabInputText && input.uri.scheme === scheme ? [input.uri] : []));
}

function openOutputs(): vscode.Uri[] {
  return outputsIn(vscode.window.tabGroups.all.flatMap((group) => group.tabs));
}

/** Read-only documents that follow what a target makes of a source. */
export class OutputViews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly outputs = new Map<string, Output>();
  private readonly listeners = [
    vscode.workspace.registerTextDocumentContentProvider(scheme, this),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const uri of outputsIn(closed)) this.forget(uri);
    }),
  ];

  constructor(private readonly execute: Execute) {}

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.outputs.get(uri.toString())?.text ?? 'Open the source to see its output.\n';
  }

  async show(status: Status): Promise<void> {
    const target = await vscode.window.showQuickPick(status.targets, { placeHolder: 'Target' });
    if (target === undefined) return;
    await this.execute('hlsl2x.watchOutput', status.uri, target);
    const uri = uriOf({ source: status.uri, target });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
    await this.colour(uri);
  }

  /** The server forgets a view when it restarts or the source is closed. A status shows that it has the source again. */
  async resume(status: Status): Promise<void> {
    for (const { source, target } of openOutputs().map(viewOf)) {
      if (source === status.uri && status.targets.includes(target)) await this.execute('hlsl2x.watchOutput', source, target);
    }
  }

  async take(output: Output): Promise<void> {
    const uri = uriOf({ source: output.uri, target: output.target });
    this.outputs.set(uri.toString(), output);
    this.changed.fire(uri);
    await this.colour(uri);
  }

  private async colour(uri: vscode.Uri): Promise<void> {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (document?.languageId !== 'plaintext') return;
    const known = await vscode.languages.getLanguages();
    const wanted = languages[this.outputs.get(uri.toString())?.extension ?? ''] ?? ['glsl', 'c'];
    await vscode.languages.setTextDocumentLanguage(document, wanted.find((id) => known.includes(id)) ?? 'plaintext');
  }

  private forget(uri: vscode.Uri): void {
    if (openOutputs().some((other) => other.toString() === uri.toString())) return;
    this.outputs.delete(uri.toString());
    const { source, target } = viewOf(uri);
    // It fails only if the server has forgotten the view already.
    this.execute('hlsl2x.unwatchOutput', source, target).catch(() => undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }
}
