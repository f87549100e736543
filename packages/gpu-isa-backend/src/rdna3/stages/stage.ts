/**
 * What is particular to a stage. The hardware starts a wave in one of a few ways, each a `HardwareStage`. That wave runs
 * one shader, or several that are merged, one after the other. Around each shader stand an `Entry` and an `Exit`, which
 * depend on where its inputs come from and where its outputs go. Selection itself knows no stage.
 */
import type { IntrinsicInstr, Shader } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { CommonLaunch, Launch } from '../abi.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import type { Selection } from '../select/selection.js';
import type { FloatMode } from '../ssa/pseudo.js';

/** How a shader starts, and gets its inputs. */
export interface Entry {
  /** Sets `exec` to the lanes that run the shader. */
  activate?(s: Selection): void;
  /** Whether that may be none. The wave then ends. */
  readonly mayHaveNoLanes: boolean;
  /** Builds what comes before the shader's own code. */
  begin?(s: Selection): void;
  /** Selects an intrinsic that reads an input. Returns undefined for one that it does not know. */
  read?(s: Selection, instr: IntrinsicInstr): readonly Operand[] | undefined;
}

/** How a shader sends on the outputs that it has stored. `Result` tells its stage what was sent. */
export interface Exit<Result> {
  end(s: Selection): Result;
}

/** Appends a shader to the wave's code. */
export type SelectShader = <Result>(shader: Shader, entry: Entry, exit: Exit<Result>) => Result;

/** The parts of a launch that are found alike for all stages. */
export interface LaunchBasis {
  readonly common: CommonLaunch;
  /** The fields that `PGM_RSRC1` and `PGM_RSRC2` have in every stage. */
  readonly rsrc1: FloatMode & Readonly<Record<'vgprs' | 'dx10Clamp' | 'memOrdered', number>>;
  readonly rsrc2: Readonly<Record<'scratch' | 'userSgprs', number>>;
  readonly layout: ArgumentLayout;
}

export interface HardwareStage {
  /** How many waves must be resident at once. */
  readonly waves: number;
  readonly userSgprs: UserSgprs;
  /** Selects each of its shaders in turn. Returns how to describe the launch, once the code has its registers. */
  select(selectShader: SelectShader): (basis: LaunchBasis) => Launch;
  /** Says in which registers the hardware's own arguments arrive. Returns how many VGPRs the hardware writes. */
  placeArguments(layout: ArgumentLayout): number;
}
