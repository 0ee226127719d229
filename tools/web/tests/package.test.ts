import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import type { Reflection, Request, Target } from '../package/src/types.js';
import { ROOT, WEB } from '../scripts/paths.js';
import { serve } from '../scripts/server.js';
import { describeCommand } from './command.js';
import { installPackage, launchChromium, longSum, NATIVE, newFolder, run, type Package } from './support.js';

const {
  project,
  archive,
  module: { load, UsageError },
} = await installPackage();
const compiler = await load();

const BLUR = readFileSync(join(ROOT, 'examples/blur.hlsl'), 'utf8');
const TINTED = '#include "../shared/tint.hlsli"\nfloat4 main() : SV_Target { return tint; }';
const TARGETS: Target[] = ['wgsl', 'glsl', 'essl', 'vulkan-glsl', 'msl', 'spirv'];

const latin1 = (output: string | Uint8Array = '') => Buffer.from(output).toString('latin1');

describe('the archive', () => {
  test('is under 1 MB', context => {
    context.diagnostic(`the archive has ${archive.size} bytes`);
    assert.ok(archive.size < 1_000_000);
  });

  test('has the notices of what is linked in', () => {
    const notices = archive.files.flatMap(({ path }) => /^licences\/(.*)\.txt$/.exec(path)?.[1] ?? []);
    assert.deepEqual(notices.sort(), [
      'ANTLR',
      'CLI11',
      'Emscripten',
      'LLVM',
      'SPIRV-Headers',
      'musl',
      'xz-decompress',
    ]);
  });

  test("has the compiler's version", () => {
    const { version } = JSON.parse(readFileSync(join(project, 'node_modules/hlsl2x/package.json'), 'utf8')) as {
      version: string;
    };
    assert.equal(compiler.version, version);
    assert.ok(run(NATIVE, ['--version']).stdout.includes(version));
  });

  test("runs its README's example", () => {
    const readme = readFileSync(join(project, 'node_modules/hlsl2x/README.md'), 'utf8');
    writeFileSync(join(project, 'readme.js'), /```js\n([^]*?)```/.exec(readme)?.[1] ?? '');
    assert.match(run(process.execPath, ['readme.js'], { cwd: project }).stdout, /@fragment/);
  });
});

