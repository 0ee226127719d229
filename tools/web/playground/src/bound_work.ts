// Nothing can stop a draw once it has begun, and a GPU that hangs takes the browser's display with it. So the shader
// that is drawn has its work bounded. This is done on the compiler's output, which no macro of the source can reach.

export const MOST_ITERATIONS = 10_000;
/** Drivers inline every call, so a few lines can make a shader of any size. */
const MOST_INLINED_TOKENS = 1_000_000;

const LOOP_WORDS = new Set(['for', 'while', 'do', 'loop']);

interface Token {
  text: string;
  end: number;
}

function tokensOf(code: string): Token[] {
  return Array.from(code.matchAll(/@?\w+|\S/g), match => ({ text: match[0], end: match.index + match[0].length }));
}

/** Functions come after those that they call. */
function checkInlinedSize(tokens: readonly Token[]): void {
  const sizes = new Map<string, number>();
  let braces = 0,
    brackets = 0,
    name = '',
    size = 0;
  for (const [index, { text }] of tokens.entries()) {
    const isCalled = tokens[index + 1]?.text === '(' && /^\w/.test(text);
    if (braces === 0 && brackets === 0 && isCalled) [name, size] = [text, 0];
    else size += 1 + (isCalled ? (sizes.get(text) ?? 0) : 0);
    braces += Number(text === '{') - Number(text === '}');
    brackets += Number(text === '(') - Number(text === ')');
    if (text !== '}' || braces !== 0) continue;
    if (size > MOST_INLINED_TOKENS) throw new Error('With its calls inlined, this shader is too large to draw.');
    sizes.set(name, Math.max(size, sizes.get(name) ?? 0));
  }
}

/** The compiler puts braces around every body. The `while` that ends a `do` has none, but a semicolon. */
function loopBodies(tokens: readonly Token[]): number[] {
  const starts: number[] = [];
  let isInHead = false,
    brackets = 0;
  for (const { text, end } of tokens) {
    isInHead ||= LOOP_WORDS.has(text);
    brackets += Number(text === '(') - Number(text === ')');
    if (!isInHead || brackets !== 0 || (text !== '{' && text !== ';')) continue;
    if (text === '{') starts.push(end);
    isInHead = false;
  }
  return starts;
}

/** Once a pixel has run MOST_ITERATIONS iterations in all, each of its loops ends. Throws if that is not enough. */
export function boundWork(output: string, language: 'wgsl' | 'glsl'): string {
  const code = output.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
  const tokens = tokensOf(code),
    bodies = loopBodies(tokens);
  checkInlinedSize(tokens);
  if (bodies.length === 0) return code;

  // A variable of the shader's own must not hide the counter.
  let counter = 'iterations';
  for (const taken = new Set(tokens.map(({ text }) => text)); taken.has(counter);) counter += 'x';
  const guard = ` if (${counter} >= ${MOST_ITERATIONS}) { break; } ${counter}++;`;
  const guarded = [0, ...bodies].map((start, index) => code.slice(start, bodies[index])).join(guard);
  // To WGSL, a loop that a variable can end is not uniform.
  if (language === 'wgsl')
    return `diagnostic(off, derivative_uniformity);\n${guarded}\nvar<private> ${counter}: i32;\n`;
  return guarded.replace(/^(?=[^#\s])/m, `highp int ${counter} = 0;\n`);
}
