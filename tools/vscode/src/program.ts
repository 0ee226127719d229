import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';

const suffix = process.platform === 'win32' ? '.exe' : '';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Relative entries are passed over, since they would lead into the workspace. */
function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => [path.join(folder, name), path.join(folder, name + suffix)])
    .find(isProgram);
}

function findBySetting(setting: string): string | undefined {
  if (path.basename(setting) === setting) return findOnPath(setting);
  let file = setting.replace(/^~(?=[\\/])/, () => homedir()).replace(/^\$\{workspaceFolder\}/, '.');
  if (!path.isAbsolute(file)) {
    const folder = vscode.workspace.workspaceFolders?.[0];
    if (!vscode.workspace.isTrusted) throw new Error(`The setting hlsl2x.path, "${setting}", leads into a workspace that is not trusted.`);
    if (folder === undefined) return undefined;
    file = path.join(folder.uri.fsPath, file);
  }
  return [file, file + suffix].find(isProgram);
}

/** The absolute path of a program that has the server. Throws with a message for the user if there is none. */
export async function findProgram(): Promise<string> {
  const setting = vscode.workspace.getConfiguration('hlsl2x').get('path', '').trim();
  const program = setting === '' ? findOnPath('hlsl2x') : findBySetting(setting);
  if (program === undefined) {
    throw new Error(
      setting === ''
        ? 'The program hlsl2x is not on PATH. Install it, or give its path in the setting hlsl2x.path.'
        : `The setting hlsl2x.path is "${setting}", but there is no such program.`,
    );
  }
  const { stdout } = await promisify(execFile)(program, ['lsp', '--help'], { timeout: 20_000 });
  if (!stdout.includes('hlsl2x lsp')) throw new Error(`${program} has no language server. Install a newer hlsl2x.`);
  return program;
}
