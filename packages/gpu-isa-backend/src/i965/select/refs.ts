/**
 * Where one component of a NIR value is. Moves, swizzles, `vec` and source modifiers make no code: they only change
 * such references, and the instruction that uses them reads what it can in place.
 */
import { ABSENT } from '@tepui/gpu-isa-backend/machine';

export interface Ref {
  /**
   * What `id` is: a machine value; a constant's bits; a word that the driver can push; the first byte of a payload
   * register, with a word for each channel; or that of a payload word (in vec4, of four) which all invocations share.
   */
  readonly kind: 'value' | 'constant' | 'word' | 'payload' | 'uniform';
  readonly id: number;
  /** In vec4, which of the four. Otherwise 0. */
  readonly channel: number;
  readonly negate: boolean;
  readonly abs: boolean;
  /** Whether the modifiers work on floats or on integers. */
  readonly modifies: 'F' | 'D';
}

/** A reference for each channel of an instruction: one in scalar code, and up to four in vec4. */
export type Refs = readonly Ref[];

export const ref = (kind: Ref['kind'], id: number, channel = 0): Ref => ({
  kind,
  id,
  channel,
  negate: false,
  abs: false,
  modifies: 'D',
});
export const constant = (bits: number): Ref => ref('constant', bits | 0);
export const undefinedRef = ref('value', ABSENT);
export const refsOf = (value: number, count: number): Ref[] =>
  Array.from({ length: count }, (_, c) => ref('value', value, c));

export const isUndefined = ({ kind, id }: Ref): boolean => kind === 'value' && id === ABSENT;
export const isModified = ({ negate, abs }: Ref): boolean => negate || abs;
export const isConstant = ({ kind }: Ref): boolean => kind === 'constant';
export const isPlainValue = (one: Ref): boolean => one.kind === 'value' && !isModified(one);

/** Whether one operand can read both, given a swizzle. */
export const isAlike = (a: Ref, b: Ref): boolean =>
  a.kind === b.kind &&
  a.id === b.id &&
  a.negate === b.negate &&
  a.abs === b.abs &&
  (!isModified(a) || a.modifies === b.modifies);

export const keyOf = (refs: Refs): string =>
  refs
    .map(
      (one) =>
        `${one.kind}${one.id}.${one.channel}${isModified(one) ? `${one.modifies}${+one.negate}${+one.abs}` : ''}`,
    )
    .join();

/** `one` has no modifier of another type. A constant takes the modifier into its bits. */
export function modified(one: Ref, modifier: 'negate' | 'abs', modifies: Ref['modifies']): Ref {
  if (isUndefined(one)) return one;
  if (!isConstant(one))
    return { ...one, modifies, abs: one.abs || modifier === 'abs', negate: modifier === 'negate' && !one.negate };
  if (modifies === 'F') return constant(modifier === 'abs' ? one.id & 0x7fffffff : one.id ^ 0x80000000);
  return constant(modifier === 'abs' ? Math.abs(one.id) : -one.id);
}
