import { execFileSync, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { chromium, type Browser } from 'playwright-core';

import { PACKAGE, ROOT } from '../scripts/paths.js';

export type Package = typeof import('../package/src/node.js');

export const NATIVE = join(ROOT, 'build/hlsl2x');

const scratch = mkdtempSync(join(tmpdir(), 'hlsl2x-web-'));
process.on('exit', () => {
  rmSync(scratch, { recursive: true, force: true });
});

export function newFolder(): string {
  return mkdtempSync(join(scratch, 'test-'));
}

export interface Installed {
  /** A project that depends on the package. */
  project: string;
  archive: { size: number; files: { path: string }[] };
  module: Package;
}

export async function installPackage(): Promise<Installed> {
  const project = newFolder();
  const npm = (...words: string[]) => execFileSync('npm', words, { cwd: project, encoding: 'utf8' });
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const [archive] = JSON.parse(npm('pack', '--json', PACKAGE)) as [Installed['archive'] & { filename: string }];
  npm('install', '--offline', '--no-audit', '--no-fund', `./${archive.filename}`);
  // In this process, tsconfig.json would lead the name to the sources.
  const entry = execFileSync(process.execPath, ['-p', "require.resolve('hlsl2x')"], { cwd: project, encoding: 'utf8' });
  return { project, archive, module: (await import(pathToFileURL(entry.trim()).href)) as Package };
}

/** The streams are read as Latin-1, which keeps every byte. */
export function run(program: string, words: readonly string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, words, {
    maxBuffer: 1 << 28,
    ...options,
    encoding: 'latin1',
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Draws in software, so that no GPU is needed. Without `webGpu`, the browser has no adapter to give. */
export function launchChromium({ webGpu }: { webGpu: boolean }): Promise<Browser> {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map(folder => join(folder, 'chromium'))
    .find(existsSync);
  if (executablePath === undefined) throw new Error('these tests need chromium on PATH');
  const args = [
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing',
    ...(webGpu ? ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'] : ['--disable-blink-features=WebGPU']),
  ];
  return chromium.launch({ executablePath, args });
}

/** Generated code that the native program takes, and that nests deeper than a JavaScript engine's stack allows. */
export function longSum(terms: number): string {
  return `float main(float x : X) : SV_Target { return x${' + x'.repeat(terms)}; }`;
}
