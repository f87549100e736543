import { CompileError, type Reflection } from '@tepui/core';
import {
  definePass,
  features,
  hasIndex,
  instrFeature,
  intrinsics,
  is,
  isOneOf,
  namedSource,
  rewriteIntrinsics,
} from '@tepui/nir';
import type { Builder, IntrinsicInstr, Value } from '@tepui/nir';
import { pebbleAtomic, pebbleLoad, pebbleStore } from './intrinsics.js';
import type { Launch } from './isa.js';

const { load_ubo, load_ssbo, load_shared, store_ssbo, store_shared, ssbo_atomic, shared_atomic } = intrinsics;
const stores = [store_ssbo, store_shared];
const atomics = [ssbo_atomic, shared_atomic];
const accesses = [load_ubo, load_ssbo, load_shared, ...stores, ...atomics];

export const unsegmentedAccess = instrFeature('unsegmented-access', (instr) => isOneOf(instr, accesses));

export function buffersOf(reflection: Reflection | undefined): Launch['buffers'] {
  return (reflection?.resources ?? []).flatMap(({ set, binding, count }) =>
    Array.from({ length: count }, (_, index) => ({ set, binding, index })),
  );
}

export const lowerMemory = definePass({
  name: 'pebble-lower-memory',
  summary: "Turns accesses to buffers and shared memory into Pebble's, a word at a time.",
  rejects: [features.resourceDerefs],
  removes: [unsegmentedAccess],
  introduces: [features.vecs],
  run: (shader, _, { reflection }) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (is(instr, intrinsics.resource_index)) {
        const { set, binding } = instr.data;
        const first = buffersOf(reflection).findIndex((buffer) => buffer.set === set && buffer.binding === binding);
        return b.addConstant(instr.src(0), 1 + first);
      }
      return isOneOf(instr, accesses) ? lowerAccess(b, instr) : undefined;
    }),
});

function lowerAccess(b: Builder, instr: IntrinsicInstr): Value | null {
  const value = isOneOf(instr, stores) ? namedSource(instr, 'value') : instr;
  if (value.bitSize !== 32) throw CompileError.of('unsupported', 'Pebble accesses only 32-bit words', instr.location);

  const segment = instr.op.memory?.space === 'shared' ? b.int(0) : namedSource(instr, 'buffer');
  const base = hasIndex(instr, 'base') ? instr.data.base : 0;
  const address = (word: number) => [segment, b.addConstant(namedSource(instr, 'offset'), base + 4 * word)] as const;

  if (isOneOf(instr, atomics)) {
    const operands = instr.sources().slice(instr.op.sources.indexOf('data'));
    return b.intrinsic(pebbleAtomic, [...address(0), ...operands], { atomic: instr.data.atomic });
  }
  if (!isOneOf(instr, stores))
    return b.vec(Array.from({ length: value.components }, (_, i) => b.intrinsic(pebbleLoad, address(i))));
  for (let i = 0; i < value.components; i++) {
    if (instr.data.writeMask & (1 << i)) b.intrinsic(pebbleStore, [...address(i), b.channel(value, i)]);
  }
  return null;
}
