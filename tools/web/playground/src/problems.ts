// Diagnostics, as underlines in the editor and as a list under it.

import { setDiagnostics, type Diagnostic as Underline } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { Diagnostic } from 'hlsl2x';

import { element } from './dom.js';
import { SOURCE_PATH } from './messages.js';

const MOST_SHOWN = 200;
/** A message may quote a token of any length. */
const LONGEST_MESSAGE = 1000;

const encoder = new TextEncoder();

/** The compiler counts bytes of UTF-8, and the editor units of UTF-16. After `#line`, a place may not be in the text. */
function rangeOf(doc: Text, { file, line, column, length }: Diagnostic): { from: number; to: number } | undefined {
  if (file !== SOURCE_PATH || line < 1 || line > doc.lines) return undefined;
  const { from, text } = doc.line(line);
  const offset = (bytes: number) => from + encoder.encodeInto(text, new Uint8Array(Math.max(bytes, 0))).read;
  return { from: offset(column - 1), to: offset(column - 1 + length) };
}

const shortened = ({ message }: Diagnostic) => message.slice(0, LONGEST_MESSAGE);

function underlineOf(diagnostic: Diagnostic, range: { from: number; to: number }): Underline {
  const { severity, suggestion, notes } = diagnostic;
  return {
    ...range,
    severity: severity === 'note' ? 'info' : severity,
    message: [diagnostic, ...notes].map(shortened).join('\n'),
    actions:
      suggestion === undefined
        ? []
        : [
            {
              name: `Write ${suggestion}`,
              apply(view, from, to) {
                view.dispatch({ changes: { from, to, insert: suggestion } });
              },
            },
          ],
  };
}

export function showProblems(view: EditorView, list: HTMLElement, diagnostics: readonly Diagnostic[]): void {
  const underlines: Underline[] = [];
  const errorsFirst = [...diagnostics].sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  list.replaceChildren(
    ...errorsFirst.slice(0, MOST_SHOWN).map(diagnostic => {
      const { severity, line, notes } = diagnostic,
        range = rangeOf(view.state.doc, diagnostic);
      const button = element(
        'button',
        '',
        element('span', severity, line === 0 ? `${severity}: ` : `Line ${line}: `),
        shortened(diagnostic),
        ...notes.map(note => element('span', 'note', shortened(note))),
      );
      if (range) {
        underlines.push(underlineOf(diagnostic, range));
        button.onclick = () => {
          view.dispatch({ selection: { anchor: Math.min(range.from, view.state.doc.length) }, scrollIntoView: true });
          view.focus();
        };
      }
      return element('li', '', button);
    }),
  );
  view.dispatch(setDiagnostics(view.state, underlines));
}
