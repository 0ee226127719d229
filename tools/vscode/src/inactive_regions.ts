import * as vscode from 'vscode';
import type { InactiveRegions } from './protocol';

/** Dims the lines that `#if` skips. */
export class Dimmer implements vscode.Disposable {
  private readonly decoration = vscode.window.createTextEditorDecorationType({ opacity: '0.5' });
  private readonly regions = new Map<string, InactiveRegions>();
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors(() => {
      this.paint();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => this.regions.delete(document.uri.toString())),
  ];

  take(regions: InactiveRegions): void {
    this.regions.set(regions.uri, regions);
    this.paint();
  }

  reset(): void {
    this.regions.clear();
    this.paint();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const known = this.regions.get(editor.document.uri.toString());
      // Until the regions of a newer text come, the editor moves the old ones with the edits.
      if (known !== undefined && known.version !== editor.document.version) continue;
      const ranges = known?.regions.map(({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character));
      editor.setDecorations(this.decoration, ranges ?? []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.decoration, ...this.listeners).dispose();
  }
}
