// SPIR-V as text, for reading. The core has no disassembler, so this goes by Khronos's grammar.

export interface Grammar {
  /** By opcode: the name, and then each operand's kind, with "*" after one that repeats. */
  instructions: Record<number, string[]>;
  /** By kind and value: the enumerant's name, and then the kinds of its parameters. */
  enumerations: Record<string, { isMask: boolean; values: Record<number, string[]> }>;
  pairs: Record<string, string[]>;
  /** The instructions of GLSL.std.450. */
  extended: Record<number, string>;
}

/** The build makes it from the grammar in SPIRV-Headers. */
declare const SPIRV_GRAMMAR: Grammar;

const HEADER_WORDS = 5;
const RESULT_WIDTH = 16;

interface NumberType {
  kind: 'float' | 'signed' | 'unsigned';
  bits: number;
}

class Disassembler {
  readonly #words: Uint32Array;
  readonly #names = new Map<number, string>();
  readonly #taken = new Set<string>();
  readonly #numberTypes = new Map<number, NumberType>();
  readonly #imports = new Map<number, string>();
  #start = 0;
  #at = HEADER_WORDS;
  #end = 0;

  constructor(bytes: Uint8Array) {
    this.#words = new Uint32Array(bytes.slice().buffer);
  }

  /** Ids get their names on the way, so the second run over a module is the one to show. */
  run(): string {
    const version = this.#word(1),
      lines = [`; SPIR-V ${version >> 16}.${(version >> 8) & 0xff}`];
    for (this.#at = HEADER_WORDS; this.#at < this.#words.length; this.#at = this.#end) {
      this.#start = this.#at;
      const first = this.#next();
      this.#end = this.#start + Math.max(first >>> 16, 1);
      lines.push(this.#instruction(first & 0xffff));
    }
    return lines.join('\n') + '\n';
  }

  #instruction(opcode: number): string {
    const [name = `Op${opcode}`, ...kinds] = SPIRV_GRAMMAR.instructions[opcode] ?? [];
    const operands = this.#operands([...kinds, 'LiteralInteger*']);
    this.#learn(name, operands);
    const place = kinds.indexOf('IdResult'),
      result = place < 0 ? '' : `${operands.splice(place, 1).join('')} = `;
    return result.padStart(RESULT_WIDTH) + [name, ...operands].join(' ');
  }

  #learn(name: string, operands: readonly string[]): void {
    const id = this.#word(this.#start + 1),
      bits = this.#word(this.#start + 2),
      text = operands[1] ?? '';
    const isSigned = this.#word(this.#start + 3) !== 0,
      width = bits === 32 ? '' : String(bits);
    switch (name) {
      case 'OpName':
        this.#name(id, text.slice(1, -1));
        break;
      case 'OpExtInstImport':
        this.#imports.set(id, text);
        break;
      case 'OpTypeVoid':
        this.#name(id, 'void');
        break;
      case 'OpTypeBool':
        this.#name(id, 'bool');
        break;
      case 'OpTypeVector':
        this.#name(id, `${text.slice(1)}x${operands[2] ?? ''}`.replace(/(?<!\d)x(?=\d$)/, ''));
        break;
      case 'OpTypeFloat':
        this.#numberTypes.set(id, { kind: 'float', bits });
        this.#name(id, `float${width}`);
        break;
      case 'OpTypeInt':
        this.#numberTypes.set(id, { kind: isSigned ? 'signed' : 'unsigned', bits });
        this.#name(id, `${isSigned ? '' : 'u'}int${width}`);
        break;
    }
  }

  #name(id: number, wanted: string): void {
    if (this.#names.has(id) || wanted === '') return;
    const plain = wanted.replace(/\W|^\d/g, '_'),
      name = this.#taken.has(plain) ? `${plain}_${id}` : plain;
    this.#taken.add(name);
    this.#names.set(id, name);
  }

  #operands(kinds: readonly string[]): string[] {
    const operands: string[] = [];
    for (const kind of kinds) {
      while (this.#at < this.#end) {
        operands.push(this.#operand(kind.replace('*', '')));
        if (!kind.endsWith('*')) break;
      }
    }
    return operands;
  }

  #operand(kind: string): string {
    if (kind === 'LiteralString') return this.#string();
    if (kind === 'LiteralContextDependentNumber') return this.#number();
    const pair = SPIRV_GRAMMAR.pairs[kind],
      enumeration = SPIRV_GRAMMAR.enumerations[kind];
    if (pair) return this.#operands(pair).join(' ');
    const word = this.#next();
    if (kind.startsWith('Id')) return `%${this.#names.get(word) ?? String(word)}`;
    if (kind === 'LiteralExtInstInteger' && this.#imports.get(this.#word(this.#at - 2)) === '"GLSL.std.450"')
      return SPIRV_GRAMMAR.extended[word] ?? String(word);
    if (!enumeration) return String(word);
    const bits = Array.from({ length: 32 }, (_, bit) => 2 ** bit).filter(bit => word & bit);
    const chosen = (enumeration.isMask && word !== 0 ? bits : [word]).map(
      value => enumeration.values[value] ?? [String(value)],
    );
    return [chosen.map(([name]) => name).join('|'), ...this.#operands(chosen.flatMap(each => each.slice(1)))].join(' ');
  }

  #string(): string {
    const rest = new Uint8Array(this.#words.buffer, this.#at * 4, (this.#end - this.#at) * 4),
      length = rest.indexOf(0);
    this.#at = length < 0 ? this.#end : this.#at + (length >> 2) + 1;
    return JSON.stringify(new TextDecoder().decode(rest.subarray(0, length)));
  }

  /** A constant's value, whose type is the instruction's first operand. */
  #number(): string {
    const type = this.#numberTypes.get(this.#word(this.#start + 1)),
      bytes = new DataView(this.#words.buffer, this.#at * 4);
    this.#at = this.#end;
    if (type?.bits === 64) {
      return String(
        type.kind === 'float'
          ? bytes.getFloat64(0, true)
          : type.kind === 'signed'
            ? bytes.getBigInt64(0, true)
            : bytes.getBigUint64(0, true),
      );
    }
    if (type?.kind !== 'float')
      return String(type?.kind === 'signed' ? bytes.getInt32(0, true) : bytes.getUint32(0, true));
    if (type.bits !== 32) return `0x${bytes.getUint32(0, true).toString(16)}`;
    const value = bytes.getFloat32(0, true),
      short = Number(value.toPrecision(6));
    return Object.is(value, -0) ? '-0' : String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
  }

  #word(index: number): number {
    return this.#words[index] ?? 0;
  }

  #next(): number {
    return this.#word(this.#at++);
  }
}

export function disassemble(bytes: Uint8Array): string {
  const disassembler = new Disassembler(bytes);
  disassembler.run();
  return disassembler.run();
}