describe('compile', () => {
  test('asks the callback for includes, afresh in each call', () => {
    const asked: string[] = [];
    const compile = (header: string | Uint8Array) =>
      compiler.compile({
        source: TINTED,
        path: 'shaders/lit/flat.hlsl',
        target: 'msl',
        readFile: path => (asked.push(path), path === 'shaders/shared/tint.hlsli' ? header : undefined),
      });
    const first = compile('static const float4 tint = 0.25;');
    assert.match(first.output ?? '', /0\.25/);
    assert.deepEqual(first.dependencies, ['shaders/lit/flat.hlsl', 'shaders/shared/tint.hlsli']);
    assert.match(compile(Buffer.from('\uFEFFstatic const float4 tint = 0.75;\r\n', 'utf16le')).output ?? '', /0\.75/);
    assert.deepEqual(asked, ['shaders/shared/tint.hlsli', 'shaders/shared/tint.hlsli']);
  });

  test('takes an empty file for one that is there', () => {
    assert.ok(compiler.compile({ source: `#include "empty.h"\n${BLUR}`, readFile: () => '' }).ok);
  });

  test('passes on what the callback throws, and lets it compile', () => {
    const refusal = new Error('no network');
    assert.throws(
      () =>
        compiler.compile({
          source: TINTED,
          readFile: () => {
            throw refusal;
          },
        }),
      refusal,
    );
    assert.throws(
      () => compiler.compile({ source: TINTED, readFile: () => Promise.resolve('') as never }),
      /not a promise/,
    );
    const readFile = () => compiler.preprocess({ source: 'static float4 tint = N;', define: 'N=0.5' }).output;
    assert.match(compiler.compile({ source: TINTED, target: 'glsl', readFile }).output ?? '', /0\.5/);
  });

  test('gives diagnostics as data', () => {
    const source = 'float4 main(float4 colour : C) : SV_Target {\n  /* é */ return colur;\n}';
    const result = compiler.compile({ source, path: 'é.hlsl' });
    assert.equal(result.ok, false);
    assert.equal(result.output, undefined);
    const { severity, file, line, column, length, suggestion } = result.diagnostics[0] ?? assert.fail();
    assert.deepEqual([severity, file, line, column, length, suggestion], ['error', 'é.hlsl', 2, 19, 5, 'colour']);
    assert.match(result.messages, /^é\.hlsl:2:19: error: /);
    assert.deepEqual(compiler.check({ source, path: 'é.hlsl' }).diagnostics, result.diagnostics);
  });

  test('throws for a wrong option', () => {
    const refuses = (request: object, message: RegExp) => {
      assert.throws(
        () => compiler.compile(request),
        error => error instanceof UsageError && message.test(error.message),
      );
    };
    refuses({ source: BLUR, targt: 'wgsl' }, /did you mean 'target'/);
    refuses({ source: BLUR, target: 'hlsl' }, /wgsl/);
    refuses({ source: BLUR, define: { A: 1 } }, /'define' takes/);
    refuses({ source: BLUR, define: 'A=1\0 2' }, /NUL/);
    refuses({ target: 'wgsl' }, /a source or a path/);
    assert.equal(compiler.compile({ source: BLUR, target: 'dxil' as never }).diagnostics[0]?.name, 'left-out');
  });

  test('refuses a shader that is too deep for the stack, and goes on working', () => {
    const expected = compiler.compile({ source: BLUR });
    assert.deepEqual(
      compiler.compile({ source: longSum(90_000) }).diagnostics.map(({ name }) => name),
      ['limit-stack'],
    );
    assert.deepEqual(compiler.compile({ source: BLUR }), expected);
    assert.ok(compiler.compile({ source: longSum(500) }).ok);
  });

  test('keeps its memory flat, in one instance', async context => {
    const made = context.mock.method(WebAssembly, 'Instance');
    const own = await load(),
      instances = made.mock.callCount();
    const { exports } = made.mock.calls[0]?.result as unknown as WebAssembly.Instance;
    const { malloc, free } = exports as { malloc: (size: number) => number; free: (block: number) => void };
    const header = `static float4 tint = 1; // ${'-'.repeat(10_000)}`;
    // A block larger than any gap lies at the heap's end.
    const heapEndAfter = (rounds: number) => {
      for (let round = 0; round < rounds; ++round) {
        assert.ok(own.compile({ source: TINTED, target: 'wgsl', define: `N=${round}`, readFile: () => header }).ok);
        assert.ok(!own.link([{ source: `${BLUR} }` }])[0].ok);
        assert.throws(() => own.compile({ source: header, layout: 'none' as never }));
      }
      const block = malloc(32 << 20);
      free(block);
      return block;
    };
    const settled = heapEndAfter(20);
    assert.ok(heapEndAfter(400) <= settled + 1024);
    assert.equal(made.mock.callCount(), instances);
  });
});

test('link gives what the native program does', () => {
  const folder = newFolder(),
    path = join(ROOT, 'examples/lit.hlsl');
  for (const target of TARGETS) {
    const words = [
      'link',
      `${path}:PixelMain`,
      `${path}:VertexMain`,
      '-t',
      target,
      '-DFOG',
      '-o',
      '{stage}',
      '--reflect',
      '{stage}.json',
    ];
    assert.equal(run(NATIVE, words, { cwd: folder }).status, 0);
    const results = compiler.link([{ entry: 'PixelMain' }, { entry: 'VertexMain' }], { path, target, define: 'FOG' });
    assert.deepEqual(
      results.map(({ stage }) => stage),
      ['pixel', 'vertex'],
    );
    for (const { stage = '', output, reflection } of results) {
      assert.equal(latin1(output), readFileSync(join(folder, stage), 'latin1'));
      assert.deepEqual(reflection, JSON.parse(readFileSync(join(folder, `${stage}.json`), 'utf8')));
    }
  }
});

