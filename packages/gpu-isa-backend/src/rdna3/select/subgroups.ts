/** Operations across the lanes of a wave, and barriers. */
import { alu, hasIndex, intrinsics, Memory } from '@tepui/nir';
import type { Intrinsic, IntrinsicInstr, Value, WithIndices } from '@tepui/nir';
import { aluOpNamed } from '@tepui/nir/unstable';
import { Effect, type Operand } from '../../machine/index.js';
import { op, quadPerm } from '../isa/index.js';
import { memoryAccess } from '../ssa/instr.js';
import { exec, nothing, SGPR, VGPR } from '../ssa/program.js';
import { pseudo, reductions, type Reduction } from '../ssa/pseudo.js';
import { resize } from './conversions.js';
import { wordCount, type Selection, type Selector, type Selectors } from './selection.js';
import { combineUniform } from './uniform-reductions.js';

/** Applies a move between lanes to each word of the first source. A boolean travels as 0 or 1. */
function moveWords(s: Selection, instr: IntrinsicInstr, move: (word: Operand) => Operand): Operand[] {
  const { b, booleans } = s;
  return s.words(instr.src(0)).map((word) => {
    if (instr.bitSize !== 1) return b.isScalar(word) ? word : move(word);
    if (booleans.isUniform(word)) return word;
    const moved = move(booleans.select(word, b.constant(1), b.zero));
    return b.isScalar(moved)
      ? booleans.fromTest(op.s_cmp_lg_u32, moved, b.zero)
      : b.alu(op.v_cmp_ne_u32, b.zero, moved);
  });
}

/** The lane that lane `own` reads, if that is a constant pattern within each cluster of `size` lanes. */
function laneWithin(size: number, s: Selection, lane: Value, own: number): number | undefined {
  if (lane.kind === 'intrinsic') return lane.op === intrinsics.load_subgroup_invocation ? own : undefined;
  if (lane.kind !== 'alu' || (lane.op !== alu.ixor && lane.op !== alu.iand && lane.op !== alu.ior)) return undefined;
  const side = s.b.bitsOf(s.source(lane, 0)) === undefined ? 1 : 0;
  const bits = s.b.bitsOf(s.source(lane, side));
  const inner = bits === undefined ? undefined : laneWithin(size, s, lane.src(1 - side), own);
  if (bits === undefined || inner === undefined) return undefined;
  if (lane.op === alu.iand) return (bits | (size - 1)) === -1 ? inner & bits : undefined;
  return bits >>> 0 < size ? (lane.op === alu.ior ? inner | bits : inner ^ bits) : undefined;
}

function readLane(s: Selection, instr: IntrinsicInstr): Operand[] {
  const { b } = s;
  const word = s.word(instr.src(1));
  const lane = b.bitsOf(word) === undefined ? b.toScalar(word) : b.field(word, 0, Math.log2(b.program.chip.waveSize));
  return moveWords(s, instr, (source) => b.alu(op.v_readlane_b32, source, lane));
}

/** `ds_bpermute_b32` reaches only the lanes of its own half of a wave64. */
const permutedLanes = 32;

function shuffleAcrossHalves(s: Selection, instr: IntrinsicInstr, lane: Operand): Operand[] {
  const { b } = s;
  const difference = b.alu(op.v_xor_b32, lane, b.laneIndex());
  const isNear = b.alu(op.v_cmp_eq_u32, b.zero, b.alu(op.v_and_b32, b.constant(permutedLanes), difference));
  return moveWords(
    s,
    instr,
    (word) => b.emit(pseudo.shuffle, b.values(VGPR, 1), [word, lane, isNear], undefined).defs[0],
  );
}

function shuffle(s: Selection, instr: IntrinsicInstr): Operand[] {
  const { b } = s;
  const lane = s.word(instr.src(1));
  if (b.isScalar(lane)) return readLane(s, instr);
  const [p, q, r, t] = [0, 1, 2, 3].map((own) => laneWithin(4, s, instr.src(1), own) ?? -1);
  if (p >= 0) return moveWords(s, instr, (word) => b.dpp(op.v_mov_b32, quadPerm(p, q, r, t), word));
  if (b.program.chip.waveSize > permutedLanes && laneWithin(permutedLanes, s, instr.src(1), 0) === undefined)
    return shuffleAcrossHalves(s, instr, lane);
  const address = b.alu(op.v_lshlrev_b32, b.constant(2), lane);
  return moveWords(
    s,
    instr,
    (word) => b.emit(op.ds_bpermute_b32, b.values(VGPR, 1), [address, word], memoryAccess()).defs[0],
  );
}

