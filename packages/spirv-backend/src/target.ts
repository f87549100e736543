import { basicStages, stages, type SourceLocation, type Target } from '@tepui/core';
import {
  lowerDiscards,
  lowerRectangleTextures,
  lowerSystemValues,
  needs,
  optimizeForSize,
  prepareForSpirv,
} from '@tepui/lowering-passes/unstable';
import { features, type Shader } from '@tepui/nir';
import { disassemble, readModule, writeModule, type Instruction } from '@tepui/spirv';
import { checkOptions } from './check-options.js';
import { emitModule } from './emit.js';
import { chooseVersion, type SpirvEnv, type SpirvVersion } from './environment.js';
import { lowerBitScans, resizedBitScans } from './lower-bit-scans.js';
import { lowerDepthSwizzles, type DepthSwizzle } from './lower-depth-swizzles.js';
import { crowdedVaryings, packVaryings } from './pack-varyings.js';
import { passthroughControl, type Patch } from './passthrough-control.js';
import { restoreInitializers } from './restore-initializers.js';

/** The `targetOptions` of the `spirv` target. */
export interface SpirvTargetOptions {
  /** The Vulkan version that must take the module. By default 1.1, or any that takes `spirvVersion`. */
  readonly env?: SpirvEnv;
  /** By default the latest that `env` takes without an extension. With no `env`, mesh shading and ray stages get 1.4. */
  readonly spirvVersion?: SpirvVersion;
  /** Adds the source text, and the line of each instruction. */
  readonly debugInfo?: boolean;
  /** Given this, a program that has an evaluation shader but no control shader gets one. */
  readonly patch?: Patch;
  /** OpenGL's depth texture modes, for the descriptors whose mode is not luminance. */
  readonly depthSwizzles?: readonly DepthSwizzle[];
}

/** How a driver starts a module. Where its resources are is in the program's reflection. */
export interface SpirvLaunch {
  readonly entryPoint: string;
  /** What the source's options required of its subgroups. A module cannot say it, so the pipeline's stage must. */
  readonly subgroupSize?: number;
  readonly fullSubgroups?: boolean;
}

const rectangles = lowerRectangleTextures();

function withControlShader(shaders: readonly Shader[], patch: Patch | undefined): readonly Shader[] {
  if (!patch || shaders.some(({ stage }) => stage === 'tess-control')) return shaders;
  return shaders.flatMap((shader) =>
    shader.stage === 'tess-eval' ? [passthroughControl(shader, patch), shader] : [shader],
  );
}

const needsSpirv14 = ({ stage, variables }: Shader): boolean =>
  !basicStages.includes(stage) || variables.some(({ perPrimitive }) => perPrimitive);

const launchOf = ({ entry, info: { subgroupSize, fullSubgroups } }: Shader): SpirvLaunch => ({
  entryPoint: entry.name,
  ...(subgroupSize && { subgroupSize }),
  ...(fullSubgroups && { fullSubgroups }),
});

const disassembleBinary = (code: Uint8Array) => disassemble(readModule(code));

/** SPIR-V for Vulkan. Memory stays behind derefs, which are access chains, and vectors stay whole. */
export const spirvTarget: Target<Shader, SpirvTargetOptions, SpirvLaunch> = {
  name: 'spirv',
  facilities: 'all',
  stages,
  rejects: [
    features.calls,
    features.copies,
    features.derefs['system-value'],
    resizedBitScans,
    ...rectangles.removes,
    crowdedVaryings,
    needs.derivativesAfterDiscard,
  ],
  passes: [lowerBitScans, lowerDepthSwizzles, packVaryings, restoreInitializers],
  checkOptions,
  ignores: ({ variables }) =>
    variables.some(({ xfbOffset, blockDimensions }) => xfbOffset !== undefined && blockDimensions > 0)
      ? ['transform feedback from an array of blocks']
      : [],
  pipeline: ({ depthSwizzles }, level) => [
    ...prepareForSpirv(),
    lowerSystemValues(),
    rectangles,
    ...(depthSwizzles ? [lowerDepthSwizzles({ swizzles: depthSwizzles })] : []),
    packVaryings(),
    // Demotion would need a device feature that the source did not ask for.
    lowerDiscards({ demote: false }),
    ...(level.optimize ? optimizeForSize() : []),
    lowerBitScans(),
    restoreInitializers(),
  ],
  compile: (shaders, { patch, env, spirvVersion, debugInfo }, { phase, optimize: findsIdioms, locations }) =>
    withControlShader(shaders, patch).map((shader) => {
      const { stage } = shader;
      const version = chooseVersion(env, spirvVersion ?? (!env && needsSpirv14(shader) ? '1.4' : undefined));
      const origins = locations ? new Map<Instruction, SourceLocation>() : undefined;
      const options = { version, findsIdioms, debugInfo, origins };
      const module = phase('spirv-emit', () => emitModule(shader, options), { stage, print: disassemble });
      const code = phase('spirv-encode', () => writeModule(module), { stage, print: disassembleBinary });
      return {
        stage,
        code,
        statistics: { instructions: module.instructions.length, codeSize: code.length },
        launch: launchOf(shader),
        assembly: () => disassemble(module),
        ...(origins && { locations: module.instructions.map((each) => [origins.get(each) ?? []].flat()) }),
      };
    }),
};
