import { repeat, type Feature, type Step, type Target } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import type { Shader } from '@tepui/nir';
import type { Launch, Rdna3Options } from './abi.js';
import { gfx1100 } from './chip.js';
import { generate } from './generate.js';
import { ignores } from './ignored.js';
import { ownIntrinsics } from './lower/intrinsics.js';
import { chooseWaveSize } from './lower/choose-wave-size.js';
import { lowerAddresses } from './lower/lower-addresses.js';
import { lowerArguments } from './lower/lower-arguments.js';
import { lowerDescriptors } from './lower/lower-descriptors.js';
import { lowerGroups } from './lower/lower-groups.js';
import { lowerNonUniform } from './lower/lower-non-uniform.js';
import { checkOptions } from './check-options.js';
import { expanded, rejectedFeatures } from './rejects.js';

/** A local array of more words than this is indexed in scratch memory, and not by selects. */
const maxSelectedWords = 64;

function stepsFor(
  level: { readonly optimize: boolean },
  {
    sampleShading = false,
    robustBufferAccess = false,
    robustBufferAccess2: robust = false,
    mediump = false,
    waveSize,
    patchControlPoints,
    primitiveId,
  }: Rdna3Options = {},
): Step[] {
  const ifOptimizing = (...steps: Step[]): Step[] => (level.optimize ? steps : []);
  const scalarize = [passes.lowerAluToScalar(), passes.lowerPhisToScalar()];
  return [
    ...passes.prepareForHardware(...ifOptimizing(passes.optPrivateShared({ maxScalars: maxSelectedWords }))),
    chooseWaveSize({ waveSize }),
    passes.lowerSubgroups(),
    passes.lowerSubgroupMasks({ size: gfx1100.waveSize }),
    passes.lowerTextureProjection(),
    passes.lowerRectangleTextures(),
    passes.lowerGatherOffsets(),
    passes.lowerTextureGradients(),
    passes.lowerPacking({ half: false }),
    ...ifOptimizing(repeat(passes.optMatrixChains(), passes.optDce())),
    // The interface is lowered before the arithmetic is split, so that one round of optimising sees all of both.
    passes.lowerIndirectDerefs({ modes: ['input'], stages: ['vertex', 'fragment'] }),
    passes.lowerIndirectDerefs({ modes: ['output'], stages: ['geometry'] }),
    passes.lowerIo({ scalarVaryings: level.optimize }),
    lowerArguments({ sampleShading, waveSize: gfx1100.waveSize }),
    ...scalarize,
    ...(mediump ? [passes.lowerMediump()] : []),
    ...ifOptimizing(passes.optAccess()),
    ...passes.optimizeAt(level, passes.optForwardMemory({ robust })),
    passes.lowerAlu({ ops: expanded }),
    passes.lowerConstantTables(),
    passes.lowerIndirectDerefs({ modes: ['local'], maxScalars: maxSelectedWords }),
    passes.lowerVarsToSsa(),
    passes.optDce(),
    passes.removeDeadVariables(),
    passes.lowerExplicitIo({ modes: ['local'] }),
    ...ifOptimizing(
      passes.optLoadComponent(),
      passes.optStrides(),
      passes.optPartialUnroll(),
      passes.optMergeNarrowMemory({ unaligned: robust || robustBufferAccess ? [] : ['ubo', 'ssbo', 'global'] }),
      // A lane's own result must be zero if it is out of bounds.
      ...(robust || robustBufferAccess ? [] : [passes.optUniformAtomics()]),
    ),
    passes.lowerFloatAtomics(),
    passes.lowerDiscards({ waves: true }),
    lowerNonUniform(),
    lowerAddresses(),
    ...ifOptimizing(passes.linkVaryings()),
    passes.linkPrimitiveId({ always: primitiveId }),
    passes.sizeGroups({ patchVertices: patchControlPoints }),
    passes.lowerPatchIo(),
    passes.lowerGroupOutput(),
    passes.lowerMergedInputs(),
    lowerGroups(),
    passes.lowerConstantDivision(),
    passes.lowerIntegerDivision(),
    passes.lowerInt64(),
    ...scalarize,
    ...passes.optimizeAt(level),
    ...ifOptimizing(
      passes.linkVaryings(),
      passes.optPackHalves(),
      ...passes.optimizeLate({ robust }),
      passes.optHoist(),
      passes.linkPackVaryings(),
    ),
  ];
}

/** As a rule only the last pass depends on the driver's options, so the others are put together once for each size. */
const optimizing: (Step[] | undefined)[] = [];

function pipeline(options: Rdna3Options, level: { readonly optimize: boolean }): Step[] {
  const { setLayouts, pushConstantBytes, locateDescriptor, sampleShading, waveSize = 0 } = options;
  const isUsual =
    level.optimize &&
    !sampleShading &&
    !options.robustBufferAccess &&
    !options.robustBufferAccess2 &&
    !options.mediump &&
    !options.patchControlPoints &&
    !options.primitiveId &&
    typeof waveSize === 'number';
  const steps = isUsual ? (optimizing[waveSize / 32] ??= stepsFor(level, options)) : stepsFor(level, options);
  return [...steps, lowerDescriptors({ setLayouts, pushConstantBytes, locateDescriptor })];
}

let rejects: Feature[] | undefined;

/** The Radeon RX 7900's instruction set: gfx1100. */
export const rdna3: Target<Shader, Rdna3Options, Launch> = {
  name: 'rdna3',
  facilities: ['clocks', 'fragment interlock', 'shared blocks', 'rounding to zero', 'denormal flushing'],
  get rejects() {
    return (rejects ??= rejectedFeatures());
  },
  passes: [chooseWaveSize, lowerAddresses, lowerArguments, lowerNonUniform, lowerGroups, lowerDescriptors],
  opcodes: [...Object.values({ ...passes.groupIntrinsics, ...ownIntrinsics }), ...passes.packedOpcodes.values()],
  checkOptions,
  ignores,
  pipeline,
  compile: generate,
};