/** Narrow values are widened, which changes no integer result. */
const combineLanes =
  (kind: Reduction['kind']): Selector<WithIndices<'reduction'>> =>
  (s, instr) => {
    const { b, booleans } = s;
    const { bitSize, data } = instr;
    const combine = aluOpNamed(data.reduction);
    const isSignedOrder = combine === alu.imin || combine === alu.imax;
    const { waveSize } = b.program.chip;
    const reduction = combine && reductions.get(combine);
    const narrowsIdentity = bitSize < 32 && kind === 'exclusive' && isSignedOrder;
    if (!reduction || bitSize === 64 || narrowsIdentity) {
      throw s.unsupported(`a subgroup '${data.reduction}' at ${bitSize} bits`, instr, 'lower-subgroups must run first');
    }
    const isHalf = bitSize === 16 && combine.result.type === 'float';
    const clusterSize = Math.min((hasIndex(instr, 'clusterSize') && instr.data.clusterSize) || waveSize, waveSize);
    return s.words(instr.src(0)).map((word) => {
      const isUniform = bitSize === 32 && clusterSize === waveSize && b.isScalar(word);
      const known = isUniform ? combineUniform(b, combine, kind, word) : undefined;
      if (known !== undefined) return known;
      let wide = word;
      if (bitSize === 1) wide = booleans.select(word, b.constant(-1), b.zero);
      else if (isHalf) [wide] = resize(b, [word], 16, 32);
      else if (bitSize < 32) wide = b.field(word, 0, bitSize, combine !== alu.umin && combine !== alu.umax);
      const [result] = b.values(VGPR, 1);
      const work = kind !== 'total' && waveSize > permutedLanes ? b.values(SGPR, 1) : [];
      b.emit(pseudo.reduce, [result, ...work], [wide], { ...reduction, kind, clusterSize });
      if (bitSize === 1) return b.alu(op.v_cmp_ne_u32, b.zero, result);
      if (isHalf) return resize(b, [result], 32, 16)[0];
      return kind === 'total' && clusterSize === waveSize ? b.toScalar(result) : result;
    });
  };

function allEqual(s: Selection, instr: IntrinsicInstr, isFloat: boolean): Operand[] {
  const { b, booleans } = s;
  const { bitSize, components } = instr.src(0);
  const words = s.words(instr.src(0));
  const size = words.length / components;
  const unequal = isFloat
    ? [op.v_cmp_neq_f16, op.v_cmp_neq_f32, op.v_cmp_neq_f64]
    : [op.v_cmp_ne_u32, op.v_cmp_ne_u32, op.v_cmp_ne_u64];
  const differences = Array.from({ length: components }, (_, i) => {
    let own = words.slice(size * i, size * i + size);
    if (bitSize === 1) own = [booleans.select(own[0], b.constant(1), b.zero)];
    else if (bitSize < 32 && !isFloat) own = [b.field(own[0], 0, bitSize)];
    return b.wide(
      unequal[bitSize >> 5],
      own.map((word) => b.toScalar(word)),
      own,
    )[0];
  });
  return [
    booleans.not(
      booleans.any(
        differences.reduce((x, y) => booleans.logic(b.masks.or, x, y)),
        true,
      ),
    ),
  ];
}

function barrier(s: Selection, { data }: Intrinsic<'barrier'>): undefined {
  const { b } = s;
  const [x, y, z] = s.shader.info.workgroupSize ?? [1, 1, 1];
  const hasOtherWaves = (s.shader.info.groupLanes ?? x * y * z) > b.program.chip.waveSize;
  const reachesOtherWaves = data.scope === 'device' || (data.scope === 'workgroup' && hasOtherWaves);
  const ordersDevice = reachesOtherWaves && (data.memory & (Memory.buffer | Memory.image)) !== 0;
  const meets = hasOtherWaves && data.execution === 'workgroup';
  // Within a wave, accesses of one kind stay in order; so with nothing to wait for, this only holds back the scheduler.
  b.fence(ordersDevice ? pseudo.waitForLoads : reachesOtherWaves || meets ? pseudo.waitForShared : pseudo.fence);
  if (ordersDevice) b.fence(op.s_waitcnt_vscnt, nothing);
  if (meets) b.fence(op.s_barrier);
  if (ordersDevice && data.scope === 'device') b.emit(op.buffer_gl1_inv, [], [], memoryAccess(), Effect.barrier);
  if (ordersDevice) b.emit(op.buffer_gl0_inv, [], [], memoryAccess(), Effect.barrier);
  return undefined;
}

function ballot(s: Selection, instr: IntrinsicInstr): Operand[] {
  const { b } = s;
  const words = b.values(SGPR, b.masks.words);
  b.emit(b.masks.and, [words], [exec, s.word(instr.src(0))], undefined);
  return Array.from({ length: wordCount(instr) }, (_, i) => words.at(i) ?? b.zero);
}

export const subgroupSelectors: Selectors = {
  barrier,
  load_subgroup_invocation: ({ b }) => [b.laneIndex()],
  vote_any: (s, instr) => [s.booleans.any(s.word(instr.src(0)), true)],
  vote_all: (s, instr) => [s.booleans.not(s.booleans.any(s.word(instr.src(0)), false))],
  vote_ieq: (s, instr) => allEqual(s, instr, false),
  vote_feq: (s, instr) => allEqual(s, instr, true),
  elect: ({ b }) => [b.mask(b.masks.shiftLeft, b.constant(1), b.alu(b.masks.firstLane, exec))],
  ballot,
  read_first_invocation: (s, instr) => moveWords(s, instr, (word) => s.b.toScalar(word)),
  read_invocation: readLane,
  shuffle,
  reduce: combineLanes('total'),
  inclusive_scan: combineLanes('inclusive'),
  exclusive_scan: combineLanes('exclusive'),
};
