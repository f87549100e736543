import type { Catalogue, Target } from '@tepui/core';
import { parsePipeline } from '@tepui/core/unstable';
import { i965 } from '@tepui/gpu-isa-backend/i965';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import { vc4 } from '@tepui/gpu-isa-backend/vc4';
import { catalogue } from '@tepui/lowering-passes/unstable';
import type { Shader } from '@tepui/nir';
import { spirvTarget } from '@tepui/spirv-backend';
import { catalogueOf, compileWith, type Toolkit } from './driver.js';
import { glslWithPasses } from './languages/glsl-with-passes.js';
import { nirLanguage } from './languages/nir.js';
import { spirvLanguage } from './languages/spirv.js';
import { nirTarget } from './nir-target.js';
import type { CompiledProgram, CompileOptions, Plugin } from './options.js';
import type { CompileOptionsFor } from './target-options.js';
import { throughSpirv } from './through-spirv.js';

export const everything: Toolkit = {
  languages: { glsl: glslWithPasses, spirv: spirvLanguage, nir: nirLanguage },
  targets: [rdna3, vc4, i965, nirTarget, spirvTarget],
  catalogue,
  parsePipeline,
  throughSpirv,
};

/** With the target itself in place of its name, each shader's `launch` has that target's type. */
export function compile<Options extends object, Launch>(
  options: Omit<CompileOptions, 'targetOptions'> & {
    readonly target: Target<Shader, Options, Launch>;
    readonly targetOptions?: Partial<NoInfer<Options>>;
    readonly stopAt?: undefined;
  },
): CompiledProgram<Launch>;
/** Compiles and links `sources` for a target. Throws a `CompileError` for any fault in them, or in the pipeline. */
export function compile<Chosen extends CompileOptions['target'] = 'rdna3'>(
  options: CompileOptionsFor<Chosen>,
): CompiledProgram;
export function compile(options: CompileOptions): CompiledProgram {
  return compileWith(everything, options);
}

/** The passes and presets that come with Tepui, and with the plug-ins. */
export function passCatalogue(plugins?: readonly Plugin[]): Catalogue {
  return catalogueOf(everything, plugins);
}
