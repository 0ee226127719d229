// Draws constant buffers as rows of 16 bytes. What no box covers is padding.

import { ROW_BYTES, type BufferPlan, type Span } from './buffers.js';
import { count, element } from './dom.js';

/** About the golden angle, so that neighbours differ. */
const HUE_STEP = 137;
const FIRST_HUE = 245;

function boxFor(span: Span, row: number): HTMLElement {
  const start = Math.max(span.offset - row, 0),
    end = Math.min(span.offset + span.size - row, ROW_BYTES);
  const box = element('div', 'span', element('bdi', '', span.label));
  box.title = `${span.type} ${span.label}: ${count(span.size, 'byte')} at ${span.offset}`;
  box.style.gridArea = `1 / ${start + 1} / 2 / ${end + 1}`;
  box.style.setProperty('--hue', String(FIRST_HUE + span.member * HUE_STEP));
  return box;
}

function* drawBuffer({ name, register, size, spans, isCut }: BufferPlan): Generator<HTMLElement> {
  yield element(
    'h3',
    '',
    `${name} `,
    element('small', '', [register, count(size, 'byte')].filter(Boolean).join(' · ')),
  );
  const rows = new Map<number, HTMLElement[]>();
  for (const span of spans) {
    for (let row = span.offset - (span.offset % ROW_BYTES); row < span.offset + span.size; row += ROW_BYTES)
      rows.set(row, [...(rows.get(row) ?? []), boxFor(span, row)]);
  }
  let expected = 0;
  for (const [row, boxes] of [...rows].sort(([a], [b]) => a - b)) {
    if (row !== expected) yield element('div', 'row', element('span', 'offset', '⋮'));
    yield element('div', 'row', element('span', 'offset', String(row)), element('div', 'bytes', ...boxes));
    expected = row + ROW_BYTES;
  }
  if (isCut) yield element('p', '', 'The rest is in the reflection.');
}

export function showBuffers(parent: HTMLElement, buffers: readonly BufferPlan[]): void {
  parent.replaceChildren(...buffers.flatMap(buffer => [...drawBuffer(buffer)]));
  if (buffers.length === 0) parent.append(element('p', '', 'This shader has no constant buffer.'));
}
