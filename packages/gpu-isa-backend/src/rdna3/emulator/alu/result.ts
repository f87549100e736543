/** Writes a vector instruction's result, with its modifiers, to the lanes that are enabled. */
import { has, Property, usesDpp, VGPR0, type Instruction } from '../../isa/index.js';
import { allLanes, copyLanes, laneCount, type Row, type Wave } from '../wave.js';
import { LanePattern } from './dpp.js';
import { bitsOfHalf } from './floats.js';
import { flushNumbers, flushSingles, isClamped, isSigned } from './source.js';

const resultSlot = 6;
const scales = [1, 2, 4, 0.5];

export class Result {
  private readonly vgpr: number;
  private readonly bits: number;
  private readonly float: boolean;
  private readonly clamps: boolean;
  private readonly signed: boolean;
  private readonly scale: number;
  private readonly alwaysFlushes: boolean;
  private readonly pattern: LanePattern | undefined;

  constructor(instruction: Instruction) {
    const { op, dst, omod } = instruction;
    this.vgpr = dst - VGPR0;
    this.bits = op.dst?.packed ? 16 : (op.dst?.bits ?? 0);
    this.float = op.dst?.float ?? false;
    this.clamps = isClamped(instruction);
    this.signed = isSigned(instruction);
    this.scale = scales[omod];
    this.alwaysFlushes = has(op, Property.transcendental);
    this.pattern = usesDpp(instruction) ? new LanePattern(instruction) : undefined;
  }

  lanes(wave: Wave): number {
    return this.pattern ? this.pattern.writtenLanes(wave.exec, wave.half) : wave.exec;
  }

  /** Where to compute one word of the result: the register itself, if every lane is written. Then call `commit`. */
  row(wave: Wave, word = 0): Row {
    return this.lanes(wave) === allLanes ? wave.vgprs[this.vgpr + word] : wave.temporaries[resultSlot + word];
  }

  commit(wave: Wave, row: Row, word = 0): void {
    if (this.float && this.bits === 32) {
      if (this.clamps || this.scale !== 1) this.modify(wave, row.floats, wave.denormals32);
      if (this.alwaysFlushes || !(wave.denormals32 & 2)) flushSingles(row.ints, row.ints);
    }
    const register = wave.vgprs[this.vgpr + word];
    if (row !== register) copyLanes(register.ints, row.ints, this.lanes(wave));
  }

  /** Rounds or wraps the last of `wave.numbers` to the result's type. A 16-bit result leaves the other half as it is. */
  write(wave: Wave, highHalf: boolean): void {
    const values = wave.numbers[3];
    const words = wave.numberWords[3];
    const { bits, float } = this;
    if (!float && this.clamps) this.saturate(values);
    if (float && bits !== 32) {
      this.modify(wave, values, wave.denormals16And64);
      if (!(wave.denormals16And64 & 2)) flushNumbers(values, bits);
    }
    for (let word = 0; word < bits / 32; word++) {
      const row = this.row(wave, word);
      const { ints, floats } = row;
      if (bits === 64) for (let lane = 0; lane < laneCount; lane++) ints[lane] = words[2 * lane + word];
      else if (bits === 16) this.mergeHalves(ints, wave.vgprs[this.vgpr].ints, values, highHalf ? 16 : 0);
      else if (float) for (let lane = 0; lane < laneCount; lane++) floats[lane] = values[lane];
      else for (let lane = 0; lane < laneCount; lane++) ints[lane] = values[lane];
      this.commit(wave, row, word);
    }
  }

  private mergeHalves(to: Int32Array, old: Int32Array, values: Float64Array, shift: number): void {
    for (let lane = 0; lane < laneCount; lane++) {
      const half = this.float ? bitsOfHalf(values[lane]) : values[lane] & 0xffff;
      to[lane] = (old[lane] & ~(0xffff << shift)) | (half << shift);
    }
  }

  private saturate(values: Float64Array): void {
    const low = this.signed ? -(2 ** (this.bits - 1)) : 0;
    const high = low + 2 ** this.bits - 1;
    for (let lane = 0; lane < laneCount; lane++) values[lane] = Math.min(Math.max(values[lane], low), high);
  }

  /** The hardware ignores `omod` in IEEE mode, and where denormal results are kept. */
  private modify(wave: Wave, values: Float32Array | Float64Array, denormals: number): void {
    if (this.scale !== 1 && !wave.ieeeMode && !(denormals & 2)) {
      for (let lane = 0; lane < laneCount; lane++) values[lane] = values[lane] * this.scale + 0;
    }
    if (!this.clamps) return;
    for (let lane = 0; lane < laneCount; lane++) {
      const value = values[lane];
      if (wave.dx10Clamp || !Number.isNaN(value)) values[lane] = value > 0 ? Math.min(value, 1) : 0;
    }
  }
}
