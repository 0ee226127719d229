import hills from '../examples/hills.hlsl';
import histogram from '../examples/histogram.hlsl';
import march from '../examples/march.hlsl';
import packing from '../examples/packing.hlsl';
import ripple from '../examples/ripple.hlsl';

export const EXAMPLES = [
  { title: 'Hills', source: hills },
  { title: 'Ray marching', source: march },
  { title: 'A texture', source: ripple },
  { title: 'Buffer packing', source: packing },
  { title: 'Atomics', source: histogram },
] as const;
