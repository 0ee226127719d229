import type { Loader, NodeExports } from './loader.js' with { 'resolution-mode': 'import' };

declare const loader: Loader<NodeExports>;
export = loader;
