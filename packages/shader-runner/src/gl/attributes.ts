/** From OpenGL's vertex arrays and current values to a device's vertex attributes. */
import { locationCount, numericType, type InterfaceVariable, type NumericType, type Reflection } from '@tepui/core';
import type { Format, VertexAttribute } from '@tepui/simulator';
import { TestFailure } from '../outcome.js';
import { bytesOf, floatWords, numericTypeNamed, wordsPerValue } from '../script/values.js';
import type { VertexColumn } from '../script/vertex-data.js';
import type { GlState } from './state.js';

/** One vector of a vertex input: itself, an element, or a column. */
interface Slot {
  readonly input: InterfaceVariable;
  readonly index: number;
  readonly type: NumericType;
  readonly location: number;
}

function vertexSlots(reflection: Reflection): Slot[] {
  const inputs = reflection.stages.find(({ stage }) => stage === 'vertex')?.inputs ?? [];
  return inputs.flatMap((input) => {
    const { location } = input;
    if (location === undefined) return [];
    const { base, rows, columns } = numericTypeNamed(input.type);
    const type = numericType(base, rows);
    const length = [...input.type.matchAll(/\[(\d+)\]/g)].reduce((total, match) => total * Number(match[1]), columns);
    return Array.from({ length }, (_, index) => ({
      input,
      index,
      type,
      location: location + index * locationCount(type),
    }));
  });
}

/** In OpenGL a `dvec3` or `dvec4` input takes one location. Linking gives it two, and moves the later ones up. */
function glLocation({ location }: Slot, slots: readonly Slot[]): number {
  return location - slots.filter((slot) => slot.location < location && locationCount(slot.type) > 1).length;
}

/** The inputs that take the position and the texture coordinate of `draw rect`, if no input has piglit's name. */
const conventionalInputs: ReadonlyMap<string, readonly string[]> = new Map([
  ['piglit_vertex', ['gl_Vertex', '0']],
  ['piglit_texcoord', ['gl_MultiTexCoord0', '1']],
]);

function findSlot(column: VertexColumn, slots: readonly Slot[]): Slot | undefined {
  for (const name of [column.name, ...(conventionalInputs.get(column.name) ?? [])]) {
    const first = slots.find((slot) =>
      /^\d/.test(name) ? glLocation(slot, slots) === Number(name) : slot.input.name === name,
    );
    if (!first) continue;
    const { columns } = numericTypeNamed(first.input.type);
    return slots.at(slots.indexOf(first) + column.arrayIndex * columns + column.matrixColumn);
  }
  return undefined;
}

/** The one or two attributes that give `slot` the vectors in `words`, which are `length` words each. */
function attributesFor(
  { type, location }: Slot,
  words: Uint32Array,
  length: number,
  stride: number,
): VertexAttribute[] {
  const kind = type.base === 'float' ? 'float' : type.base === 'int' ? 'sint' : 'uint';
  return Array.from({ length: Math.ceil(length / 4) }, (_, half) => ({
    location: location + half,
    format: `${'rgba'.slice(0, length - 4 * half)}32${kind}` as Format,
    data: bytesOf(words),
    offset: 16 * half,
    stride,
    perInstance: false,
  }));
}

function currentValue(slot: Slot, state: GlState): VertexAttribute[] {
  const values = state.currentAttributes.get(slot.input.name) ?? [0, 0, 0, 1];
  if (slot.type.bitSize === 64) {
    return attributesFor(slot, new Uint32Array(Float64Array.from(values).buffer), 4 * locationCount(slot.type), 0);
  }
  return attributesFor(slot, slot.type.class === 'float' ? floatWords(values) : Uint32Array.from(values), 4, 0);
}

/** Where two columns feed one input, the later wins. */
export function bindAttributes(
  reflection: Reflection,
  state: GlState,
  columns: readonly VertexColumn[],
): VertexAttribute[] {
  const slots = vertexSlots(reflection);
  const attributes = slots.flatMap((slot) => currentValue(slot, state));
  const read = new Set(attributes.map(({ location }) => location));
  for (const column of columns) {
    const slot = findSlot(column, slots);
    const length = wordsPerValue(column.type);
    if (slot) attributes.push(...attributesFor(slot, column.words, length, 4 * length));
    else if (!conventionalInputs.has(column.name)) throw new TestFailure(`the program has no input '${column.name}'`);
  }
  const byLocation = new Map(attributes.map((attribute) => [attribute.location, attribute]));
  return [...byLocation.values()].filter(({ location }) => read.has(location));
}
