// Times the built package on the README's shader.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { PACKAGE, ROOT } from './paths.js';

const RUNS = 200;

const { load } = (await import(
  pathToFileURL(join(PACKAGE, 'node.js')).href
)) as typeof import('../package/src/node.js');
const source = readFileSync(join(ROOT, 'examples/blur.hlsl'), 'utf8');
const since = (start: number) => performance.now() - start;

const start = performance.now();
const compiler = await load();
console.log(`load: ${since(start).toFixed(1)} ms`);

for (const target of ['wgsl', 'glsl', 'msl', 'spirv'] as const) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now(),
      result = compiler.compile({ source, target });
    if (!result.ok) throw new Error(result.messages);
    return since(start);
  });
  const [first = 0, second = 0] = times,
    median = times.sort((a, b) => a - b)[RUNS / 2] ?? 0;
  console.log(
    `${target}: first ${first.toFixed(1)} ms, second ${second.toFixed(1)} ms, median of ${RUNS} ${median.toFixed(2)} ms`,
  );
}
