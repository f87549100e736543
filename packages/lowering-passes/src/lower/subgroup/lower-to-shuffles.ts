import { definePass, intrinsics, is, opcodeFeature, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, IntrinsicInstr, IntrinsicOp, Value } from '@tepui/nir';
import { shuffle } from '@tepui/nir/math';

/** The lane that each opcode reads, given the `own` lane. */
const sourceLanes = new Map<IntrinsicOp, (b: Builder, instr: IntrinsicInstr, own: Value) => Value>([
  [intrinsics.shuffle_up, (b, instr, own) => b.isub(own, instr.src(1))],
  [intrinsics.shuffle_down, (b, instr, own) => b.iadd(own, instr.src(1))],
  [intrinsics.quad_broadcast, (b, instr, own) => b.ior(b.iand(own, b.int(~3)), instr.src(1))],
  [
    intrinsics.quad_swap,
    (b, instr, own) => b.ixor(own, b.int(is(instr, intrinsics.quad_swap) ? instr.data.laneMask : 0)),
  ],
  [intrinsics.shuffle_rotate, rotated],
]);

function rotated(b: Builder, instr: IntrinsicInstr, own: Value): Value {
  const mask = b.addConstant(instr.srcCount > 2 ? instr.src(2) : b.systemValue('subgroup_size'), -1);
  return b.ior(b.iand(own, b.inot(mask)), b.iand(b.iadd(own, instr.src(1)), mask));
}

/** Vulkan has a device feature for each kind of move, so they stay apart for SPIR-V. Hardware needs only one. */
export const lowerToShuffles = definePass({
  name: 'lower-to-shuffles',
  summary: 'Turns quad operations, rotations and relative shuffles into `shuffle`.',
  looksFor: [...sourceLanes.keys()],
  removes: [...sourceLanes.keys()].map((op) => opcodeFeature(op)),
  introduces: [opcodeFeature(intrinsics.load_subgroup_size)],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, instr) => {
      const lane = sourceLanes.get(instr.op)?.(b, instr, b.systemValue('subgroup_invocation'));
      return lane && shuffle(b, instr.src(0), lane);
    }),
});
