// Joins the page's parts: each edit is compiled in a worker, and what comes back is shown.

import { Remote, Stopped } from './calls.js';
import { byId, count } from './dom.js';
import { createSourceEditor, replaceText } from './editors.js';
import { messageOf } from './errors.js';
import { EXAMPLES } from './examples.js';
import { showBuffers } from './layout_view.js';
import { fromFragment, toFragment, type Shared } from './link.js';
import type { Api, CompileCalls, CompileReply } from './messages.js';
import { OutputPane } from './output_pane.js';
import { Picture } from './picture.js';
import { showProblems } from './problems.js';

const TYPING_PAUSE_MILLISECONDS = 150;
/** A compile that takes longer gets a Stop button, and gives way to a newer one. */
const LONG_MILLISECONDS = 400;
const MOST_SECONDS = 15;
const NO_PICTURE_YET = 'The picture appears once the shader compiles.';

const entry = byId('entry', HTMLInputElement);
const examples = byId('examples', HTMLSelectElement);
const layout = byId('layout', HTMLElement);
const notice = byId('notice', HTMLElement);
const problems = byId('problems', HTMLElement);
const share = byId('share', HTMLButtonElement);
const status = byId('status', HTMLOutputElement);
const stop = byId('stop', HTMLButtonElement);

const compiler = new Remote<CompileCalls>('./compile_worker.js', MOST_SECONDS);
const wasm = fetch(new URL('./hlsl2x.wasm', import.meta.url)).then(async response => {
  if (!response.ok) throw new Error(`The compiler could not be loaded: the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
});
const picture = new Picture();
const output = new OutputPane(() => {
  changed(0);
});
const editor = createSourceEditor(byId('source', HTMLElement), '', () => {
  changed(TYPING_PAUSE_MILLISECONDS);
});

/** Counts the changes, so that a reply to an earlier one is known. */
let revision = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
let running = Promise.resolve();
/** Compiling does not wait for the GPU to answer. */
let api: Api | undefined;

function present(): Shared {
  return { source: editor.state.doc.toString(), entry: entry.value.trim(), target: output.target };
}

function setStatus(state: 'busy' | 'good' | 'warning' | 'error', text: string): void {
  status.dataset.state = state;
  status.textContent = text;
}

function setNotice(text: string): void {
  notice.textContent = text;
  notice.hidden = text === '';
}

function show({ diagnostics, milliseconds, compiled, picture: program }: CompileReply): void {
  showProblems(editor, problems, diagnostics);
  output.show(compiled);
  layout.classList.toggle('stale', !compiled);
  if (compiled) showBuffers(layout, compiled.buffers);
  if (program) picture.show(program);
  else if (api && !picture.hasProgram) picture.show(NO_PICTURE_YET);

  const errors = diagnostics.filter(({ severity }) => severity === 'error').length,
    warnings = diagnostics.length - errors;
  const verdict = compiled ? `Compiled in ${milliseconds.toFixed(1)} ms` : count(errors, 'error');
  setStatus(
    !compiled ? 'error' : warnings ? 'warning' : 'good',
    warnings ? `${verdict}, ${count(warnings, 'warning')}` : verdict,
  );
}

async function compile(own: number): Promise<void> {
  let slow: typeof timer;
  try {
    const request = { wasm: await wasm, api, ...present() };
    if (own !== revision) return;
    slow = setTimeout(() => {
      if (own !== revision) compiler.stop('');
      setStatus('busy', 'Compiling…');
      stop.hidden = false;
    }, LONG_MILLISECONDS);
    const reply = await compiler.call('compile', request);
    if (own === revision) show(reply);
  } catch (error) {
    if (own !== revision) return;
    show({ diagnostics: [], milliseconds: 0 });
    setStatus(
      'error',
      error instanceof Stopped ? `${error.message}. Edit the source to compile again.` : messageOf(error),
    );
  } finally {
    clearTimeout(slow);
    stop.hidden = true;
  }
}

/** The address always carries the source, so a reload keeps it. */
async function updateAddress(): Promise<void> {
  const own = revision,
    fragment = await toFragment(present());
  if (own === revision) history.replaceState(null, '', fragment);
}

function changed(delay: number): void {
  const own = ++revision;
  status.dataset.state = 'busy';
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (!stop.hidden) compiler.stop('');
    running = running.then(() => compile(own));
    const { source } = present();
    examples.selectedIndex = EXAMPLES.findIndex(example => example.source === source) + 1;
    updateAddress().catch((error: unknown) => {
      history.replaceState(null, '', location.pathname + location.search);
      setNotice(`The address no longer carries the source: ${messageOf(error)}.`);
    });
  }, delay);
}

function open(shared: Shared): void {
  entry.value = shared.entry;
  output.target = shared.target;
  replaceText(editor, shared.source);
  editor.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
  if (api) picture.show(NO_PICTURE_YET);
  changed(0);
}

function openExample(index: number): void {
  open({ source: EXAMPLES[index]?.source ?? '', entry: '', target: output.target });
}

async function openAddress(): Promise<void> {
  setNotice('');
  const shared = await fromFragment(location.hash).catch((error: unknown) => {
    setNotice(`This link cannot be opened: ${messageOf(error)}.`);
  });
  if (shared) open(shared);
  else if (revision === 0) openExample(0);
}

async function copyLink(): Promise<void> {
  try {
    await updateAddress();
    await navigator.clipboard.writeText(location.href);
    share.textContent = 'Copied';
    setTimeout(() => {
      share.textContent = 'Copy link';
    }, 1500);
  } catch (error) {
    setNotice(
      location.hash
        ? 'The browser refused the clipboard. Copy the link from its address bar.'
        : `There is no link: ${messageOf(error)}.`,
    );
  }
}

examples.append(
  Object.assign(new Option('Examples'), { disabled: true }),
  ...EXAMPLES.map(({ title }) => new Option(title)),
);
examples.onchange = () => {
  setNotice('');
  openExample(examples.selectedIndex - 1);
};
entry.oninput = () => {
  changed(TYPING_PAUSE_MILLISECONDS);
};
stop.onclick = () => {
  compiler.stop('Stopped');
};
share.onclick = copyLink;
window.onhashchange = openAddress;
await openAddress();
void picture.api.then(found => {
  api = found;
  if (api) changed(0);
  else picture.show('This browser offers neither WebGPU nor WebGL 2.');
});
