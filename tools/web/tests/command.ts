// The installed `hlsl2x` command, beside the native one.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';

import { ROOT } from '../scripts/paths.js';
import { longSum, NATIVE, newFolder, run } from './support.js';

/** Each is run by a shell, in a copy of examples/, and its status is part of what is compared. */
const SCRIPTS = {
  'several outputs': 'hlsl2x blur.hlsl -o new/é/blur.wgsl -o blur.spv -o blur.metal',
  'reflection, a header and a depfile':
    'hlsl2x lit.hlsl -E PixelMain -D SHADOWS=1 -o lit.spv --reflect lit.json --header lit.h --depfile lit.d',
  'a program': "hlsl2x link lit.hlsl:VertexMain lit.hlsl:PixelMain -t webgl2 -o 'lit.{stage}.glsl'",
  "DXC's flags": 'hlsl2x-dxc -T ps_6_0 -E PixelMain -spirv lit.hlsl -Fo lit.spv -MD -MF lit.d',
  pipes: 'cat blur.hlsl | hlsl2x - -t spirv | cat; cat blur.hlsl | hlsl2x /dev/stdin -t msl -o /dev/stdout',
  'a stream in the midst of a file': '(echo a; hlsl2x reflect blur.hlsl -o /dev/stdout; echo b) >out.txt',
  'a failure, which keeps the old output': 'echo old >a.spv; echo "void f( {" >a.hlsl; hlsl2x a.hlsl -o a.spv',
  'an output that is the source': 'ln -s blur.hlsl alias.glsl; hlsl2x blur.hlsl -o alias.glsl',
  'a replaced file, which keeps its mode': 'echo old >a.glsl; chmod 640 a.glsl; hlsl2x blur.hlsl -o a.glsl',
  'a missing file': 'hlsl2x absent.hlsl',
  'a wrong option': 'hlsl2x blur.hlsl --target wsgl',
  'an include in another case': 'echo \'#include "Include/LIGHTING.hlsli"\' >a.hlsl; hlsl2x -P a.hlsl',
  'a manifest and its cache': `
    echo '{"version": 1, "targets": ["wgsl", "spirv"], "shaders": [{"source": "b*.hlsl"}]}' >m.json
    for _ in 1 2; do hlsl2x build m.json | sed 's/ in .*//'; done; rm -r .hlsl2x-cache`,
};

function examples(): string {
  const folder = newFolder();
  cpSync(join(ROOT, 'examples'), folder, { recursive: true });
  return folder;
}

function effectsOf(script: string, bin: string) {
  const cwd = examples();
  const ran = run('sh', ['-c', script], { cwd, env: { ...process.env, PATH: `${bin}:${process.env.PATH ?? ''}` } });
  const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
    .sort()
    .map(name => {
      const status = statSync(join(cwd, name));
      return { name, mode: status.mode, bytes: status.isFile() && readFileSync(join(cwd, name), 'latin1') };
    });
  assert.notEqual(ran.status, 127, ran.stderr);
  return { ...ran, files };
}

export function describeCommand(project: string): void {
  const bin = join(project, 'node_modules/.bin'),
    command = join(bin, 'hlsl2x');

  describe('the command', () => {
    for (const [subject, script] of Object.entries(SCRIPTS)) {
      test(`behaves as the native one with ${subject}`, () => {
        assert.deepEqual(effectsOf(script, bin), effectsOf(script, dirname(NATIVE)));
      });
    }

    test('takes a shader that is too deep for the library', () => {
      const [own, native] = [command, NATIVE].map(program =>
        run(program, ['-', '-t', 'msl'], { input: longSum(50_000) }),
      );
      assert.equal(own?.status, 0, own?.stderr);
      assert.deepEqual(own, native);
    });

    test('names what the core leaves out', () => {
      const { status, stderr } = run(command, ['blur.hlsl', '-o', 'blur.dxil'], { cwd: examples() });
      assert.equal(status, 1);
      assert.match(stderr, /leaves out/);
    });

    test('watches a manifest', { timeout: 120_000 }, async context => {
      const cwd = examples();
      appendFileSync(join(cwd, 'm.json'), '{"version": 1, "targets": ["msl"], "shaders": [{"source": "blur.hlsl"}]}');
      const watcher = spawn(command, ['build', 'm.json', '--watch'], { cwd });
      context.after(() => watcher.kill());
      let builds = 0;
      for await (const line of createInterface(watcher.stdout)) {
        if (!line.startsWith('1 compiled')) continue;
        if (++builds === 2) break;
        appendFileSync(join(cwd, 'blur.hlsl'), '\nvoid unused() {}\n');
      }
      assert.equal(builds, 2);
      watcher.kill('SIGINT');
      assert.deepEqual(await once(watcher, 'exit'), [null, 'SIGINT']);
    });
  });
}
