/** Decorations and execution modes that reach SPIR-V as a source gave them. Nothing before the back end reads them. */
import type { NumberClass, SpecExpression } from './type.js';

/** A name in SPIR-V's grammar, such as `WarpIDNV`, or the number that stands for one. */
export type SpirvName = string | number;

/** An operand that is an id: that of a scalar constant, or of the global variable with this name. */
export type SpirvId = { readonly type: NumberClass; readonly value: SpecExpression } | { readonly variable: string };

/** A decoration or an execution mode, with operands of one kind at most. */
export interface SpirvAnnotation {
  readonly name: SpirvName;
  /** Words. Only a built-in goes by its name here. */
  readonly literals?: readonly SpirvName[];
  readonly strings?: readonly string[];
  readonly ids?: readonly SpirvId[];
}
