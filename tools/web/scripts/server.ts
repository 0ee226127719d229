import { context } from 'esbuild';

/** Serves a folder to this machine alone. Port 0 takes any that is free, and none the first free one from 8000. */
export async function serve(servedir: string, port?: number): Promise<{ address: string; close: () => Promise<void> }> {
  const server = await context({ logLevel: 'silent' });
  const listening = await server.serve({ servedir, host: '127.0.0.1', ...(port === undefined ? {} : { port }) });
  return { address: `http://127.0.0.1:${listening.port}/`, close: () => server.dispose() };
}
