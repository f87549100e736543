import type { Target } from '@tepui/core';
import type { I965Options } from '@tepui/gpu-isa-backend/i965';
import type { Rdna3Options } from '@tepui/gpu-isa-backend/rdna3';
import type { Vc4Options } from '@tepui/gpu-isa-backend/vc4';
import type { Shader } from '@tepui/nir';
import type { SpirvTargetOptions } from '@tepui/spirv-backend';
import type { CompileOptions } from './options.js';

/** The `targetOptions` of each target, by its name. A plug-in can add its own by declaration merging. */
export interface TargetOptionsByName {
  readonly rdna3: Rdna3Options;
  readonly vc4: Vc4Options;
  readonly i965: I965Options;
  readonly spirv: SpirvTargetOptions;
}

/** `CompileOptions`, with `targetOptions` typed by `target` where that is known. */
export interface CompileOptionsFor<Chosen extends CompileOptions['target']> extends CompileOptions {
  readonly target?: Chosen;
  readonly targetOptions?: OptionsOf<NoInfer<Chosen>> & object;
}

/** The options of a target, or of the one with that name. */
export type OptionsOf<Chosen> = Chosen extends keyof TargetOptionsByName
  ? TargetOptionsByName[Chosen]
  : Chosen extends Target<Shader, infer Options>
    ? Partial<Options>
    : object;
