// Drawing has a thread of its own, since a driver may take seconds over a shader or a frame.

import { answer } from './calls.js';
import type { DrawCalls } from './messages.js';
import type { Painter } from './painter.js';
import { startWebGl } from './webgl_painter.js';
import { startWebGpu } from './webgpu_painter.js';

let painter: Painter | undefined;

function started(): Painter {
  if (!painter) throw new Error('there is nothing to draw with');
  return painter;
}

answer<DrawCalls>({
  async start() {
    painter = await startWebGpu().catch(() => undefined);
    if (painter) return 'WebGPU';
    painter = startWebGl();
    return painter && 'WebGL 2';
  },
  use: program => started().use(program),
  async draw(frame) {
    const pixels = await started().draw(frame);
    for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
    return pixels;
  },
});