/** The options on a test shader's `// args:` line, as the package takes them. */
function settingsIn(source: string): Record<string, string[]> {
  const names: Record<string, string> = { T: 'profile', E: 'entry', D: 'define', W: 'warning', I: 'include' };
  const line = /^\/\/ args:(.*)/m.exec(source)?.[1] ?? '';
  const settings: Record<string, string[]> = { 'trust-inline-spirv': ['true'], include: [join(ROOT, 'golden')] };
  for (const [, long, letter = '', value] of line.matchAll(/ (?:--([\w-]+)|-([TEDWI]))[ =]?([^-\s]\S*)?/g))
    (settings[long ?? names[letter] ?? ''] ??= []).push(value ?? 'true');
  return settings;
}

describe("the project's shaders", () => {
  const shaders = ['golden', 'examples', 'tests/execution/cases', 'tools/benchmarks', 'tools/web/playground/examples']
    .flatMap(folder =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(name => join(ROOT, folder, name)),
    )
    .filter(path => path.endsWith('.hlsl'))
    .sort();
  const reflections: Reflection[] = [];

  for (const target of TARGETS) {
    test(`give the native program's ${target}, reflection and messages`, context => {
      const json = join(newFolder(), 'reflection.json');
      let compiled = 0;
      for (const path of shaders) {
        const settings = settingsIn(readFileSync(path, 'latin1'));
        const words = Object.entries(settings).flatMap(([name, values]) => values.map(value => `--${name}=${value}`));
        const native = run(NATIVE, [path, ...words, '-t', target, '-o', '-', '--reflect', json]);
        const { ok, output, messages, reflection } = compiler.compile({ path, ...(settings as Request), target });
        assert.deepEqual({ status: ok ? 0 : 1, stdout: latin1(output), stderr: latin1(messages) }, native, path);
        if (!ok) continue;
        assert.deepEqual(reflection, JSON.parse(readFileSync(json, 'utf8')), path);
        reflections.push(reflection);
        ++compiled;
      }
      context.diagnostic(`${compiled} of ${shaders.length} compiled`);
      assert.ok(compiled > shaders.length / 3);
    });
  }

  test('have reflection that fits the declared types, which fit WebGPU', () => {
    assert.notEqual(reflections.length, 0);
    writeFileSync(
      join(project, 'typed.ts'),
      `
      import { load, type Reflection } from 'hlsl2x';
      ${reflections.map(each => `(${JSON.stringify(each)}) satisfies Reflection;`).join('\n')}
      declare const device: GPUDevice;
      const compiler = await load();
      const [vertex] = compiler.link([{ entry: 'a' }, { entry: 'b' }], { source: '', target: 'wgsl', 'glsl-version': 300 });
      if (vertex.ok) device.createShaderModule({ code: vertex.output });
      vertex.reflection?.bindGroupLayouts?.map(layout => device.createBindGroupLayout(layout));
      compiler.compile({ source: '' }).output satisfies Uint8Array | undefined;
      // @ts-expect-error
      compiler.compile({ source: '', layout: 'std140' });`,
    );
    const { status, stdout } = run(
      join(WEB, 'node_modules/.bin/tsc'),
      [
        '--noEmit',
        '--strict',
        '--skipLibCheck',
        '--target',
        'es2022',
        '--module',
        'nodenext',
        'typed.ts',
        join(WEB, 'node_modules/@webgpu/types/dist/index.d.ts'),
      ],
      { cwd: project },
    );
    assert.equal(status, 0, stdout);
  });
});

test('in Chromium, the installed files give the same results with no bundler', async context => {
  const server = await serve(project, 0);
  context.after(server.close);
  const browser = await launchChromium({ webGpu: false });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${server.address}package.json`);
  const requests: Request[] = [
    { source: longSum(90_000) },
    ...TARGETS.map(target => ({ source: BLUR, target })),
    { source: TINTED, target: 'wgsl' },
  ];
  const results = await page.evaluate(
    async ({ address, requests }) => {
      const own = await ((await import(address)) as Package).load();
      return requests.map(request => own.compile(request));
    },
    { address: '/node_modules/hlsl2x/index.js', requests },
  );
  assert.deepEqual(
    results,
    requests.map(request => compiler.compile({ ...request, readFile: () => undefined })),
  );
});

describeCommand(project);
