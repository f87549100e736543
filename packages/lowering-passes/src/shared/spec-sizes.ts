/** Sizes that depend on specialization constants. */
import { CompileError, type SourceLocation, type SpecExpression, type Specializable, type Type } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';

/** For a pass that would otherwise fix the size of `subject` at its default, before specialization has decided it. */
export function refuseSpecSized(pass: string, subject: string, type: Type, location?: SourceLocation): void {
  if (!isSpecSized(type)) return;
  const message = `${pass} cannot lay out ${subject}, whose size is a specialization constant`;
  throw CompileError.of('unsupported', message, location, 'lower it on NIR, after specialize');
}

/** The lengths in `type` that specialization decides. */
export function specLengthsOf(type: Type): SpecExpression[] {
  if (type.kind === 'struct') return type.fields.flatMap((field) => specLengthsOf(field.type));
  if (type.kind !== 'array') return [];
  return type.specLength ? [type.specLength, ...specLengthsOf(type.element)] : specLengthsOf(type.element);
}

/** What reflection says of something with these sizes. */
export function sizedBy(sizes: readonly SpecExpression[] = []): Specializable {
  if (sizes.length === 0) return {};
  const parts = new Set(sizes);
  for (const part of parts) if (part.kind === 'op') for (const operand of part.operands) parts.add(operand);
  const ids = new Set([...parts].flatMap((part) => (part.kind === 'constant' ? part.id : [])));
  return ids.size > 0 ? { sizedBy: [...ids].sort((a, b) => a - b) } : {};
}
