import {
  addPhiSource,
  alu,
  Builder,
  definePass,
  eachFunction,
  features,
  FloatControls,
  forEachInstr,
} from '@tepui/nir';
import { phiBlock, rewriteAlu, sought, uses } from '@tepui/nir';
import type { AluInstr, NirFunction, Uses, Value } from '@tepui/nir';
import { opcodeFeatures } from '../shared/claims.js';
import { removeDeadCode } from '../shared/dead-code.js';
import { packedOpcodes } from './pack-halves/opcodes.js';
import { halfAt, Pairing, type Half, type Pair } from './pack-halves/pairs.js';

/**
 * Forms vectors again, of two 16-bit values in a word, for scalar hardware that has packed instructions. They are the
 * `packedOpcodes`. A source that is a `pack_32_2x16_split` of halves of one word, negated or not, is taken to be free.
 *
 * So that packing changes no result, it first fuses half floats, all of them: a sum takes in its second term if that is
 * a product, and else its first. Run it after the last `optimize`.
 */
export const optPackHalves = definePass({
  name: 'opt-pack-halves',
  summary: 'Does 16-bit arithmetic on both halves of a word at once.',
  looksFor: [sought.bitSize(16)],
  rejects: [features.vectorAlu],
  introduces: opcodeFeatures('ffma', 'pack_32_2x16_split', 'unpack_32_2x16_split_x', 'unpack_32_2x16_split_y'),
  run(shader) {
    // The packed opcodes are defined only for the default rounding.
    if (shader.info.roundsToZero?.includes(16) || shader.info.flushesDenormals?.includes(16)) return false;
    const fused = rewriteAlu(shader, fuse);
    return eachFunction(shader, (fn) => fn.census.hasBitSize(16) && pack(fn)) || fused;
  },
});

function valueOf(b: Builder, { value, channel, isNegated }: Half): Value {
  const plain = b.channel(value.current(), channel);
  return isNegated ? b.fneg(plain) : plain;
}

const isExact = ({ controls }: Value): boolean => (controls & FloatControls.exact) !== 0;

function fuse(b: Builder, sum: AluInstr): Value | undefined {
  if (sum.op !== alu.fadd || sum.bitSize !== 16 || isExact(sum)) return undefined;
  const terms = [halfAt(sum, 0), halfAt(sum, 1)];
  const side = terms.findLastIndex(({ value }) => value.op === alu.fmul && !isExact(value));
  // A product less itself must be zero, and not its own rounding error.
  if (side < 0 || terms[0].value === terms[1].value) return undefined;
  const product = terms[side].value as AluInstr;
  const factor = halfAt(product, 0);
  const signed = valueOf(b, { ...factor, isNegated: factor.isNegated !== terms[side].isNegated });
  return b.ffma(signed, b.aluSource(product, 1), b.aluSource(sum, 1 - side));
}

function pack(fn: NirFunction): boolean {
  const { version } = fn;
  removeDeadCode(fn);
  const users = uses(fn);
  const pairing = new Pairing(fn);
  const pairs = pairing.choose();
  if (pairs.length === 0) return fn.version !== version;
  const b = new Builder(fn);
  for (const pair of pairs) packPair(b, pair, pairing, users);
  forEachInstr(fn, (instr) => {
    if (instr.kind !== 'alu' || instr.op !== alu.pack_32_2x16_split) return;
    const [low, high] = instr.sources();
    if (low.op !== alu.unpack_32_2x16_split_x || high.op !== alu.unpack_32_2x16_split_y) return;
    if (low.src(0) === high.src(0) && low.src(0).components === 1) instr.replaceWith(low.src(0));
  });
  removeDeadCode(fn);
  return true;
}

function packPair(b: Builder, { low, high, sources, position }: Pair, pairing: Pairing, users: Uses): void {
  const gather = ([x, y]: Pair['sources'][number]): Value =>
    x.value.kind === 'undef' && y.value.kind === 'undef'
      ? b.undef(1, 32)
      : b.pack_32_2x16_split(valueOf(b, x), valueOf(b, y));
  let word: Value;
  if (low.kind === 'phi') {
    const phi = (word = b.phi(1, 32, low.block));
    sources.forEach((halves, i) => {
      b.atEnd(phiBlock(low, i));
      addPhiSource(phi, phiBlock(low, i), gather(halves));
    });
    b.atStart(low.block);
  } else {
    b.before(pairing.positionOf(low) === position ? low : high);
    const [x, y, z] = sources.map(gather);
    word = b.alu(packedOpcodes.get(low.op) ?? low.op, x, y, z);
  }
  const halves = [b.unpack_32_2x16_split_x(word), b.unpack_32_2x16_split_y(word)];
  [low, high].forEach((member, i) => {
    // Only a negation can be a user that stands earlier, and is not packed later.
    for (const user of users.of(member))
      if (user.kind === 'alu' && user.op === alu.fneg && pairing.positionOf(user) < position) b.insert(user);
    member.replaceWith(halves[i]);
  });
}
