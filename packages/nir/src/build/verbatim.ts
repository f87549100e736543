/** Builds verbatim SPIR-V. */
import { isNumeric, type Type } from '@tepui/core';
import type { Value } from '../ir/instr.js';
import type { NirFunction } from '../ir/control-flow.js';
import type { Variable } from '../ir/variable.js';
import { declareVerbatim } from '../ir/verbatim.js';
import { intrinsics } from '../ops/intrinsics.js';
import { Builder } from './builder.js';

/** An operand's word, with the sources that it takes. */
export type VerbatimOperand = readonly [word: string, ...sources: Value[]];

export interface VerbatimInstruction {
  readonly instructionSet?: string;
  readonly opcode: string;
  readonly access?: number;
}

/** Gives the result if that is a scalar or a vector, and else a deref of a new local that holds it, if there is one. */
export function buildVerbatim(
  b: Builder,
  instruction: VerbatimInstruction,
  given: readonly VerbatimOperand[],
  type: Type,
): Value | undefined {
  declareVerbatim(b.fn.shader.info);
  const isValue = isNumeric(type) && type.columns === 1;
  const result = isValue || type.kind === 'void' ? undefined : b.derefVar(b.local('result', type));
  const all: readonly VerbatimOperand[] = result ? [['result', result], ...given] : given;
  const sources = all.flatMap(([, ...values]) => values);
  const indices = { ...instruction, operands: all.map(([word]) => word).join(' ') };
  if (!isValue) {
    b.intrinsic(intrinsics.spirv_instruction, sources, indices);
    return result;
  }
  const pure = instruction.instructionSet === 'GLSL.std.450' && sources.every(({ kind }) => kind !== 'deref');
  return b.intrinsic(intrinsics.spirv_value, sources, { ...indices, type: type.class, pure }, type.rows, type.bitSize);
}

/** A header may declare many built-ins, of which only those that are used count. Any other verbatim variable does. */
export function isKeptVerbatim({ spirv, builtin, mode }: Variable): boolean {
  return spirv !== undefined && builtin !== 'spirv' && mode !== 'system-value';
}

/** Keeps a variable in memory, and in the module, even if no other code names it. */
export function keepVariable(fn: NirFunction, variable: Variable): void {
  const b = new Builder(fn).atStart(fn.body.first);
  declareVerbatim(fn.shader.info);
  b.intrinsic(intrinsics.spirv_instruction, [b.derefVar(variable)], { operands: 'pointer' });
}
