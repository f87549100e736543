import { CompileError, type Reflection } from '@tepui/core';
import { definePass, features, instrFeature, intrinsics, namedSource, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, IntrinsicInstr, Value } from '@tepui/nir';
import { pebbleAtomic, pebbleLoad, pebbleStore } from './intrinsics.js';
import type { Launch } from './isa.js';

const loads: readonly unknown[] = [intrinsics.load_ubo, intrinsics.load_ssbo, intrinsics.load_shared];
const stores: readonly unknown[] = [intrinsics.store_ssbo, intrinsics.store_shared];
const atomics: readonly unknown[] = [intrinsics.ssbo_atomic, intrinsics.shared_atomic];
const accesses = [...loads, ...stores, ...atomics];

export const unsegmentedAccess = instrFeature('unsegmented-access', ({ op }) => accesses.includes(op));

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
      if (instr.op === intrinsics.resource_index) {
        const { set, binding } = instr.data;
        const first = buffersOf(reflection).findIndex((buffer) => buffer.set === set && buffer.binding === binding);
        return b.addConstant(instr.src(0), 1 + first);
      }
      return accesses.includes(instr.op) ? lowerAccess(b, instr) : undefined;
    }),
});

function lowerAccess(b: Builder, instr: IntrinsicInstr): Value | null {
  const { op, data } = instr;
  const value = stores.includes(op) ? namedSource(instr, 'value') : instr;
  if (value.bitSize !== 32) throw CompileError.of('unsupported', 'Pebble accesses only 32-bit words', instr.location);

  const isShared = !op.sources.includes('buffer');
  const segment = isShared ? b.int(0) : namedSource(instr, 'buffer');
  const address = (word: number) => [
    segment,
    b.addConstant(namedSource(instr, 'offset'), (isShared ? data.base : 0) + 4 * word),
  ];

  if (atomics.includes(op)) {
    const operands = instr.sources().slice(op.sources.indexOf('data'));
    return b.intrinsic(pebbleAtomic, [...address(0), ...operands], { atomic: data.atomic });
  }
  if (loads.includes(op))
    return b.vec(Array.from({ length: value.components }, (_, i) => b.intrinsic(pebbleLoad, address(i))));
  for (let i = 0; i < value.components; i++) {
    if (data.writeMask & (1 << i)) b.intrinsic(pebbleStore, [...address(i), b.channel(value, i)]);
  }
  return null;
}
