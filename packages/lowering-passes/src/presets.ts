/** Lists of steps that a target's pipeline is put together from. Which passes each holds may change between releases. */
import { repeat, type Step } from '@tepui/core';
import * as passes from './passes.js';

/** Shared by the presets: a pipeline skips a settled pass on an unchanged shader only if it is the same object. */
const sweepUp = /* @__PURE__ */ passes.optSimplify({ rules: false });

/** From what a front end makes to one function, with no returns, copies or initializers, and its locals in SSA form. */
export function prepare(): Step[] {
  return [passes.lowerToShuffles(), passes.lowerSmallFloats(), ...prepareForSpirv(), passes.lowerSharedInitializers()];
}

/** `prepare`, but moves between lanes, small floats and the zeros of shared memory stay what they are. */
export function prepareForSpirv(): Step[] {
  return [...toOneFunction(), ...toSsa(), passes.optCopyProp(), ...withoutDeadCode()];
}

const toOneFunction = (...beforeInlining: Step[]): Step[] => [
  passes.lowerVariableInitializers({ shared: false }),
  passes.lowerReturns(),
  ...beforeInlining,
  passes.inlineFunctions(),
  passes.lowerGlobalVarsToLocal(),
];
const toSsa = (): Step[] => [passes.lowerVarCopies(), passes.lowerVarsToSsa()];
const withoutDeadCode = (): Step[] => [passes.optDce(), passes.removeDeadVariables()];

/**
 * From derefs of memory, resources, counters and system values to intrinsics. Inputs, outputs and locals keep theirs.
 * `extra` steps run once the system values are lowered, while memory is still variables.
 */
export function lowerAccess(...extra: Step[]): Step[] {
  return [
    passes.lowerSystemValues(),
    passes.lowerComputeSystemValues(),
    ...extra,
    passes.lowerAtomicCounters(),
    passes.lowerAtomicsToSsbo(),
    passes.lowerExplicitIo(),
    passes.lowerResources(),
  ];
}

/**
 * How a pipeline to machine code starts: specialized, prepared, each output written once at the end, access lowered.
 * `extra` steps are for `lowerAccess`.
 */
export function prepareForHardware(...extra: Step[]): Step[] {
  return [
    passes.specialize(),
    passes.lowerToShuffles(),
    passes.lowerSmallFloats(),
    ...toOneFunction(passes.optCallees()),
    passes.lowerOutputsToTemporaries(),
    ...toSsa(),
    ...withoutDeadCode(),
    passes.lowerSharedInitializers(),
    ...lowerAccess(...extra),
  ];
}

const simplify = (extra: readonly Step[]): Step =>
  repeat(
    passes.lowerVarsToSsa(),
    passes.optRemovePhis(),
    passes.optSimplify(),
    ...extra,
    passes.optDeadCf(),
    passes.optIf(),
    passes.optPeepholeSelect(),
    passes.optLoopJumps(),
  );

/** Every general optimisation, to a fixed point. `extra` steps join the loop. */
export function optimize(...extra: Step[]): Step[] {
  // The unroller judges a loop by its cost, so it sees only simplified code.
  return [repeat(simplify(extra), passes.optLoopUnroll(), passes.optMatrixChains(), passes.removeDeadVariables())];
}

/** `optimize` without what makes code larger, for output that a driver will optimise for its own hardware. */
export function optimizeForSize(): Step[] {
  return [repeat(simplify([]), passes.removeDeadVariables())];
}

/** `optimize`, at the level that a target's pipeline is asked for. With optimisation off, one round of sweeping up. */
export function optimizeAt(level: { readonly optimize: boolean }, ...extra: Step[]): Step[] {
  return level.optimize ? optimize(...extra) : [passes.lowerVarsToSsa(), ...cleanUp()];
}

/**
 * For scalar code with lowered memory access, after the last `optimize`: what that would undo, and code motion.
 * `robust` is that of `opt-vectorize-memory`.
 */
export function optimizeLate({ robust = false }: { readonly robust?: boolean } = {}): Step[] {
  return [
    passes.optVectorizeMemory({ robust }),
    passes.optReassociate(),
    passes.optLicm(),
    ...cleanUp(),
    passes.optSink(),
  ];
}

/** Out of SSA, for hardware with vector registers and write masks. It ends a pipeline. */
export function toRegisters(): Step[] {
  return [
    passes.lowerLocalsToRegs(),
    passes.optDce(),
    passes.convertFromSsa(),
    passes.lowerVecToMovs(),
    passes.optDce(),
    passes.trivializeRegisters(),
  ];
}

/** One cheap round that sweeps up after lowering. */
export function cleanUp(): Step[] {
  return [sweepUp];
}
