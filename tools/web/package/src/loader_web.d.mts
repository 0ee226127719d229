import type { Loader } from './loader.js';

declare const loader: Loader;
export default loader;
