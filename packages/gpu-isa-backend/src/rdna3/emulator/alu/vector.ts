/** The vector ALU: picks the way to run each instruction. */
import { byOpcode, op, VCC, VGPR0, type Instruction } from '../../isa/index.js';
import { footprintOf } from '../checks/footprint.js';
import { stop } from '../error.js';
import { laneCount, type Action, type Wave } from '../wave.js';
import { compareAction } from './compare.js';
import { finishQuotient, scaleForDivision } from './division.js';
import { dotOfBytes, laneFunction, type LaneFunction } from './functions.js';
import { floatKernels, wordKernels } from './kernels.js';
import { Result } from './result.js';
import { directedFunction, heedsRounding } from './rounding.js';
import { isClamped, isSigned, NumberSource, Source, type HalfChoice } from './source.js';

const three = [0, 1, 2];
const pairSlot = 8;

function kernelAction(instruction: Instruction): Action | undefined {
  const { op: opcode } = instruction;
  const onFloats = floatKernels.get(opcode);
  const onWords = isClamped(instruction) ? undefined : wordKernels.get(opcode);
  if (!onFloats && !onWords) return undefined;
  const count = opcode === op.v_fmac_f32 ? 3 : opcode.sources.length;
  const [first, second, third] = three.map((index) => new Source(instruction, index));
  const result = new Result(instruction);
  return (wave) => {
    const a = first.row(wave);
    const b = count > 1 ? second.row(wave) : a;
    const c = count > 2 ? third.row(wave) : a;
    const d = result.row(wave);
    if (onFloats) onFloats(d.floats, a.floats, b.floats, c.floats);
    else onWords?.(d.ints, a.ints, b.ints, c.ints);
    result.commit(wave, d);
  };
}

function numberSources(instruction: Instruction, half?: (index: number) => HalfChoice | undefined): NumberSource[] {
  return three.map((index) => new NumberSource(instruction, index, isSigned(instruction), half?.(index)));
}

/** Applies `compute` in each enabled lane, and leaves the results in the last of `wave.numbers`. */
function evaluate(wave: Wave, sources: readonly NumberSource[], compute: LaneFunction, dependsOnLane = false): void {
  const a = sources[0].values(wave);
  const b = sources[1].values(wave);
  const c = sources[2].values(wave);
  const out = wave.numbers[3];
  const { exec, firstLane } = wave;
  for (let lane = 0, last = -1; lane < laneCount; lane++) {
    if (!((exec >> lane) & 1)) continue;
    // Neighbours often have the same inputs, and comparing them is cheaper than the call.
    const repeats =
      last >= 0 && Object.is(a[lane], a[last]) && Object.is(b[lane], b[last]) && Object.is(c[lane], c[last]);
    out[lane] = repeats ? out[last] : compute(a[lane], b[lane], c[lane], firstLane + lane);
    if (!dependsOnLane) last = lane;
  }
}

function functionAction(instruction: Instruction, compute: LaneFunction): Action {
  const { op: opcode, opsel, opselHi, neg, abs } = instruction;
  const result = new Result(instruction);
  if (opcode.dst?.packed) {
    const lows = numberSources(instruction, () => ({ high: opsel, neg, abs: 0 }));
    const highs = numberSources(instruction, () => ({ high: opselHi, neg: abs, abs: 0 }));
    const held = new Float64Array(laneCount);
    return (wave) => {
      evaluate(wave, lows, compute);
      held.set(wave.numbers[3]);
      evaluate(wave, highs, compute);
      result.write(wave, true);
      wave.numbers[3].set(held);
      result.write(wave, false);
    };
  }
  const mixedHalf = { type: op.v_add_f16.dst, high: opsel, neg, abs };
  const sources = numberSources(instruction, (index) => ((opselHi >> index) & 1 ? mixedHalf : undefined));
  const highHalf = (opsel & 8) !== 0 || opcode === op.v_fma_mixhi_f16;
  const dependsOnLane = opcode === op.v_mbcnt_lo_u32_b32 || opcode === op.v_mbcnt_hi_u32_b32;
  return (wave) => {
    evaluate(wave, sources, compute, dependsOnLane);
    result.write(wave, highHalf);
  };
}

/** Computes a lane's value, and whether its bit is set in the scalar result. `bit` is its bit of the scalar input. */
type FlaggedFunction = (a: number, b: number, c: number, bit: number, bits: number) => readonly [number, boolean];

const carried = (sum: number): [number, boolean] => [sum, sum !== sum >>> 0];
const scaled: FlaggedFunction = (a, b, c, _, bits) => scaleForDivision(a, b, c, bits);
const unscaled: FlaggedFunction = (a, b, c, bit, bits) => [finishQuotient(a, b, c, bit === 1, bits), false];

