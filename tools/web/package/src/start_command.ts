import { Worker } from 'node:worker_threads';

/** Enough for every shader within the compiler's limits. Only what is touched takes memory. */
const STACK_MEGABYTES = 256;

/** Runs the program on a thread, since only there can node's stack be made larger. */
export function startCommand(words: string[]): void {
  // Without `stdout` and `stderr`, node would open the process's streams, and so make its pipes non-blocking.
  const thread = new Worker(new URL('./command_thread.js', import.meta.url), {
    workerData: words,
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    stdout: true,
    stderr: true,
  });
  thread.on('exit', status => {
    process.exitCode = status;
  });
}
