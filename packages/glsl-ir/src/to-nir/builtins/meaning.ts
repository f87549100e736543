import type { Builder, Value } from '@tepui/nir';
import type { BuiltinSignature } from '../../builtins/functions/signature.js';
import { numeric, type Columns } from '../values.js';

/**
 * What a built-in function does. It is given its `in` arguments, where an opaque value or a reference is a deref. It
 * returns the columns of its result, and then a value for each `out` parameter.
 */
export type Meaning = (b: Builder, operands: readonly Columns[], signature: BuiltinSignature) => Columns;

/** The meaning of a function with one result, and no matrix. */
export function plain(build: (b: Builder, ...operands: Value[]) => Value): Meaning {
  return (b, operands) => [build(b, ...firstColumns(operands))];
}

export function firstColumns(operands: readonly Columns[]): Value[] {
  return operands.map((operand) => operand[0]);
}

/** The class of the first parameter, which tells the overloads of most functions apart. */
export function operandClass(signature: BuiltinSignature) {
  return numeric(signature.parameters[0].type).class;
}

/** Gives each of several names, separated by spaces, one meaning. */
export function named(names: string, meaning: Meaning): Record<string, Meaning> {
  return Object.fromEntries(names.split(' ').map((name) => [name, meaning]));
}
