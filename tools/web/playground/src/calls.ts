// Calls into a worker, one at a time, which can be ended however long they would take.

import { messageOf } from './errors.js';

type Calls<T> = Record<keyof T, (operand: never) => Promise<unknown>>;
type Reply = { value: unknown } | { failure: string };

export class Stopped extends Error {}

/** The worker's side. */
export function answer<T extends Calls<T>>(calls: T): void {
  self.onmessage = async ({ data }: MessageEvent<{ name: keyof T; operand: never }>) => {
    let reply: Reply;
    try {
      reply = { value: await calls[data.name](data.operand) };
    } catch (error) {
      reply = { failure: messageOf(error) };
    }
    self.postMessage(reply);
  };
}

/** The page's side. After a stop, the next call starts a new worker. */
export class Remote<T extends Calls<T>> {
  readonly #script: string;
  readonly #mostSeconds: number;
  #worker: Worker | undefined;
  #reject: ((error: Error) => void) | undefined;

  constructor(script: string, mostSeconds: number) {
    this.#script = script;
    this.#mostSeconds = mostSeconds;
  }

  async call<Name extends keyof T>(
    name: Name,
    ...[operand]: Parameters<T[Name]>
  ): Promise<Awaited<ReturnType<T[Name]>>> {
    const worker = (this.#worker ??= new Worker(new URL(this.#script, import.meta.url), { type: 'module' }));
    const timer = setTimeout(() => {
      this.stop(`Stopped after ${this.#mostSeconds} seconds`);
    }, this.#mostSeconds * 1000);
    try {
      const reply = await new Promise<Reply>((resolve, reject) => {
        this.#reject = reject;
        worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          resolve(data);
        };
        worker.onerror = () => {
          this.stop(`${this.#script} could not be run`);
        };
        worker.postMessage({ name, operand });
      });
      if ('failure' in reply) throw new Error(reply.failure);
      return reply.value as Awaited<ReturnType<T[Name]>>;
    } finally {
      clearTimeout(timer);
    }
  }

  stop(why: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#reject?.(new Stopped(why));
  }
}
