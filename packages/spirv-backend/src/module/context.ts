import { CompileError, type SourceLocation } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import { ModuleBuilder } from './module-builder.js';
import { SpecConstants } from './spec-constants.js';
import { Types } from './types.js';

/** What every part of one shader's emission works on. */
export class Context {
  readonly module = new ModuleBuilder();
  readonly types: Types = new Types(this.module, (length) => this.specConstants.expression(length));
  readonly specConstants: SpecConstants;
  /** Of the instruction being emitted. */
  location: SourceLocation | undefined = undefined;

  constructor(
    readonly shader: Shader,
    /** Whether to look for matrix products and extended instructions in what NIR has spelt out. */
    readonly findsIdioms: boolean,
  ) {
    this.specConstants = new SpecConstants(this.module, this.types, shader.info.specConstants ?? []);
  }

  unsupported(what: string): never {
    const { file } = this.shader.info;
    const location = this.location ?? (file === undefined ? undefined : { file, line: 0, column: 0 });
    throw CompileError.of('unsupported', `the spirv target does not support ${what}`, location);
  }
}
