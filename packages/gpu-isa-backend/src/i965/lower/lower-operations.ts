import { defineNeed } from '@tepui/lowering-passes';
import { alu, definePass, features, intrinsics, is, opcodeFeature, rewriteInstrs, texSourcesOf } from '@tepui/nir';
import type { AluInstr, Builder, IntrinsicInstr, TexInstr, Value } from '@tepui/nir';
import { ownAlu, ownIntrinsics } from './ops.js';
import { unsplitVectors } from './split-vectors.js';

/** What the hardware does in a way of its own, and rules cannot say because it mixes channels. Run it once. */
export const lowerOperations = definePass({
  name: 'i965-lower-operations',
  summary: 'Normalises cube coordinates, and spells out votes, half packing and interpolation at an offset.',
  removes: [defineNeed('generic-operations', () => true)],
  introduces: [unsplitVectors, features.vectorAlu, features.vecs, opcodeFeature(alu.fdiv)],
  run: (shader) =>
    rewriteInstrs(shader, 'all', (b, instr) => {
      if (instr.kind === 'alu') return halfPacking(b, instr);
      if (instr.kind === 'tex') return normalizeCube(b, instr);
      return instr.kind === 'intrinsic' ? (vote(b, instr) ?? weights(b, instr)) : undefined;
    }),
});

function halfPacking(b: Builder, instr: AluInstr): Value | undefined {
  if (instr.op === alu.pack_half_2x16) {
    const [low, high] = b.channels(b.alu(ownAlu.toHalf, b.aluSource(instr, 0)));
    return b.ior(low, b.ishl(high, b.int(16)));
  }
  if (instr.op !== alu.unpack_half_2x16) return undefined;
  const word = b.aluSource(instr, 0);
  return b.alu(ownAlu.fromHalf, b.vec([word, b.ushr(word, b.int(16))]));
}

/** The sampler picks the face, but expects the largest coordinate to be 1 or -1. */
function normalizeCube(b: Builder, instr: TexInstr): Value | undefined {
  const { coord } = texSourcesOf(instr);
  if (instr.data.dim !== 'cube' || !coord) return undefined;
  const direction = b.slice(coord, 0, 3);
  const largest = b.channels(b.fabs(direction)).reduce((x, y) => b.fmax(x, y));
  const normalized = b.vec([b.fmul(direction, b.frcp(largest)), ...b.channels(coord).slice(3)]);
  instr.setSrc(instr.data.sources.indexOf('coord'), normalized);
  return instr;
}

/** A subgroup is the channels of a thread, or a vertex by itself. */
function vote(b: Builder, instr: IntrinsicInstr): Value | undefined {
  const isAlone = b.fn.shader.stage === 'vertex';
  const orChannels = (value: Value) => (isAlone ? value : b.intrinsic(ownIntrinsics.orChannels, [value]));
  const any = (condition: Value) => b.ine(orChannels(b.b2i32(condition)), b.int(0));
  const isFirst = () => {
    const index = isAlone ? b.int(0) : b.intrinsic(ownIntrinsics.channelIndex);
    return b.ieq(index, b.find_lsb(orChannels(b.ishl(b.int(1), index))));
  };
  if (instr.op === intrinsics.vote_any) return any(instr.src(0));
  if (instr.op === intrinsics.vote_all) return b.inot(any(b.inot(instr.src(0))));
  if (instr.op === intrinsics.elect) return isFirst();
  if (instr.op === intrinsics.read_first_invocation) return orChannels(b.bcsel(isFirst(), instr.src(0), b.int(0)));
  return undefined;
}

/** The weights away from the centre, from their derivatives. Under perspective it is their quotients by W that are linear. */
function weights(b: Builder, instr: IntrinsicInstr): Value | undefined {
  const atSample = is(instr, intrinsics.load_barycentric_at_sample);
  if (!atSample && !is(instr, intrinsics.load_barycentric_at_offset)) return undefined;
  const [dx, dy] = b.channels(atSample ? sampleOffset(b, instr.src(0)) : instr.src(0));
  const { interpolation } = instr.data;
  const isLinear = interpolation === 'noperspective';
  // Derivatives are taken where every channel runs.
  b.atStart(b.fn.body.first);
  const centre = b.intrinsic(intrinsics.load_barycentric, [], { interpolation });
  const inverseW = isLinear ? b.float(1) : b.channel(b.systemValue('frag_coord'), 3);
  const linear = b.vec([b.fmul(centre, inverseW), inverseW]);
  const [alongX, alongY] = [intrinsics.ddx_fine, intrinsics.ddy_fine].map((op) => b.intrinsic(op, [linear], {}, 3));
  b.before(instr);
  const change = b.ffma(alongY, dy, b.fmul(alongX, dx));
  const [ofWeights, ofInverseW] = [b.slice(change, 0, 2), b.channel(change, 2)];
  const shift = isLinear
    ? ofWeights
    : b.fdiv(b.ffma(b.fneg(centre), ofInverseW, ofWeights), b.fadd(inverseW, ofInverseW));
  return b.intrinsic(ownIntrinsics.shiftedWeights, [centre, shift]);
}

function sampleOffset(b: Builder, sample: Value): Value {
  const sixteenths = b.iand(b.ushr(b.intrinsic(ownIntrinsics.samplePositions), b.ishl(sample, b.int(2))), b.int(15));
  return b.ffma(b.u2f32(sixteenths), b.float(1 / 16), b.float(-0.5));
}
