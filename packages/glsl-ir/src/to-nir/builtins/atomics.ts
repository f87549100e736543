import type { NumberClass } from '@tepui/core';
import type { AtomicOp, Value } from '@tepui/nir';

const operations: Record<string, readonly [int: AtomicOp, uint?: AtomicOp, float?: AtomicOp]> = {
  Add: ['iadd', 'iadd', 'fadd'],
  Min: ['imin', 'umin', 'fmin'],
  Max: ['imax', 'umax', 'fmax'],
  And: ['iand'],
  Or: ['ior'],
  Xor: ['ixor'],
  Exchange: ['xchg'],
  // An image has no atomic store, and the old value goes unused.
  Store: ['xchg'],
  CompSwap: ['cmpxchg'],
};

/** How the names of the atomic functions on memory, images and counters end. */
export const atomicSuffixes = Object.keys(operations);

export function atomicOperation(functionName: string, type: NumberClass): AtomicOp {
  const [int, uint = int, float = int] = operations[functionName.replace(/^.*tomic(Counter)?|ARB$/g, '')];
  return type === 'float' ? float : type === 'uint' ? uint : int;
}

/** GLSL passes the value to compare with before the data, and NIR after. */
export function atomicSources(operands: readonly Value[]): Value[] {
  return operands.toReversed();
}
