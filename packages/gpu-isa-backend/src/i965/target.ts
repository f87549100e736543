import { optionChecker, repeat, type Feature, type Step, type Target } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import type { TextureSwizzle } from '@tepui/lowering-passes';
import { earlyLowering } from '@tepui/lowering-passes/glsl';
import { features, nirIr, type Shader } from '@tepui/nir';
import type { I965Options, Launch } from './abi.js';
import { ivyBridge } from './chip.js';
import { generate } from './generate.js';
import { ignores } from './ignored.js';
import { indexedDescriptors, lowerDescriptorIndices } from './lower/lower-descriptor-indices.js';
import { lowerOperations } from './lower/lower-operations.js';
import { opcodes } from './lower/ops.js';
import { refuse } from './lower/refuse.js';
import { findBlends, lowerAlu, missingOpcodes } from './lower/rules.js';
import { splitVectors, unsplitVectors } from './lower/split-vectors.js';

/** A local array of more words than this is indexed in scratch memory, and not by selects. */
const maxSelectedWords = 64;

/** What `lower-alu` can spell out in opcodes that Gen7 has, or that `i965-lower-alu` knows. */
// prettier-ignore
const expanded = [
  'fmod', 'frem', 'fdiv', 'isign', 'uadd_carry', 'usub_borrow', 'ifind_msb', 'sdot_4x8', 'udot_4x8', 'sudot_4x8',
];

/** The subgroup, texture and packing operations that the chip lacks. */
const lowerBuiltins = () => [
  passes.lowerSubgroups(),
  passes.lowerTextureProjection(),
  passes.lowerGatherOffsets(),
  passes.lowerTextureGradients({ shadow: true }),
  // The sampler gets offsets wrong where coordinates count texels.
  passes.lowerTextureOffsets({ rectangle: true }),
  passes.lowerImplicitLod(),
  passes.lowerPacking({ half: false }),
];

function stepsFor(level: { readonly optimize: boolean }, swizzles: readonly TextureSwizzle[]): Step[] {
  const ifOptimizing = (...steps: Step[]): Step[] => (level.optimize ? steps : []);
  const optimize = passes.optimizeAt(level);
  const scalarize = splitVectors();
  return [
    ...passes.prepareForHardware(),
    ...(swizzles.length > 0 ? [passes.lowerTextureSwizzle({ textures: swizzles })] : []),
    ...lowerBuiltins(),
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

/** All that the needed passes remove, so that a pipeline that lacks one is refused, and not the source. */
function rejectedFeatures(): Feature[] {
  const needed = [
    passes.lowerToShuffles(),
    passes.lowerSmallFloats(),
    passes.lowerGlobalVarsToLocal(),
    passes.lowerOutputsToTemporaries(),
    passes.lowerComputeSystemValues(),
    passes.lowerAtomicsToSsbo(),
    ...lowerBuiltins(),
    passes.lowerIndirectDerefs({ modes: ['input'] }),
    passes.lowerIo(),
    passes.lowerDiscards(),
    lowerOperations(),
    passes.lowerExplicitIo(),
    passes.lowerExplicitIo({ modes: ['local'] }),
    passes.lowerAlu({ ops: expanded }),
  ];
  return [
    features.calls,
    features.returns,
    features.specConstants,
    features.phis,
    features.vecs,
    unsplitVectors,
    passes.nontrivialRegisters,
    features.resourceDerefs,
    indexedDescriptors,
    ...missingOpcodes,
    ...needed.flatMap(({ removes }) => removes),
  ];
}

let rejects: Feature[] | undefined;

const early = /* @__PURE__ */ earlyLowering();
/** Without and with optimisation. Only swizzles change the steps, so each list without them is put together once. */
const pipelines: (Step[] | undefined)[] = [];

/** Intel's Ivy Bridge, of the generation Gen7, named after Mesa's driver for it. */
export const i965: Target<Shader, I965Options, Launch> = {
  name: 'i965',
  stages: ['vertex', 'fragment', 'compute'],
  get rejects() {
    return (rejects ??= rejectedFeatures());
  },
  passes: [refuse, splitVectors, lowerOperations, lowerDescriptorIndices, findBlends, lowerAlu],
  opcodes,
  checkOptions: optionChecker<I965Options>({ 'simd16?': 'boolean', 'swizzles?': [passes.textureSwizzleShape] }),
  ignores,
  pipeline: ({ swizzles = [] }, level) => [
    // From any other source, `prepare-for-hardware` does the same on NIR.
    ...(level.ir && level.ir !== nirIr ? early : []),
    ...(swizzles.length > 0 ? stepsFor(level, swizzles) : (pipelines[Number(level.optimize)] ??= stepsFor(level, []))),
  ],
  compile: (shaders, options, context) => shaders.map((shader) => generate(shader, options, context)),
};
