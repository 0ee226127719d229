// The tabs of targets, and what the chosen one gave.

import type { Target } from 'hlsl2x';

import { byId, count, element } from './dom.js';
import { OutputView } from './editors.js';
import type { CompileReply } from './messages.js';
import { isTarget, TARGETS } from './targets.js';

type Compiled = NonNullable<CompileReply['compiled']>;

const ARROWS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Laying out more would hold up the page. The saved file is whole. */
const MOST_SHOWN = 1 << 20;

const shown = (text: string) =>
  text.length <= MOST_SHOWN ? text : `${text.slice(0, MOST_SHOWN)}\n… Save the file to see the rest.`;

export class OutputPane {
  readonly #panel = byId('output', HTMLElement);
  readonly #view = new OutputView(this.#panel);
  readonly #reflection = byId('reflection', HTMLInputElement);
  readonly #remark = byId('output-remark', HTMLElement);
  readonly #save = byId('save', HTMLButtonElement);
  readonly #tabs = new Map<Target, HTMLButtonElement>();
  #target: Target = 'wgsl';
  #shown: { target: Target; compiled: Compiled } | undefined;

  constructor(chosen: () => void) {
    const targets = Object.keys(TARGETS).filter(isTarget);
    for (const [index, target] of targets.entries()) {
      const tab = element('button', '', TARGETS[target].title);
      Object.assign(tab, { role: 'tab', id: `tab-${target}` });
      tab.onclick = () => {
        this.target = target;
        chosen();
      };
      tab.onkeydown = ({ key }) => {
        const step = ARROWS[key],
          next = step && [...this.#tabs.values()].at((index + step) % targets.length);
        if (!next) return;
        next.focus();
        next.click();
      };
      this.#tabs.set(target, tab);
    }
    byId('targets', HTMLElement).append(...this.#tabs.values());
    this.target = this.#target;
    this.#reflection.onchange = () => {
      this.#fill();
    };
    this.#save.onclick = () => {
      this.#download();
    };
  }

  get target(): Target {
    return this.#target;
  }

  set target(chosen: Target) {
    this.#target = chosen;
    this.#panel.setAttribute('aria-labelledby', `tab-${chosen}`);
    for (const [target, tab] of this.#tabs)
      Object.assign(tab, { ariaSelected: String(target === chosen), tabIndex: target === chosen ? 0 : -1 });
  }

  /** After a failure, the target's last output stays, dimmed. */
  show(compiled: Compiled | undefined): void {
    if (compiled || this.#shown?.target !== this.#target) {
      this.#shown = compiled && { target: this.#target, compiled };
      this.#fill();
    }
    this.#panel.classList.toggle('stale', !compiled);
    this.#save.disabled = !compiled;
    this.#remark.textContent = compiled
      ? count(fileOf(compiled).size, 'byte')
      : this.#shown
        ? 'Out of date'
        : 'No output';
  }

  #fill(): void {
    const { text = '', reflection = '' } = this.#shown?.compiled ?? {};
    if (this.#reflection.checked) this.#view.show(shown(reflection), 'json');
    else this.#view.show(shown(text), TARGETS[this.#shown?.target ?? this.#target].language);
  }

  #download(): void {
    if (!this.#shown) return;
    const { target, compiled } = this.#shown;
    const [file, extension] = this.#reflection.checked
      ? [new Blob([compiled.reflection]), 'json']
      : [fileOf(compiled), TARGETS[target].extension];
    const href = URL.createObjectURL(file);
    Object.assign(element('a', ''), { href, download: `shader.${extension}` }).click();
    setTimeout(() => {
      URL.revokeObjectURL(href);
    }, 10_000);
  }
}

function fileOf({ file }: Compiled): Blob {
  return new Blob([typeof file === 'string' ? file : file.slice()]);
}
