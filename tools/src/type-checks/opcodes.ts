/** Mistakes with opcodes that must not compile. Nothing runs this: the type check fails if a marked line is accepted. */
import { alu, byAluOp, byIntrinsic, defineIntrinsic, intrinsics, is, isOneOf, namedSource } from '@tepui/nir';
import type { Builder, Instr, IntrinsicInstr, Value } from '@tepui/nir';

const loadTile = defineIntrinsic('load_tile', {
  sources: ['offset', 'sample?'],
  indices: { base: 0, swapped: false },
  memory: { space: 'shared', action: 'read' },
});

export function readIndices(instr: Instr, any: IntrinsicInstr): unknown {
  // @ts-expect-error An instruction of unknown opcode has no known index.
  if (any.data.base) return undefined;
  // @ts-expect-error The opcode has no such index.
  if (is(instr, intrinsics.load_ubo)) return instr.data.base;
  // @ts-expect-error The index is misspelt.
  if (is(instr, loadTile)) return instr.data.swaped;
  // @ts-expect-error Only one of the two has it.
  if (isOneOf(instr, [intrinsics.load_ssbo, intrinsics.store_ssbo])) return instr.data.writeMask;
  // @ts-expect-error The opcode has no such source.
  if (is(instr, intrinsics.load_shared)) return namedSource(instr, 'buffer');
  return undefined;
}

export function build(b: Builder, x: Value): void {
  b.intrinsic(loadTile, [x, x], { swapped: true });
  // @ts-expect-error Too few sources.
  b.ffma(x);
  // @ts-expect-error Too many sources.
  b.alu(alu.fneg, x, x);
  // @ts-expect-error Too few sources.
  b.intrinsic(intrinsics.load_ubo, [x]);
  // @ts-expect-error None at all.
  b.intrinsic(intrinsics.load_ubo);
  // @ts-expect-error Too many sources.
  b.intrinsic(loadTile, [x, x, x]);
  // @ts-expect-error The opcode has no such index.
  b.intrinsic(intrinsics.load_ubo, [x, x], { base: 4 });
  // @ts-expect-error The index cannot have this value.
  b.intrinsic(intrinsics.shared_atomic, [x, x], { atomic: 'add' });
}

// @ts-expect-error There is no such opcode.
export const costs = byAluOp({ fad: 1 });
// @ts-expect-error The handler's instruction has no such index.
export const handlers = byIntrinsic<null, unknown>({ barrier: (_, { data }) => String(data.base) });
