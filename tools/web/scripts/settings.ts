// Declares the compiler's own settings as TypeScript types, so that the two cannot drift apart.

interface Setting {
  name: string;
  value: string;
  help: string;
}

/** The core has no DXIL and no routes through other libraries. */
const LEFT_OUT = new Set(['dxil', 'llvm', 'glslang', 'spirv-cross']);

/** A number serves where it reads back as the same text, which 1.0 does not. */
function unionOf(choices: string): string {
  const words = choices.split('|').filter(word => !LEFT_OUT.has(word));
  return [...words.map(word => `'${word}'`), ...words.filter(word => /^\d+$/.test(word))].join(' | ');
}

function typeOf({ name, value }: Setting): string {
  if (name === 'target') return 'Target';
  if (name === 'stage') return 'Stage';
  if (value === '') return 'boolean';
  if (value === 'NUMBER') return 'number';
  return value.includes('|') ? unionOf(value) : 'string | readonly string[]';
}

export function declareSettings(json: string): string {
  const settings = JSON.parse(json) as Setting[];
  const choicesOf = (wanted: string) => unionOf(settings.find(({ name }) => name === wanted)?.value ?? '');
  const members = settings.map(setting => {
    const form = setting.value === '' || setting.value.includes('|') ? '' : `\`${setting.value}\`. `;
    return `  /** ${form}${setting.help.replaceAll('*/', '* /')}. */\n  '${setting.name}'?: ${typeOf(setting)} | undefined;\n`;
  });
  return `// Written by the build, from the compiler's list of settings.

export type Target = ${choicesOf('target')};
export type Stage = ${choicesOf('stage')};

/** The command line's long options. A list gives the option once for each of its items. */
export interface Settings {\n${members.join('')}}\n`;
}
