import { CompileError } from '@tepui/core';
import {
  definePass,
  features,
  instrFeature,
  intrinsics,
  opcodeFeature,
  rewriteIntrinsics,
  subgroupSizes,
} from '@tepui/nir';
import type { Builder, Instr, IntrinsicOp, Value } from '@tepui/nir';

/** Each mask, from the bit of this lane and the bits below it. */
const masks = new Map<IntrinsicOp, (b: Builder, own: Value, below: Value) => Value>([
  [intrinsics.load_subgroup_eq_mask, (_, own) => own],
  [intrinsics.load_subgroup_lt_mask, (_, _own, below) => below],
  [intrinsics.load_subgroup_le_mask, (b, own, below) => b.ior(own, below)],
  [intrinsics.load_subgroup_ge_mask, (b, _, below) => b.inot(below)],
  [intrinsics.load_subgroup_gt_mask, (b, own, below) => b.inot(b.ior(own, below))],
]);

const wordsFor = (size: number) => Math.ceil(size / 32);

function isOtherBallot(instr: Instr, size: number): boolean {
  return instr.op === intrinsics.ballot && (instr.bitSize !== 32 || instr.components !== wordsFor(size));
}

/**
 * Makes the subgroup size a constant: the shader's own `subgroupSize`, or else `size`, which it records. It computes the lane masks from
 * the lane's index, and gives every ballot just the 32-bit words that the size needs.
 */
export const lowerSubgroupMasks = definePass({
  name: 'lower-subgroup-masks',
  summary: 'Fixes the subgroup size, computes the lane masks, and narrows ballots to that size.',
  defaults: { size: 32 },
  looksFor: [intrinsics.load_subgroup_size, intrinsics.ballot, ...masks.keys()],
  removes: ({ size }) => [
    ...[intrinsics.load_subgroup_size, ...masks.keys()].map((op) => opcodeFeature(op)),
    instrFeature('wide-ballots', (instr) => isOtherBallot(instr, instr.block.fn.shader.info.subgroupSize ?? size)),
  ],
  introduces: [features.vecs],
  run(shader, options) {
    const size = shader.info.subgroupSize ?? options.size;
    if (!subgroupSizes.includes(size)) {
      throw CompileError.of('invalid', `a subgroup's size is a power of two up to 128, not ${size}`);
    }
    const changed = rewriteIntrinsics(shader, (b, instr) => {
      if (instr.op === intrinsics.load_subgroup_size) return b.int(size);
      const mask = masks.get(instr.op);
      if (!mask && !isOtherBallot(instr, size)) return undefined;
      const words = mask
        ? Array.from({ length: wordsFor(size) }, (_, word) => existing(b, mask(b, ...laneBits(b, word, size)), size))
        : b.channels(b.intrinsic(instr.op, instr.sources(), undefined, wordsFor(size)));
      const word = (i: number) => words.at(i) ?? b.int(0);
      const component = (i: number) =>
        instr.bitSize === 64 ? b.pack_64_2x32_split(word(2 * i), word(2 * i + 1)) : word(i);
      return b.vec(Array.from({ length: instr.components }, (_, i) => component(i)));
    });
    if (changed) shader.info.subgroupSize = size;
    return changed;
  },
});

function existing(b: Builder, word: Value, size: number): Value {
  return size < 32 ? b.iand(word, b.int(2 ** size - 1)) : word;
}

function laneBits(b: Builder, word: number, size: number): [own: Value, below: Value] {
  const lane = b.systemValue('subgroup_invocation');
  const bit = b.ishl(b.int(1), lane);
  if (size <= 32) return [bit, b.addConstant(bit, -1)];
  const own = b.bcsel(b.ieq(b.ushr(lane, b.int(5)), b.int(word)), bit, b.int(0));
  return [own, b.bcsel(b.ult(lane, b.int(word * 32)), b.int(0), b.addConstant(own, -1))];
}
