import { repeat, type Feature, type Step, type Target } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import { features, type Shader } from '@tepui/nir';
import type { Launch, Vc4Options } from './abi.js';
import { checkOptions } from './check-options.js';
import { generateFragment, generateVertex } from './generate.js';
import { ignores } from './ignored.js';
import { lowerAlu, missingOpcodes } from './lower/lower-alu.js';
import { booleanLogic, lowerBooleans } from './lower/lower-booleans.js';
import { blendFor, lowerColor } from './lower/lower-color.js';
import { laneControlFlow, lowerControlFlow } from './lower/lower-control-flow.js';
import { lowerIo } from './lower/lower-io.js';
import { lowerNoperspective } from './lower/lower-noperspective.js';
import { lowerTextures, textureInstructions } from './lower/lower-textures.js';
import { lowerUniforms } from './lower/lower-uniforms.js';
import { opcodes } from './lower/ops.js';
import { refuse } from './lower/refuse.js';
import { unsupported } from './unsupported.js';

/** What `lower-alu` can spell out in opcodes that the QPU has, or that `vc4-lower-alu` knows. */
// prettier-ignore
const expanded = [
  'flrp', 'fmod', 'frem', 'fpow', 'fdiv', 'ffma', 'fsat', 'fsign', 'ffract', 'fceil', 'iabs', 'isign', 'uadd_carry',
  'usub_borrow', 'ifind_msb', 'find_lsb', 'ubitfield_extract', 'ibitfield_extract', 'bitfield_insert',
];
const dotProducts = ['sdot_4x8', 'udot_4x8', 'sudot_4x8'];

/** Each component of a table's entry takes a lookup of its own, so a vector costs about as much as this many selects. */
const maxSelects = 32;

function pipeline({ borderColors, textures, color }: Vc4Options, level: { readonly optimize: boolean }): Step[] {
  const ifOptimizing = (...steps: Step[]): Step[] => (level.optimize ? steps : []);
  const optimize = passes.optimizeAt(level);
  const scalarize = [passes.lowerAluToScalar(), passes.lowerPhisToScalar()];
  return [
    ...passes.prepareForHardware(),
    passes.lowerTextureProjection(),
    passes.lowerRectangleTextures(),
    passes.lowerTextureGradients({ all: true }),
    passes.lowerImplicitLod(),
    passes.lowerPacking(),
    ...scalarize,
    ...optimize,
    passes.lowerConstantTables({ maxSelects }),
    passes.removeDeadVariables(),
    passes.lowerIndirectDerefs({ modes: ['input', 'local'] }),
    passes.lowerVarsToSsa(),
    passes.optDce(),
    passes.lowerIo({ scalarVaryings: level.optimize }),
    ...(color ? [blendFor(color)] : []),
    ...scalarize,
    ...ifOptimizing(passes.optCopyProp(), passes.optDce()),
    ...ifOptimizing(passes.linkVaryings(), ...optimize, passes.linkVaryings(), passes.optLicm()),
    ...passes.cleanUp(),
    refuse(),
    passes.lowerConstantDivision(),
    passes.lowerIntegerDivision(),
    lowerNoperspective(),
    lowerIo(),
    ...(color ? [lowerColor({ format: color.format })] : []),
    lowerUniforms(),
    lowerTextures({ borderColors, textures }),
    passes.optDce(),
    passes.convertToLcssa(),
    lowerControlFlow(),
    ...scalarize,
    repeat(passes.lowerAlu({ ops: [...expanded, ...dotProducts] })),
    ...ifOptimizing(passes.optSimplify()),
    lowerAlu(),
    lowerBooleans(),
    ...passes.cleanUp(),
  ];
}

/** All that the needed passes remove, so that a pipeline that lacks one is refused, and not the source. */
function rejectedFeatures(): Feature[] {
  const needed = [
    passes.lowerGlobalVarsToLocal(),
    passes.lowerOutputsToTemporaries(),
    passes.lowerExplicitIo(),
    passes.lowerTextureProjection(),
    passes.lowerRectangleTextures(),
    passes.lowerTextureGradients({ all: true }),
    passes.lowerImplicitLod(),
    passes.lowerPacking(),
    passes.lowerIndirectDerefs({ modes: ['input', 'local'] }),
    passes.lowerVarsToSsa(),
    passes.lowerIntegerDivision(),
    lowerNoperspective(),
    lowerIo(),
    lowerUniforms(),
    passes.lowerAlu({ ops: expanded }),
  ];
  return [
    features.calls,
    features.specConstants,
    features.vectorAlu,
    features.vectorPhis,
    laneControlFlow,
    booleanLogic,
    textureInstructions,
    ...missingOpcodes,
    ...needed.flatMap(({ removes }) => removes),
    ...passes.lowerAlu({ ops: dotProducts }).removes.map(passes.whereUsed),
  ];
}

let rejects: Feature[] | undefined;

/** The QPU of Broadcom's VideoCore IV, in the Raspberry Pi 0 to 3. */
export const vc4: Target<Shader, Vc4Options, Launch> = {
  name: 'vc4',
  get rejects() {
    return (rejects ??= rejectedFeatures());
  },
  passes: [
    refuse,
    lowerNoperspective,
    lowerIo,
    lowerColor,
    lowerUniforms,
    lowerTextures,
    lowerControlFlow,
    lowerAlu,
    lowerBooleans,
  ],
  opcodes: [...opcodes, ...Object.values(passes.blendIntrinsics)],
  checkOptions,
  ignores,
  pipeline,
  compile(shaders, options, context) {
    // The fragment shader goes first: varyings are written in the order in which it reads them.
    const last = shaders.find(({ stage }) => stage === 'fragment');
    const fragment = last && generateFragment(last, options, context);
    return shaders.map((shader) => {
      if (fragment && shader === last) return fragment;
      if (shader.stage !== 'vertex') throw unsupported(`has no ${shader.stage} stage`, shader);
      return generateVertex(shader, fragment?.launch.varyings, options, context);
    });
  },
};
