// What the playground's listing needs of Khronos's grammar of SPIR-V.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Grammar } from '../playground/src/disassemble.js';

const FOLDER = '/usr/include/spirv/unified1';

interface Operand {
  kind: string;
  quantifier?: string;
}

interface Khronos {
  instructions: { opname: string; opcode: number; operands?: Operand[] }[];
  operand_kinds: {
    category: string;
    kind: string;
    bases?: string[];
    enumerants?: { enumerant: string; value: number | string; parameters?: Operand[] }[];
  }[];
}

const read = (name: string) => JSON.parse(readFileSync(join(FOLDER, name), 'utf8')) as Khronos;
const kindsOf = (operands: Operand[] = []) =>
  operands.map(({ kind, quantifier }) => (quantifier === '*' ? `${kind}*` : kind));

/** Where several names have one number, the first is kept. */
export function spirvGrammar(): Grammar {
  const core = read('spirv.core.grammar.json');
  const grammar: Grammar = { instructions: {}, enumerations: {}, pairs: {}, extended: {} };
  for (const { opname, opcode, operands } of core.instructions)
    grammar.instructions[opcode] ??= [opname, ...kindsOf(operands)];
  for (const { opname, opcode } of read('extinst.glsl.std.450.grammar.json').instructions)
    grammar.extended[opcode] = opname;
  for (const { category, kind, bases, enumerants } of core.operand_kinds) {
    if (bases) grammar.pairs[kind] = bases;
    if (!enumerants) continue;
    const values: Record<number, string[]> = {};
    grammar.enumerations[kind] = { isMask: category === 'BitEnum', values };
    for (const { enumerant, value, parameters } of enumerants)
      values[Number(value)] ??= [enumerant, ...kindsOf(parameters)];
  }
  return grammar;
}
