import { optionChecker, repeat, type Step, type Target } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import { earlyLowering } from '@tepui/lowering-passes/glsl';
import { alu, features, nirIr, type AluInstr, type Shader } from '@tepui/nir';
import type { I965Options, Launch } from './abi.js';
import { ivyBridge } from './chip.js';
import { generate } from './generate.js';
import { ignores } from './ignored.js';
import { indexedDescriptors, lowerDescriptorIndices } from './lower/lower-descriptor-indices.js';
import { lowerOperations } from './lower/lower-operations.js';
import { opcodes } from './lower/ops.js';
import { refuse } from './lower/refuse.js';
import { findBlends, lowerAlu, missingOpcodes } from './lower/rules.js';

/** A local array of more words than this is indexed in scratch memory, and not by selects. */
const maxSelectedWords = 64;

// prettier-ignore
const expanded = [
  'fmod', 'frem', 'fdiv', 'isign', 'uadd_carry', 'usub_borrow', 'ifind_msb', 'sdot_4x8', 'udot_4x8', 'sudot_4x8',
];

/** A vertex shader keeps its vectors. Of the opcodes that reduce one to a scalar, it has only the dot products. */
const isSplit = ({ op, block }: AluInstr): boolean =>
  block.fn.shader.stage !== 'vertex' || (op.reduction !== undefined && op.reduction.merge !== alu.fadd);

function stepsFor(level: { readonly optimize: boolean }): Step[] {
  const ifOptimizing = (...steps: Step[]): Step[] => (level.optimize ? steps : []);
  const optimize = passes.optimizeAt(level);
  const scalarize = passes.lowerAluToScalar({ filter: isSplit });
  return [
    ...passes.prepareForHardware(),
    passes.lowerSubgroups(),
    passes.lowerTextureProjection(),
    passes.lowerGatherOffsets(),
    passes.lowerTextureGradients({ shadow: true }),
    passes.lowerTextureOffsets(),
    passes.lowerImplicitLod(),
    passes.lowerPacking({ half: false }),
    ...ifOptimizing(repeat(passes.optMatrixChains(), passes.optDce())),
    scalarize,
    ...optimize,
    passes.lowerIndirectDerefs({ modes: ['input', 'output'] }),
    passes.lowerConstantTables(),
    passes.removeDeadVariables(),
    passes.lowerIndirectDerefs({ modes: ['local'], maxScalars: maxSelectedWords }),
    passes.lowerVarsToSsa(),
    passes.lowerIo({ scalarVaryings: level.optimize }),
    passes.lowerDiscards(),
    lowerOperations(),
    ...passes.cleanUp(),
    refuse(),
    lowerDescriptorIndices(),
    passes.lowerVarsToSsa(),
    passes.optDce(),
    passes.lowerExplicitIo({ modes: ['local'] }),
    repeat(passes.lowerAlu({ ops: expanded })),
    scalarize,
    ...ifOptimizing(passes.optCopyProp(), passes.optDce(), passes.linkVaryings(), ...optimize, passes.linkVaryings()),
    ...ifOptimizing(
      passes.linkPackVaryings({ above: ivyBridge.reorderedInputs }),
      passes.optLicm(),
      findBlends(),
      ...passes.cleanUp(),
      passes.optAlgebraicLate(),
    ),
    lowerAlu(),
    passes.optSimplify({ rules: false }),
    ...passes.toRegisters(),
  ];
}

/** No step depends on the options, so each list is put together once. */
const early = /* @__PURE__ */ earlyLowering();
const pipelines: (Step[] | undefined)[] = [];

/** Intel's Ivy Bridge, of the generation Gen7, named after Mesa's driver for it. */
export const i965: Target<Shader, I965Options, Launch> = {
  name: 'i965',
  stages: ['vertex', 'fragment', 'compute'],
  rejects: [
    features.calls,
    features.returns,
    features.specConstants,
    features.phis,
    features.resourceDerefs,
    indexedDescriptors,
    ...missingOpcodes,
  ],
  passes: [refuse, lowerOperations, lowerDescriptorIndices, findBlends, lowerAlu],
  opcodes,
  checkOptions: optionChecker<I965Options>({ 'simd16?': 'boolean' }),
  ignores,
  pipeline: (_, level) => [
    // From any other source, `prepare-for-hardware` does the same on NIR.
    ...(level.ir && level.ir !== nirIr ? early : []),
    ...(pipelines[Number(level.optimize)] ??= stepsFor(level)),
  ],
  compile: (shaders, options, context) => shaders.map((shader) => generate(shader, options, context)),
};
