/** Instructions that move words between lanes or registers. */
import { byOpcode, EXEC, M0, VGPR0, type Instruction } from '../../isa/index.js';
import { stop } from '../error.js';
import { copyLanes, laneCount, type Action, type Row, type Wave } from '../wave.js';
import { trailingZeros } from './bits.js';
import { Source } from './source.js';

const sourcesOf = (instruction: Instruction): Source[] => [0, 1, 2].map((index) => new Source(instruction, index));
const spare = (wave: Wave): Int32Array => wave.temporaries[6].ints;

function permlane(instruction: Instruction, otherRow: number): Action {
  const [data, low, high] = sourcesOf(instruction);
  const { dst, opsel } = instruction;
  const [fetchesInactive, readsZero] = [opsel & 1, opsel & 2];
  return (wave) => {
    const from = data.row(wave).ints;
    const to = spare(wave);
    let lanes = wave.exec;
    for (let lane = 0; lane < laneCount; lane++) {
      const origin = ((lane & 16) ^ otherRow) | (((lane & 8 ? high : low).scalar(wave) >> (4 * (lane & 7))) & 15);
      const valid = fetchesInactive || (wave.exec >> origin) & 1;
      to[lane] = valid ? from[origin] : 0;
      if (!valid && !readsZero) lanes &= ~(1 << lane);
    }
    copyLanes(wave.vgprs[dst - VGPR0].ints, to, lanes);
  };
}

function relative(wave: Wave, code: number): Row {
  const index = code - VGPR0 + (wave.scalars[M0] >>> 0);
  return index < wave.vgprs.length ? wave.vgprs[index] : stop(`v${index} is beyond the wave's allocation`);
}

/** An inactive lane reads as zero. */
function ldsGather(instruction: Instruction, data: number, origin: (wave: Wave, lane: number) => number): Action {
  return (wave) => {
    const from = wave.vgprs[data - VGPR0].ints;
    const to = spare(wave);
    for (let lane = 0; lane < laneCount; lane++) {
      const source = origin(wave, lane) & (laneCount - 1);
      to[lane] = (wave.exec >> source) & 1 ? from[source] : 0;
    }
    copyLanes(wave.vgprs[instruction.dst - VGPR0].ints, to, wave.exec);
  };
}

function swizzledLane(pattern: number, lane: number): number {
  if (pattern >= 0xc000) stop('the emulator does not model rotating and FFT swizzles');
  if (pattern & 0x8000) return (lane & ~3) | ((pattern >> (2 * (lane & 3))) & 3);
  return ((lane & pattern) | (pattern >> 5)) ^ (pattern >> 10);
}

const addressedLane = ({ src0, offset }: Instruction, wave: Wave, lane: number): number =>
  ((wave.vgprs[src0 - VGPR0].ints[lane] + offset) >> 2) & (laneCount - 1);

const wordAt = (wave: Wave, code: number, lane: number): number => wave.halves[lane >> 5][code - VGPR0].ints[lane & 31];

function firstActiveLane({ scalars, halves }: Wave): number {
  const half = halves.findIndex((_, index) => scalars[EXEC + index] !== 0);
  return half < 0 ? 0 : laneCount * half + trailingZeros(scalars[EXEC + half]);
}

/** Those that reach from one half of a wave to the other, and so run once. */
export const wholeWaveActions = byOpcode<(instruction: Instruction) => Action>({
  v_readfirstlane_b32:
    ({ dst, src0 }) =>
    (wave) =>
      wave.setScalar(dst, wordAt(wave, src0, firstActiveLane(wave))),
  v_readlane_b32: (instruction) => {
    const [, lane] = sourcesOf(instruction);
    return (wave) =>
      wave.setScalar(instruction.dst, wordAt(wave, instruction.src0, lane.scalar(wave) & (wave.size - 1)));
  },
  v_writelane_b32: (instruction) => {
    const [data, lane] = sourcesOf(instruction);
    return (wave) => wave.setLane(instruction.dst - VGPR0, lane.scalar(wave) & (wave.size - 1), data.scalar(wave));
  },
  // In wave32 it does nothing.
  v_permlane64_b32:
    ({ dst, src0 }) =>
    (wave) => {
      if (wave.size < 64) return;
      const rows = wave.halves.map((vgprs) => vgprs[src0 - VGPR0].ints.slice());
      wave.inEachHalf(() => copyLanes(wave.vgprs[dst - VGPR0].ints, rows[1 - wave.half], wave.exec));
    },
});

/** Those that stay within 32 lanes. */
export const crossLaneActions = byOpcode<(instruction: Instruction) => Action>({
  v_permlane16_b32: (instruction) => permlane(instruction, 0),
  v_permlanex16_b32: (instruction) => permlane(instruction, 16),
  v_swap_b32:
    ({ dst, src0 }) =>
    (wave) => {
      const [a, b] = [wave.vgprs[dst - VGPR0].ints, wave.vgprs[src0 - VGPR0].ints];
      spare(wave).set(a);
      copyLanes(a, b, wave.exec);
      copyLanes(b, spare(wave), wave.exec);
    },
  v_movrels_b32:
    ({ dst, src0 }) =>
    (wave) =>
      copyLanes(wave.vgprs[dst - VGPR0].ints, relative(wave, src0).ints, wave.exec),
  v_movreld_b32: (instruction) => {
    const [data] = sourcesOf(instruction);
    return (wave) => copyLanes(relative(wave, instruction.dst).ints, data.row(wave).ints, wave.exec);
  },
  ds_swizzle_b32: (instruction) =>
    ldsGather(instruction, instruction.src0, (_, lane) => swizzledLane(instruction.offset, lane)),
  ds_bpermute_b32: (instruction) =>
    ldsGather(instruction, instruction.src1, (wave, lane) => addressedLane(instruction, wave, lane)),
  ds_permute_b32: (instruction) => (wave) => {
    const from = wave.vgprs[instruction.src1 - VGPR0].ints;
    const to = spare(wave).fill(0);
    for (let lane = 0; lane < laneCount; lane++) {
      if ((wave.exec >> lane) & 1) to[addressedLane(instruction, wave, lane)] = from[lane];
    }
    copyLanes(wave.vgprs[instruction.dst - VGPR0].ints, to, wave.exec);
  },
});
