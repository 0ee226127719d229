import type { Frame, Program } from './messages.js';

/** Draws off screen with one API. Rows come from the top down, with no gaps. */
export interface Painter {
  use(program: Program): Promise<void>;
  draw(frame: Frame): Promise<Uint8ClampedArray<ArrayBuffer>>;
}

/** The members of a constant buffer that the picture fills in. */
export function valuesOf({ width, height, time, mouse }: Frame): Map<string, number[]> {
  return new Map([
    ['time', [time]],
    ['resolution', [width, height]],
    ['mouse', mouse],
  ]);
}

export const CARD_SIZE = 256;

/** The texture that is bound: squares that redden to the right, and grow greener downwards. */
export function testCard(): Uint8Array<ArrayBuffer> {
  const texels = new Uint8Array(CARD_SIZE * CARD_SIZE * 4);
  for (let y = 0; y < CARD_SIZE; ++y) {
    for (let x = 0; x < CARD_SIZE; ++x) {
      const shade = (x ^ y) & 32 ? 0.55 : 1;
      texels.set([(60 + x * 0.7) * shade, (110 + y * 0.5) * shade, 235 * shade, 255], (y * CARD_SIZE + x) * 4);
    }
  }
  return texels;
}
