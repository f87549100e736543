/** Commands that make, fill and check storage buffers and atomic counters. */
import { numericType, type NumericType } from '@tepui/core';
import { TestFailure } from '../outcome.js';
import { bytesOf, componentValue, parseComponent } from '../script/values.js';
import type { Words } from '../script/words.js';
import type { Commands } from './command.js';

type Value = number | bigint;
type Buffers = ReadonlyMap<number, Uint8Array>;

const uint = numericType('uint');
const scalarTypes = Object.fromEntries(
  (['int', 'uint', 'int64', 'uint64', 'float', 'double'] as const).map((base) => [base, numericType(base)]),
);

/** The observed value is the left operand, as in piglit's code, although piglit's messages print it on the right. */
const comparisons: Readonly<Record<string, (observed: Value, reference: Value) => boolean>> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export function locate(buffers: Buffers, binding: number, offset: number, type: NumericType): Uint8Array {
  const buffer = buffers.get(binding);
  const end = offset + type.bitSize / 8;
  if (!buffer) throw new TestFailure(`no buffer has been made for binding ${binding}`);
  if (end > buffer.length) throw new TestFailure(`the buffer at binding ${binding} has only ${buffer.length} bytes`);
  return buffer.subarray(offset, end);
}

function write(buffers: Buffers, binding: number, offset: number, type: NumericType, args: Words): void {
  locate(buffers, binding, offset, type).set(bytesOf(parseComponent(args.word('a value'), type)));
}

function probe(buffers: Buffers, binding: number, offset: number, type: NumericType, args: Words): void {
  const observed = componentValue(new Uint32Array(locate(buffers, binding, offset, type).slice().buffer), type);
  const operator = args.peek() ?? '';
  const holds = args.oneOf(comparisons, 'a comparison');
  const reference = componentValue(parseComponent(args.word('a value'), type), type);
  if (holds(observed, reference)) return;
  const wanted = operator === '==' ? String(reference) : `${operator} ${String(reference)}`;
  throw new TestFailure(
    `the ${type.name} at byte ${offset} of buffer ${binding} is ${String(observed)}, but should be ${wanted}`,
  );
}

export const bufferCommands: Commands = {
  ssbo({ state: { storageBuffers } }, args) {
    const binding = args.count();
    if (args.accept('subdata')) {
      const type = args.oneOf(scalarTypes, 'a type');
      write(storageBuffers, binding, args.count(), type, args);
    } else {
      storageBuffers.set(binding, new Uint8Array(args.count()));
    }
  },
  'probe ssbo'({ state }, args) {
    const type = args.oneOf(scalarTypes, 'a type');
    probe(state.storageBuffers, args.count(), args.count(), type, args);
  },

  'atomic counters': ({ state }, args) => state.counterBuffers.set(0, new Uint8Array(4 * args.count())),
  'atomic counter buffer': ({ state }, args) =>
    state.counterBuffers.set(args.count(), new Uint8Array(4 * args.count())),
  'atomic counter': ({ state }, args) => write(state.counterBuffers, args.count(), 4 * args.count(), uint, args),
  'probe atomic counter': ({ state }, args) => probe(state.counterBuffers, 0, 4 * args.count(), uint, args),
  'probe atomic counter buffer': ({ state }, args) =>
    probe(state.counterBuffers, args.count(), args.count(), uint, args),
};
