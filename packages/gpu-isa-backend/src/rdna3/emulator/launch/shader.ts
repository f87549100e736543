/** What launching a wave of any stage takes. */
import { computeRsrc2, pixelRsrc2, readField } from '../../isa/index.js';
import { stop } from '../error.js';
import type { Program } from '../program.js';
import { poison, Wave, type Machine, type Stage, type Workgroup } from '../wave.js';

/** What a driver writes to a stage's registers. */
export interface ShaderState {
  readonly program: Program;
  /** Where the program's code is mapped, if it reads its own address. */
  readonly codeAddress?: number;
  readonly rsrc2: number;
  /** The `USER_DATA` registers. `rsrc2` says how many of them reach SGPRs. Those not given hold anything. */
  readonly userData: readonly number[];
  readonly scratchBytesPerLane?: number;
}

export function createWave(machine: Machine, shader: ShaderState, links: { workgroup?: Workgroup; stage?: Stage }) {
  const { program, codeAddress = 0, rsrc2, scratchBytesPerLane = 0 } = shader;
  const enabledScratch = readField([rsrc2], computeRsrc2.scratch) * scratchBytesPerLane;
  const { workgroup, stage } = links;
  return new Wave(
    { machine, codeAddress, scratchBytesPerLane: enabledScratch, workgroup, stage },
    program.vgprCount,
    program.waveSize,
  );
}

/** The values that the user SGPRs start with. */
export function userSgprs({ rsrc2, userData }: ShaderState, isGraphics: boolean): Int32Array {
  const high = isGraphics ? readField([rsrc2], pixelRsrc2.userSgprsHigh) : 0;
  const count = readField([rsrc2], computeRsrc2.userSgprs) + 32 * high;
  const limit = isGraphics ? 32 : 16;
  if (count > limit) stop(`PGM_RSRC2 asks for ${count} user SGPRs, but this stage has ${limit}`);
  return Int32Array.from({ length: count }, (_, index) => userData.at(index) ?? poison);
}

/** Runs a wave that is alone in its group, so passes barriers at once. */
export function runAlone(program: Program, wave: Wave): void {
  while (wave.status !== 'ended') {
    wave.status = 'running';
    program.run(wave);
  }
}
