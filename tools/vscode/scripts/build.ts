// Bundles the extension into build/, with the manifest's schema and the licences of what is bundled.
import { buildSync } from 'esbuild';
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const { metafile } = buildSync({
  entryPoints: ['src/extension.ts'],
  outfile: 'build/extension.js',
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  metafile: true,
});
copyFileSync('../../docs/manifest.schema.json', 'build/manifest.schema.json');

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) throw new Error(`${folder} has no licence`);
  return `${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(folder, licence), 'utf8')}`;
});
writeFileSync('build/NOTICES.txt', notices.join('\n\n'));
