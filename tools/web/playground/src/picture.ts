// The live picture. It starts small and grows while frames are quick, so a slow shader never holds the GPU for long.

import { Remote } from './calls.js';
import { byId } from './dom.js';
import { messageOf } from './errors.js';
import type { Api, DrawCalls, Frame, Program } from './messages.js';

const MOST_SECONDS = 20;
const FIRST_PIXELS = 48 * 48;
const MOST_PIXELS = 1 << 20;
const QUICK_MILLISECONDS = 60;
const SLOW_MILLISECONDS = 200;
/** What a slow frame's successor is meant to take. */
const AIM_MILLISECONDS = 100;
/** How many times as long a frame may take if no other follows it. */
const STILL_FACTOR = 4;

export class Picture {
  readonly #remote = new Remote<DrawCalls>('./draw_worker.js', MOST_SECONDS);
  readonly #canvas = byId('picture', HTMLCanvasElement);
  readonly #message = byId('picture-message', HTMLElement);
  readonly #pause = byId('pause', HTMLButtonElement);
  /** Nothing if the browser has neither. */
  readonly api: Promise<Api | undefined> = this.#remote.call('start').catch(() => undefined);

  #wanted: Program | undefined;
  #inUse: Program | undefined;
  #needsRestart = false;
  #isRunning = false;
  #isDirty = false;
  #isPaused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  #pixels = FIRST_PIXELS;
  #time = 0;
  /** As fractions of the picture. */
  #pointer = [0, 0] as readonly [number, number];

  constructor() {
    this.#labelPause();
    this.#pause.onclick = () => {
      this.#isPaused = !this.#isPaused;
      this.#labelPause();
      this.#redraw();
    };
    this.#canvas.onpointermove = ({ offsetX, offsetY }) => {
      this.#pointer = [offsetX / this.#canvas.clientWidth, offsetY / this.#canvas.clientHeight];
      this.#redraw();
    };
    new ResizeObserver(() => {
      this.#redraw();
    }).observe(this.#canvas);
    void this.api.then(api => {
      byId('api', HTMLElement).textContent = api ?? '';
    });
  }

  get hasProgram(): boolean {
    return this.#wanted !== undefined;
  }

  /** Takes a program, or the reason why there is none. */
  show(picture: Program | string): void {
    if (typeof picture === 'string') {
      this.#wanted = undefined;
      this.#say(picture);
    } else if (JSON.stringify(picture) !== JSON.stringify(this.#wanted)) {
      this.#wanted = picture;
      this.#redraw();
    }
  }

  #say(message: string): void {
    this.#message.textContent = message;
    this.#message.hidden = message === '';
    this.#pause.disabled = message !== '';
  }

  #labelPause(): void {
    this.#pause.textContent = this.#isPaused ? 'Play' : 'Pause';
  }

  #redraw(): void {
    this.#isDirty = true;
    if (!this.#isRunning) void this.#run();
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    let last = await new Promise(requestAnimationFrame);
    for (let program; (program = this.#wanted) && (this.#isDirty || this.#isMoving(program));) {
      this.#isDirty = false;
      try {
        await this.#draw(program);
      } catch (error) {
        // The device may be lost, so the next program gets a new one.
        this.#remote.stop('');
        this.#needsRestart = true;
        if (this.#wanted === program) this.show(`The picture could not be drawn: ${messageOf(error)}`);
      }
      const now = await new Promise(requestAnimationFrame);
      if (!this.#isPaused) this.#time += Math.min(now - last, 1000) / 1000;
      last = now;
    }
    this.#isRunning = false;
  }

  async #draw(program: Program): Promise<void> {
    if (this.#needsRestart) await this.#remote.call('start');
    this.#needsRestart = false;
    if (program !== this.#inUse) {
      await this.#remote.call('use', (this.#inUse = program));
      this.#pixels = FIRST_PIXELS;
      // The first frame also pays for the driver's compiling.
      await this.#remote.call('draw', { ...this.#nextFrame(), width: 1, height: 1 });
    }
    const frame = this.#nextFrame(),
      start = performance.now();
    const pixels = await this.#remote.call('draw', frame);
    const isGrowing = this.#adapt(frame, (performance.now() - start) / (this.#isMoving(program) ? 1 : STILL_FACTOR));
    this.#isDirty ||= isGrowing;
    // The last picture stays while the new one is much coarser.
    const isTooCoarse = isGrowing && frame.width * 2 < Math.min(this.#canvas.clientWidth, this.#canvas.width);
    if (this.#wanted !== program || isTooCoarse) return;
    Object.assign(this.#canvas, { width: frame.width, height: frame.height });
    this.#canvas.getContext('2d')?.putImageData(new ImageData(pixels, frame.width), 0, 0);
    this.#say('');
  }

  #nextFrame(): Frame {
    const { clientWidth, clientHeight } = this.#canvas;
    const scale = Math.min(devicePixelRatio, Math.sqrt(this.#pixels / Math.max(clientWidth * clientHeight, 1)));
    const width = Math.max(Math.round(clientWidth * scale), 1),
      height = Math.max(Math.round(clientHeight * scale), 1);
    return { width, height, time: this.#time, mouse: [this.#pointer[0] * width, this.#pointer[1] * height] };
  }

  /** Chooses the next frame's size, and tells whether that is larger. */
  #adapt({ width, height }: Frame, milliseconds: number): boolean {
    const drawn = width * height;
    if (milliseconds < QUICK_MILLISECONDS) this.#pixels = Math.min(drawn * 3, MOST_PIXELS);
    if (milliseconds > SLOW_MILLISECONDS)
      this.#pixels = Math.max((drawn * AIM_MILLISECONDS) / milliseconds, FIRST_PIXELS);
    return this.#nextFrame().width > width;
  }

  #isMoving({ pixel }: Program): boolean {
    return (
      !this.#isPaused && pixel.reflection.structs.some(({ members }) => members.some(({ name }) => name === 'time'))
    );
  }
}
