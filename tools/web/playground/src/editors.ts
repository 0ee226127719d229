import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';

import { highlighting, language } from './languages.js';
import type { Language } from './targets.js';

function common(label: string) {
  return [
    lineNumbers(),
    highlightSpecialChars(),
    highlighting,
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ 'aria-label': label }),
  ];
}

export function replaceText(view: EditorView, text: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
}

export function createSourceEditor(parent: HTMLElement, doc: string, changed: () => void): EditorView {
  return new EditorView({
    parent,
    doc,
    extensions: [
      keymap.of([...closeBracketsKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      common('HLSL source'),
      language('hlsl'),
      history(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      highlightActiveLine(),
      EditorView.updateListener.of(update => {
        if (update.docChanged) changed();
      }),
    ],
  });
}

export class OutputView {
  readonly #view: EditorView;
  readonly #slot = new Compartment();
  #language: Language | undefined;

  constructor(parent: HTMLElement) {
    this.#view = new EditorView({
      parent,
      extensions: [common('Output'), EditorState.readOnly.of(true), this.#slot.of([])],
    });
  }

  show(text: string, name: Language): void {
    const { scrollTop } = this.#view.scrollDOM;
    replaceText(this.#view, text);
    if (name !== this.#language) this.#view.dispatch({ effects: this.#slot.reconfigure(language(name)) });
    this.#view.scrollDOM.scrollTop = name === this.#language ? scrollTop : 0;
    this.#language = name;
  }
}
