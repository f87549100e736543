/** The smallest way from GLSL to SPIR-V, for a web page: a bundle of it holds no other front end, target or pass. */
import { checkOptions, misfit, type Step } from '@tepui/core';
import { spirvTarget, type SpirvTargetOptions } from '@tepui/spirv-backend';
import { compileWith, type Toolkit } from './driver.js';
import { glslLanguage } from './languages/glsl.js';
import type { CompiledProgram, CompileOptions } from './options.js';

/** Those of `compile()`, but for the target and pipeline text. */
export interface GlslToSpirvOptions extends Omit<CompileOptions, 'target' | 'targetOptions' | 'passes'> {
  readonly targetOptions?: SpirvTargetOptions;
  /** In place of the target's own pipeline. */
  readonly passes?: readonly Step[];
}

/** Gives what `compile()` does for GLSL sources and the target `spirv`, and throws what it throws. */
export function glslToSpirv(options: GlslToSpirvOptions): CompiledProgram {
  checkOptions(options, 'object');
  if ('target' in options && (options.target ?? 'spirv') !== 'spirv')
    throw misfit('target', 'left out', "'compile()' has other targets");
  const toolkit: Toolkit = {
    languages: { glsl: glslLanguage },
    targets: [],
    catalogue: { passes: [], presets: new Map() },
  };
  return compileWith(toolkit, { ...options, target: spirvTarget });
}
