/** Machine code, decoded once, and the loop that runs it. */
import { CompileError } from '@tepui/core';
import {
  computeRsrc1,
  decode,
  DecodeError,
  has,
  illegalOperand,
  printInstruction,
  printRegister,
  Property,
  readField,
  vgpr,
  vgprGranule,
  type DecodedCode,
  type Instruction,
  type WaveSize,
} from '../isa/index.js';
import { crossLaneActions, wholeWaveActions } from './alu/cross-lane.js';
import { scalarAction } from './alu/scalar.js';
import { vectorAction } from './alu/vector.js';
import { illegalClause } from './checks/clauses.js';
import { footprintOf } from './checks/footprint.js';
import type { Issued } from './checks/hazards.js';
import { queueOf } from './checks/scoreboard.js';
import { clockAction } from './clock.js';
import { controlAction, exportAction, parameterLoadAction, waitExp } from './control.js';
import { EmulationError, hex, stop } from './error.js';
import { scalarLoadAction, untypedAction } from './memory/access.js';
import { globalShareActions } from './memory/global-share.js';
import { imageAction } from './memory/image.js';
import { typedBufferAction } from './memory/typed-buffer.js';
import type { Action, Wave } from './wave.js';

interface Step extends Issued {
  /** Made when it first runs. */
  action: Action | undefined;
  /** An interpolation waits for exports and parameter loads before it reads. */
  readonly waitsFirst: boolean;
}

const defaultStepLimit = 3_000_000;

function actionOf(instruction: Instruction, nextOffset: number, waveSize: WaveSize): Action {
  const { unit } = instruction.op;
  const special =
    controlAction(instruction) ??
    (wholeWaveActions.get(instruction.op) ?? globalShareActions.get(instruction.op))?.(instruction);
  if (special) return special;
  if (unit === 'salu')
    return has(instruction.op, Property.load) ? clockAction(instruction) : scalarAction(instruction, nextOffset);
  if (unit === 'smem') return scalarLoadAction(instruction);
  const action = crossLaneActions.get(instruction.op)?.(instruction) ?? laneAction(instruction);
  return waveSize === 32 ? action : (wave) => wave.inEachHalf(action);
}

function laneAction(instruction: Instruction): Action {
  const { unit, format } = instruction.op;
  if (unit === 'valu') return vectorAction(instruction);
  if (unit === 'export') return exportAction(instruction);
  if (unit === 'ldsdir') return parameterLoadAction(instruction);
  if (format === 'MIMG') return imageAction(instruction);
  return has(instruction.op, Property.formatted) ? typedBufferAction(instruction) : untypedAction(instruction);
}

function decodeBytes(code: Uint8Array, waveSize: WaveSize): DecodedCode {
  if (code.length % 4 !== 0) stop(`the code has ${code.length} bytes, which is no whole number of words`);
  try {
    return decode(new Uint32Array(Uint8Array.from(code).buffer), waveSize);
  } catch (error) {
    throw error instanceof DecodeError ? new EmulationError(error.message) : error;
  }
}

/** Machine code, decoded once and ready to run. */
export class Program {
  /** @internal */
  readonly vgprCount: number;
  private readonly steps: Step[];
  private readonly offsets: readonly number[];
  private readonly mode: Pick<Wave, 'roundMode' | 'denormals32' | 'denormals16And64' | 'ieeeMode' | 'dx10Clamp'>;

  /** Refuses code with an illegal operand anywhere. `rsrc1` is the value of the stage's `PGM_RSRC1` register. */
  constructor(
    readonly code: Uint8Array,
    readonly rsrc1: number,
    readonly waveSize: WaveSize = 32,
  ) {
    const field = (name: keyof typeof computeRsrc1): number => readField([rsrc1], computeRsrc1[name]);
    this.vgprCount = (field('vgprs') + 1) * vgprGranule(waveSize);
    this.mode = {
      roundMode: field('roundMode'),
      denormals32: field('denormals32'),
      denormals16And64: field('denormals16And64'),
      ieeeMode: field('ieeeMode') === 1,
      dx10Clamp: field('dx10Clamp') === 1,
    };
    const { instructions, offsets } = decodeBytes(code, waveSize);
    this.offsets = offsets;
    this.steps = instructions.map((instruction) => {
      const { reads, writes } = footprintOf(instruction);
      const sampled = has(instruction.op, Property.sampler);
      const waitsFirst = instruction.op.format === 'VINTERP';
      const isAtomic = has(instruction.op, Property.atomic);
      return {
        instruction,
        reads,
        writes,
        queue: queueOf(instruction),
        sampled,
        isAtomic,
        waitsFirst,
        action: undefined,
      };
    });
    this.steps.forEach((step, index) => {
      const problem =
        illegalOperand(step.instruction) ?? illegalClause(instructions, index) ?? this.beyondAllocation(step);
      if (problem) throw this.errorAt(index, problem);
    });
  }

  /** @internal Readies a wave to run this program from its start. */
  start(wave: Wave): void {
    wave.reset();
    Object.assign(wave, this.mode);
  }

  /** @internal Runs a wave until it ends, reaches a barrier, or has run `quantum` more instructions. */
  run(wave: Wave, quantum = Infinity, wavesInGroup = 1): void {
    const { steps } = this;
    const { scoreboard, hazards, wave64Hazards, meter } = wave;
    const limit = wave.surroundings.machine.stepLimit ?? Math.floor(defaultStepLimit / wavesInGroup);
    const pause = wave.steps + quantum;
    let index = wave.next;
    try {
      while (wave.status === 'running' && wave.steps < pause) {
        if (wave.next >= steps.length) stop('the wave ran past the end of its code');
        index = wave.next++;
        if (++wave.steps > limit)
          throw CompileError.of('limit', `the wave is still running after ${limit} instructions: is a loop endless?`);
        const step = steps[index];
        if (step.waitsFirst) waitExp(wave, step.instruction.wait);
        scoreboard.issue(step);
        hazards.issue(step);
        wave64Hazards?.issue(step);
        (step.action ??= actionOf(step.instruction, 4 * this.offsets[index + 1], this.waveSize))(wave);
        meter?.count(step);
      }
    } catch (error) {
      throw error instanceof EmulationError && index < steps.length ? this.errorAt(index, error.message) : error;
    }
  }

  private beyondAllocation({ reads, writes }: Step): string | undefined {
    const highest = Math.max(...reads, ...writes);
    if (highest < vgpr(this.vgprCount)) return undefined;
    return `${printRegister(highest)} is beyond the ${this.vgprCount} VGPRs that PGM_RSRC1 allocates`;
  }

  private errorAt(index: number, message: string): EmulationError {
    const text = printInstruction(this.steps[index].instruction);
    return new EmulationError(`at ${hex(4 * this.offsets[index])}, \`${text}\`: ${message}`);
  }
}
