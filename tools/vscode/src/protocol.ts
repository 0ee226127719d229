// What the server adds to the Language Server Protocol. docs/editors.md describes it.
import { ExecuteCommandRequest, NotificationType } from 'vscode-languageclient/node';
import type { LanguageClient, Range } from 'vscode-languageclient/node';

export interface Choice {
  kind: 'context' | 'entryPoint' | 'variant' | 'macro' | 'target';
  name: string;
  value: string;
  values: string[];
}

export interface Status {
  uri: string;
  settings: string;
  choices: Choice[];
  targets: string[];
}

export interface Output {
  uri: string;
  target: string;
  extension: string;
  text: string;
}

export interface InactiveRegions {
  uri: string;
  version: number;
  regions: Range[];
}

export const statusNotification = new NotificationType<Status>('hlsl2x/status');
export const outputNotification = new NotificationType<Output>('hlsl2x/output');
export const inactiveRegionsNotification = new NotificationType<InactiveRegions>('hlsl2x/inactiveRegions');

export type ServerCommand = 'hlsl2x.choose' | 'hlsl2x.watchOutput' | 'hlsl2x.unwatchOutput';
export type Execute = (command: ServerCommand, ...words: string[]) => Promise<void>;

export async function execute(client: LanguageClient | undefined, command: ServerCommand, words: string[]): Promise<void> {
  if (client === undefined) throw new Error('The hlsl2x server is not running.');
  await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: words });
}
