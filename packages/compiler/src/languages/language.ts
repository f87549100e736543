import type { AnyShader, Diagnostic, FrontEnd, PassDefinition, Stage, Step, Target } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { ReadOptions, Source } from '../options.js';

/** A source language, as the driver sees it. */
export interface Language {
  /** The passes and presets over its own IR, if it has one. */
  readonly passes?: readonly PassDefinition[];
  readonly presets?: ReadonlyMap<string, () => readonly Step[]>;
  /** Takes all of a program's sources in this language. Throws a `CompileError`. */
  read(sources: readonly Source[], options: ReadOptions, target?: Target<Shader>): Reading;
}

export interface Reading {
  readonly frontEnd: FrontEnd;
  /** In `frontEnd.ir`. */
  readonly shaders: readonly AnyShader[];
  readonly warnings: readonly Diagnostic[];
  /** The pipeline that the source itself records, as text. */
  readonly pipeline?: string;
  /** Those of the sources that went into the shader of a stage. */
  sourcesOf(stage: Stage): readonly Source[];
  /** Called once the passes over that IR have run. */
  toNir(): Shader[];
}
