import { alu, componentsRead, constantUint, defineAluOp, definePass, eachFunction, features } from '@tepui/nir';
import { opcodeFeature, swizzleChannel, type AluOp, type Instr } from '@tepui/nir';
import { ownBitSize } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';
import { becomes, type Expansion } from './expansion.js';
import { holdInFloats, readsFrom, type FloatEncoding } from './held-in-floats.js';

/** What `lower-bool-to-float` makes: comparisons that give 1.0 or 0.0, and a select by such a float. */
export const floatBooleanOps = /* @__PURE__ */ (() =>
  Object.freeze({
    slt: defineAluOp('slt', 'f f -> f32', (a, b) => Number(a < b)),
    sge: defineAluOp('sge', 'f f -> f32', (a, b) => Number(a >= b)),
    seq: defineAluOp('seq', 'f f -> f32', (a, b) => Number(a === b), { commutative: true }),
    sne: defineAluOp('sne', 'f f -> f32', (a, b) => Number(a !== b), { commutative: true }),
    fcsel: defineAluOp('fcsel', 'f32 u u -> u', (condition, a, b) => (condition === 0 ? b : a), {
      wide: (condition: number, a: bigint, b: bigint) => (condition === 0 ? b : a),
    }),
  }))();

/** Counts the channels that differ, and compares the count with zero. */
const byDifferences =
  (test: AluOp): Expansion =>
  (b, x, y) => {
    const differences = b.alu(floatBooleanOps.sne, x, y);
    return b.alu(test, b.fdot(differences, differences), b.float(0));
  };

const sizes = [2, 3, 4] as const;

function tables() {
  const { slt, sge, seq, sne, fcsel } = floatBooleanOps;
  const reductions = (stem: 'f' | 'i') =>
    sizes.flatMap((size): [AluOp, Expansion][] => [
      [alu[`ball_${stem}equal${size}`], byDifferences(seq)],
      [alu[`bany_${stem}nequal${size}`], byDifferences(sne)],
    ]);
  // prettier-ignore
  const atAnySize = new Map<AluOp, Expansion>([
    [alu.flt, becomes(slt)], [alu.fge, becomes(sge)], [alu.feq, becomes(seq)], [alu.fneu, becomes(sne)],
    [alu.bcsel, becomes(fcsel)], ...reductions('f'),
  ]);
  // prettier-ignore
  const onBooleans = new Map<AluOp, Expansion>([
    [alu.iand, becomes(alu.fmul)], [alu.ior, becomes(alu.fmax)], [alu.ixor, becomes(sne)], [alu.ine, becomes(sne)],
    [alu.ieq, becomes(seq)], [alu.inot, (b, x) => b.alu(seq, x, b.float(0))], ...reductions('i'),
  ]);
  return { atAnySize, onBooleans };
}

/** `fneu(x, 0.0)`, which is how a branch or an intrinsic gets its boolean. */
function isTest(instr: Instr): boolean {
  if (instr.kind !== 'alu' || instr.op !== alu.fneu) return false;
  const channels = Array.from({ length: componentsRead(instr, 1) }, (_, i) => swizzleChannel(instr.swizzle(1), i));
  return channels.every((channel) => constantUint(instr.src(1), channel) === 0);
}

function encoding(): FloatEncoding {
  const { atAnySize, onBooleans } = tables();
  return {
    decode: (b, float) => b.fneu(float, b.float(0)),
    isDecoding: isTest,
    encode: (b, value) => b.b2f32(value),
    normalize: (b, float) => b.alu(floatBooleanOps.sne, float, b.zero(1, float.bitSize)),
    holdsPhi: ({ bitSize }) => bitSize === 1,
    holds: (instr, index) => (index === undefined ? instr : instr.src(index)).bitSize === 1,
    expansionOf(instr) {
      const { op, bitSize } = instr;
      if (op.converts && op.sources[0].type === 'bool' && readsFrom(instr, isTest)) {
        return (b, x) => b.convert(x, 'float', op.result.type, bitSize);
      }
      if (isTest(instr)) return undefined;
      return atAnySize.get(op) ?? (ownBitSize(instr) === 1 ? onBooleans.get(op) : undefined);
    },
  };
}

/**
 * For hardware whose only booleans are the floats 1.0 and 0.0. Afterwards a branch or an intrinsic that takes a boolean
 * gets `fneu(x, 0.0)`, and `b2f32` follows whatever else gives one.
 */
export const lowerBoolToFloat = definePass({
  name: 'lower-bool-to-float',
  summary: 'Keeps and combines booleans as the floats 1.0 and 0.0.',
  removes: () => {
    const { atAnySize, onBooleans } = tables();
    const whole = [...atAnySize.keys()].filter((op) => op !== alu.fneu).map((op) => opcodeFeature(op));
    return [...whole, ...[...onBooleans.keys()].map((op) => opcodeFeature(op, 1))];
  },
  introduces: () => [features.vecs, ...opcodeFeatures('fneu', 'fmul', 'fmax', 'b2f32')],
  run: (shader) => eachFunction(shader, (fn) => holdInFloats(fn, encoding())),
});
