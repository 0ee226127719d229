import { load, type Compiler } from 'hlsl2x';

import { planBuffers } from './buffers.js';
import { answer } from './calls.js';
import { disassemble } from './disassemble.js';
import { SOURCE_PATH, type CompileCalls, type CompileReply } from './messages.js';
import { programFor } from './picture_program.js';

let compiler: Compiler | undefined;

answer<CompileCalls>({
  async compile({ wasm, source, entry, target, api }) {
    compiler ??= await load({ wasm });
    const shader = { source, path: SOURCE_PATH, entry: entry || undefined };
    const start = performance.now();
    const result = compiler.compile({ ...shader, target });
    const reply: CompileReply = { diagnostics: result.diagnostics, milliseconds: performance.now() - start };
    if (result.ok) {
      const { output, reflection } = result;
      reply.compiled = {
        file: output,
        text: typeof output === 'string' ? output : disassemble(output),
        reflection: JSON.stringify(reflection, null, 2),
        buffers: planBuffers(reflection),
      };
    }
    const picture = api && result.stage && programFor(compiler, shader, api);
    if (picture) reply.picture = picture;
    return reply;
  },
});
