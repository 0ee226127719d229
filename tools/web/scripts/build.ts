// Makes the npm package and the playground from what `tools/cross wasm` built.

import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { build, transform, type Metafile } from 'esbuild';

import { Instance } from '../package/src/instance.js';
import { instantiate, type Loader } from '../package/src/loader.js';
import { COMPILED, PACKAGE, PLAYGROUND, ROOT, WEB } from './paths.js';
import { declareSettings } from './settings.js';
import { spirvGrammar } from './spirv_grammar.js';

const WASM = join(COMPILED, 'hlsl2x.wasm');
const LOADERS = { 'browser/hlsl2x.mjs': 'loader_web.mjs', 'node/hlsl2x.js': 'loader_node.cjs' };

function startFolder(folder: string, module: string, notices: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  cpSync(module, join(folder, basename(module)));
  cpSync(join(notices, 'licences'), join(folder, 'licences'), { recursive: true });
}

/** So that the package has no dependency, and browsers can import its files as they are. */
async function bundleDecoder(): Promise<void> {
  await build({
    entryPoints: [join(WEB, 'package/src/unpack.ts')],
    outdir: PACKAGE,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    legalComments: 'inline',
  });
  // Its package names the licences of its parts in a comment, and has no file with their text.
  const source = readFileSync(join(WEB, 'node_modules/xz-decompress/dist/package/xz-decompress.js'), 'utf8');
  const holders = source.slice(0, source.indexOf('*/') + 2);
  const mit = /Permission is hereby granted[^]*?SOFTWARE\./.exec(
    readFileSync(join(COMPILED, 'licences/musl.txt'), 'utf8'),
  );
  if (!mit || !holders.includes('MIT')) throw new Error("cannot put together xz-decompress's notice");
  writeFileSync(join(PACKAGE, 'licences/xz-decompress.txt'), `${holders}\n\nThe MIT licence:\n\n${mit[0]}\n`);
}

async function buildPackage(): Promise<void> {
  const { default: loader } = (await import(pathToFileURL(join(COMPILED, 'browser/hlsl2x.mjs')).href)) as {
    default: Loader;
  };
  const { version, settings } = new Instance(instantiate(loader, await WebAssembly.compile(readFileSync(WASM))));
  writeFileSync(join(WEB, 'package/src/settings.ts'), declareSettings(settings));

  startFolder(PACKAGE, `${WASM}.xz`, COMPILED);
  execFileSync(join(WEB, 'node_modules/.bin/tsc'), ['-p', join(WEB, 'package'), '--outDir', PACKAGE], {
    stdio: 'inherit',
  });
  for (const [built, packed] of Object.entries(LOADERS)) {
    const { code } = await transform(readFileSync(join(COMPILED, built)), { minify: true, target: 'es2022' });
    writeFileSync(join(PACKAGE, packed), code);
  }
  await bundleDecoder();
  const { name, ...rest } = JSON.parse(readFileSync(join(WEB, 'package/package.json'), 'utf8')) as {
    name: string;
    bin: object;
  };
  writeFileSync(join(PACKAGE, 'package.json'), JSON.stringify({ name, version, ...rest }, null, 2) + '\n');
  for (const command of Object.values(rest.bin)) chmodSync(join(PACKAGE, String(command)), 0o755);
  cpSync(join(WEB, 'package/README.md'), join(PACKAGE, 'README.md'));
}

function copyNoticesOfBundled({ inputs }: Metafile): void {
  for (const input of Object.keys(inputs)) {
    const [folder, name] = /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    if (folder === undefined || name === undefined) continue;
    const notice = readdirSync(join(WEB, folder)).find(file => /^licen[cs]e/i.test(file));
    if (notice === undefined) throw new Error(`${name} is in the playground, and has no licence to go with it`);
    cpSync(join(WEB, folder, notice), join(PLAYGROUND, 'licences', `${name.replace('@', '').replace('/', '-')}.txt`));
  }
}

async function buildPlayground(): Promise<void> {
  // Servers compress the plain module well enough, and the page then starts sooner.
  startFolder(PLAYGROUND, WASM, PACKAGE);
  for (const file of ['index.html', 'icon.svg']) cpSync(join(WEB, 'playground', file), join(PLAYGROUND, file));
  const { metafile } = await build({
    absWorkingDir: WEB,
    entryPoints: ['src/page.ts', 'src/compile_worker.ts', 'src/draw_worker.ts', 'style.css'].map(
      file => `playground/${file}`,
    ),
    entryNames: '[name]',
    outdir: PLAYGROUND,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    alias: { hlsl2x: join(PACKAGE, 'index.js') },
    loader: { '.hlsl': 'text' },
    define: { SPIRV_GRAMMAR: JSON.stringify(spirvGrammar()) },
  });
  copyNoticesOfBundled(metafile);
}

await buildPackage();
await buildPlayground();
console.log(
  `The package is in ${PACKAGE.slice(ROOT.length + 1)}, and the playground in ${PLAYGROUND.slice(ROOT.length + 1)}.`,
);