const flaggedFunctions = byOpcode<FlaggedFunction>({
  v_add_co_u32: (a, b) => carried(a + b),
  v_sub_co_u32: (a, b) => carried(a - b),
  v_subrev_co_u32: (a, b) => carried(b - a),
  v_add_co_ci_u32: (a, b, _, bit) => carried(a + b + bit),
  v_sub_co_ci_u32: (a, b, _, bit) => carried(a - b - bit),
  v_subrev_co_ci_u32: (a, b, _, bit) => carried(b - a - bit),
  v_div_scale_f32: scaled,
  v_div_scale_f64: scaled,
  v_div_fmas_f32: unscaled,
  v_div_fmas_f64: unscaled,
});

function flaggedAction(instruction: Instruction, compute: FlaggedFunction): Action {
  const { op: opcode, sdst } = instruction;
  const sources = numberSources(instruction);
  const carryIn = opcode.sources[2]?.scalar ? new Source(instruction, 2) : undefined;
  const result = new Result(instruction);
  const bits = opcode.dst?.bits ?? 32;
  return (wave) => {
    const input = carryIn ? carryIn.scalar(wave) : wave.scalars[VCC + wave.half];
    let flags = 0;
    const inLane: LaneFunction = (a, b, c, lane) => {
      const [value, flag] = compute(a, b, c, (input >> (lane % laneCount)) & 1, bits);
      if (flag) flags |= 1 << (lane % laneCount);
      return value;
    };
    evaluate(wave, sources, inLane, true);
    result.write(wave, false);
    if (opcode.sdst) wave.setMask(sdst, flags);
  };
}

const wideFunctions = byOpcode<(a: bigint, b: bigint, c: bigint) => bigint>({
  v_mad_u64_u32: (a, b, c) => a * b + c,
  v_mad_i64_i32: (a, b, c) => BigInt.asIntN(32, a) * BigInt.asIntN(32, b) + BigInt.asIntN(64, c),
  v_lshlrev_b64: (a, b) => b << (a & 63n),
  v_lshrrev_b64: (a, b) => b >> (a & 63n),
  v_ashrrev_i64: (a, b) => BigInt.asIntN(64, b) >> (a & 63n),
});

function wideAction(instruction: Instruction, compute: (a: bigint, b: bigint, c: bigint) => bigint): Action {
  if (isClamped(instruction)) stop('the emulator does not model its clamp');
  const sources = three.flatMap((index) => [0, 1].map((word) => new Source(instruction, index, word)));
  const result = new Result(instruction);
  const values = new BigUint64Array(4);
  const words = new Int32Array(values.buffer);
  return (wave) => {
    const rows = sources.map((source) => source.row(wave).ints);
    const [low, high] = [result.row(wave, 0), result.row(wave, 1)];
    let carries = 0;
    for (let lane = 0; lane < laneCount; lane++) {
      for (let index = 0; index < rows.length; index++) words[index] = rows[index][lane];
      const exact = compute(values[0], values[1], values[2]);
      values[3] = exact;
      if (exact !== values[3]) carries |= 1 << lane;
      low.ints[lane] = words[6];
      high.ints[lane] = words[7];
    }
    result.commit(wave, low, 0);
    result.commit(wave, high, 1);
    if (instruction.op.sdst) wave.setMask(instruction.sdst, carries & wave.exec);
  };
}

function singleAction(instruction: Instruction): Action {
  const { op: opcode } = instruction;
  if (opcode === op.v_nop) return () => undefined;
  if (opcode.format === 'VOPC') return compareAction(instruction);
  if (opcode.sources[0]?.fourBytes) return functionAction(instruction, dotOfBytes(instruction.neg));
  const flagged = flaggedFunctions.get(opcode);
  if (flagged) return flaggedAction(instruction, flagged);
  const wide = wideFunctions.get(opcode);
  if (wide) return wideAction(instruction, wide);
  const nearest =
    kernelAction(instruction) ??
    functionAction(instruction, laneFunction(opcode) ?? stop('the emulator does not model it'));
  return heedsRounding(opcode) ? roundingAction(instruction, nearest) : nearest;
}

function roundingAction(instruction: Instruction, nearest: Action): Action {
  const byMode: (Action | undefined)[] = [nearest];
  const actionFor = (mode: number): Action => {
    const compute = directedFunction(instruction.op, mode);
    return compute ? functionAction(instruction, compute) : nearest;
  };
  return (wave) => (byMode[wave.roundMode] ??= actionFor(wave.roundMode))(wave);
}

/** Both halves of a pair read their sources before either writes. */
function pairAction(x: Instruction, y: Instruction): Action {
  const [first, second] = [singleAction(x), singleAction(y)];
  const register = x.dst - VGPR0;
  if (!footprintOf(y).reads.includes(x.dst)) {
    return (wave) => {
      first(wave);
      second(wave);
    };
  }
  return (wave) => {
    const row = wave.vgprs[register];
    const old = wave.temporaries[pairSlot];
    old.ints.set(row.ints);
    first(wave);
    wave.vgprs[register] = old;
    second(wave);
    wave.vgprs[register] = row;
  };
}

export function vectorAction(instruction: Instruction): Action {
  return instruction.dual ? pairAction(instruction, instruction.dual) : singleAction(instruction);
}
