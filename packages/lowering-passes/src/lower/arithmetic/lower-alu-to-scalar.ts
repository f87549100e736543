import { definePass, features, rewriteAlu, swizzleChannel } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, Value } from '@tepui/nir';

/** For `lowerAluToScalar`. */
interface AluToScalarOptions {
  /** Returns whether to split an instruction. Without it, all are. */
  readonly filter: ((instr: AluInstr) => boolean) | undefined;
}

const defaults: AluToScalarOptions = { filter: undefined };

/**
 * For hardware that works on one channel at a time. What remains of vectors is `vec`, which gathers channels for other
 * instructions, and opcodes whose operands have a fixed size, such as `pack_half_2x16`.
 */
export const lowerAluToScalar = definePass({
  name: 'lower-alu-to-scalar',
  summary: 'Splits vector arithmetic into one instruction for each channel.',
  defaults,
  removes: ({ filter }) => (filter ? [] : [features.vectorAlu]),
  introduces: [features.vecs],
  run: (shader, { filter }) =>
    rewriteAlu(shader, (b, instr) => {
      const { op, components } = instr;
      const isVector = op.reduction !== undefined || (components > 1 && op.result.components === 0);
      if (!isVector || filter?.(instr) === false) return undefined;
      if (op.reduction) return reduce(b, instr, op.reduction.channel, op.reduction.merge);
      return gather(b, instr);
    }),
});

function gather(b: Builder, instr: AluInstr): Value {
  const channels: Value[] = [];
  for (let channel = 0; channel < instr.components; channel++) channels.push(channelOf(b, instr, instr.op, channel));
  return b.vec(channels);
}

function channelOf(b: Builder, instr: AluInstr, op: AluOp, channel: number): Value {
  const scalar = b.startAlu(op, 1);
  for (let i = 0; i < instr.srcCount; i++) {
    const swizzle = instr.swizzle(i);
    scalar.setSrc(i, instr.src(i), op.sources[i].components > 0 ? swizzle : swizzleChannel(swizzle, channel));
  }
  return b.finishAlu(scalar);
}

/** From the first channel to the last, as the opcode does: another order would round differently. */
function reduce(b: Builder, instr: AluInstr, channel: AluOp, merge: AluOp): Value {
  const terms = Array.from({ length: instr.op.sources[0].components }, (_, i) => channelOf(b, instr, channel, i));
  return terms.reduce((total, term) => b.alu(merge, total, term));
}
