// Where reflection says that a constant buffer's values lie: to draw the buffer, and to fill it.

import type { Component, Member, ReflectedType, Reflection, Resource, Scalar } from 'hlsl2x';

export const ROW_BYTES = 16;
const MOST_SPANS = 400;
const MOST_BUFFERS = 16;
/** Of a longer array, the first two elements and the last are drawn. */
const MOST_ELEMENTS = 4;

/** Bytes that are drawn as one box: a scalar, a vector or a line of a matrix. */
export interface Span {
  offset: number;
  size: number;
  label: string;
  type: string;
  /** Which member of the buffer it belongs to. */
  member: number;
}

export interface BufferPlan {
  name: string;
  register: string;
  size: number;
  spans: Span[];
  isCut: boolean;
}

type Leaf = Exclude<ReflectedType, { shape: 'struct' }>;

interface Part<Type = ReflectedType> {
  type: Type;
  offset: number;
  label: string;
}

const sizeOf = (component: Component) => (component === 'bool' ? 4 : Number(component.slice(-2)) / 8);

function membersOf(reflection: Reflection, type: ReflectedType | undefined): Member[] {
  return type?.shape === 'struct' ? (reflection.structs[type.struct]?.members ?? []) : [];
}

function* leavesOf(reflection: Reflection, { type, offset, label }: Part, abridge: boolean): Generator<Part<Leaf>> {
  const [outer, ...inner] = type.arrays ?? [];
  if (outer) {
    for (let index = 0; index < outer.length; ++index) {
      if (abridge && outer.length > MOST_ELEMENTS && index === 2) index = outer.length - 1;
      const item = {
        type: { ...type, arrays: inner },
        offset: offset + index * outer.stride,
        label: `${label}[${index}]`,
      };
      yield* leavesOf(reflection, item, abridge);
    }
  } else if (type.shape === 'struct') {
    for (const member of membersOf(reflection, type))
      yield* leavesOf(
        reflection,
        { type: member.type, offset: offset + member.offset, label: `${label}.${member.name}` },
        abridge,
      );
  } else {
    yield { type, offset, label };
  }
}

function* spansOf({ type, offset, label }: Part<Leaf>, member: number): Generator<Span> {
  const size = sizeOf(type.component),
    common = { type: type.name, member };
  if (type.shape !== 'matrix') {
    yield { ...common, offset, label, size: size * (type.shape === 'vector' ? type.columns : 1) };
    return;
  }
  const [word, lines, length] = type.rowMajor ? ['row', type.rows, type.columns] : ['column', type.columns, type.rows];
  for (let line = 0; line < lines; ++line)
    yield {
      ...common,
      offset: offset + line * type.matrixStride,
      size: size * length,
      label: `${label}, ${word} ${line}`,
    };
}

function planOf(reflection: Reflection, { name, register, contents }: Resource): BufferPlan {
  const plan: BufferPlan = {
    name,
    register: register ? register.class + String(register.number) : '',
    size: contents?.size ?? 0,
    spans: [],
    isCut: false,
  };
  for (const [index, member] of membersOf(reflection, contents).entries()) {
    for (const leaf of leavesOf(reflection, { ...member, label: member.name }, true)) {
      if (plan.spans.length >= MOST_SPANS) return { ...plan, isCut: true };
      plan.spans.push(...spansOf(leaf, index));
    }
  }
  return plan;
}

export function planBuffers(reflection: Reflection): BufferPlan[] {
  const buffers = reflection.resources.filter(({ contents, kind }) => contents && kind !== 'structured-buffer');
  return buffers.slice(0, MOST_BUFFERS).map(resource => planOf(reflection, resource));
}

/** In the order of an initialiser, which gives a matrix row by row. */
function* scalarOffsets({ type, offset }: Part<Leaf>): Generator<number> {
  const size = sizeOf(type.component),
    columns = type.shape === 'scalar' ? 1 : type.columns;
  const [rows, rowStep, columnStep] =
    type.shape !== 'matrix'
      ? [1, 0, size]
      : type.rowMajor
        ? [type.rows, type.matrixStride, size]
        : [type.rows, size, type.matrixStride];
  for (let row = 0; row < rows; ++row)
    for (let column = 0; column < columns; ++column) yield offset + row * rowStep + column * columnStep;
}

const SPECIAL = { inf: Infinity, '-inf': -Infinity, nan: NaN };

/** Members that `given` names take those values, and the others their initialisers. The picture has only 32-bit types. */
export function fillBuffer(
  reflection: Reflection,
  resource: Resource,
  given: ReadonlyMap<string, number[]>,
): ArrayBuffer {
  const bytes = new DataView(new ArrayBuffer(resource.bufferSize ?? 0));
  for (const member of membersOf(reflection, resource.contents)) {
    const scalars: Scalar[] | undefined = given.get(member.name) ?? member.default;
    if (!scalars) continue;
    let next = 0;
    for (const leaf of leavesOf(reflection, { ...member, label: '' }, false)) {
      for (const offset of scalarOffsets(leaf)) {
        const scalar = scalars[next++] ?? 0,
          value = typeof scalar === 'number' ? scalar : SPECIAL[scalar];
        if (leaf.type.component === 'float32') bytes.setFloat32(offset, value, true);
        else if (sizeOf(leaf.type.component) === 4) bytes.setInt32(offset, value, true);
      }
    }
  }
  return bytes.buffer;
}
