import { alu, defineAluOp, type AluOp } from '@tepui/nir';
import { evaluateChannel } from '@tepui/nir/unstable';

function onBothHalves(op: AluOp): AluOp {
  const half = (words: number[], shift: number): number =>
    Number(
      evaluateChannel(
        op,
        16,
        words.slice(0, op.arity).map((word) => (word >>> shift) & 0xffff),
      ),
    );
  const signature = `${op.sources.map(() => 'u32').join(' ')} -> u32`;
  const meaning = (...words: number[]): number => half(words, 0) | (half(words, 16) << 16);
  return defineAluOp(`${op.name}_2x16`, signature, meaning, { commutative: op.commutative });
}

// prettier-ignore
const packable = [
  alu.fadd, alu.fmul, alu.ffma, alu.fmin, alu.fmax, alu.iadd, alu.isub, alu.imul, alu.imin, alu.imax, alu.umin, alu.umax,
];

/**
 * What `opt-pack-halves` makes, by the opcode that it does to both halves of a word: `fadd_2x16` for `fadd`. A target
 * that runs the pass lists them in its `opcodes`.
 */
export const packedOpcodes: ReadonlyMap<AluOp, AluOp> = /* @__PURE__ */ new Map(
  /* @__PURE__ */ packable.map((op) => [op, onBothHalves(op)]),
);
