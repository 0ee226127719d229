import { PLAYGROUND } from './paths.js';
import { serve } from './server.js';

const [port] = process.argv.slice(2);
const { address } = await serve(PLAYGROUND, port === undefined ? undefined : Number(port));
console.log(`The playground is at ${address}; Ctrl+C stops it.`);
