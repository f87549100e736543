import type { Diagnostic, SourceLocation, Stage } from '@tepui/core';
import type { BuiltinLimits } from './builtins/constants.js';
import type { InterfaceBlock, ShaderFunction, StageLayout, Statement, Variable } from './ir/index.js';
import type { Language } from './language/language.js';

/** One compiled source: OpenGL's shader object. Linking leaves it unchanged, so it may serve many programs. */
export interface GlslUnit {
  readonly name: string;
  readonly stage: Stage;
  /** @internal */
  readonly language: Language;
  readonly warnings: readonly Diagnostic[];
  /** For the linker. @internal */
  readonly contents: UnitContents;
}

export interface UnitContents {
  readonly limits: BuiltinLimits;
  readonly layout: StageLayout;
  readonly variables: Variable[];
  /** By storage and name, such as `out gl_PerVertex`. */
  readonly blocks: Map<string, InterfaceBlock>;
  readonly functions: Map<string, ShaderFunction[]>;
  /** What each function calls. The global initialisers' calls are under `undefined`. */
  readonly callees: Map<ShaderFunction | undefined, Set<ShaderFunction>>;
  readonly initializers: Statement[];
  /** The globals that have an initialiser, constants among them. */
  readonly initialized: Variable[];
  /** The built-in variables that were declared anew. */
  readonly redeclared: Set<Variable>;
  /** A call that names each vertex stream that is emitted to. */
  readonly streamUses: Map<number, SourceLocation>;
  usesPrecise: boolean;
  /** It has an array with no size or a constant condition, and so code that linking may change. */
  awaitsLinking: boolean;
}
