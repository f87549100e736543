import type { BitSize } from '@tepui/core';
import { Builder, intrinsics, type Intrinsic, type NirFunction, type Value } from '@tepui/nir';

/** Declared at the top of the function, where it dominates every access. */
export function declareRegister(
  fn: NirFunction,
  shape: Pick<Value, 'components' | 'bitSize'>,
  elements = 1,
): Intrinsic<'decl_reg'> {
  const { components, bitSize } = shape;
  return new Builder(fn).atStart(fn.body.first).intrinsic(intrinsics.decl_reg, [], { components, bitSize, elements });
}

/** An element of a register: `base`, plus `element` if there is one. */
export interface RegisterPlace {
  readonly register: Intrinsic<'decl_reg'>;
  readonly base?: number;
  readonly element?: Value;
}

export function loadRegister(b: Builder, { register, base = 0, element }: RegisterPlace): Value {
  const { components, bitSize } = register.data;
  return b.intrinsic(
    intrinsics.load_reg,
    element ? [register, element] : [register],
    { base },
    components,
    bitSize as BitSize,
  );
}

export function storeRegister(
  b: Builder,
  { register, base = 0, element }: RegisterPlace,
  value: Value,
  writeMask?: number,
): void {
  const indices = writeMask === undefined ? { base } : { base, writeMask };
  b.intrinsic(intrinsics.store_reg, element ? [value, register, element] : [value, register], indices);
}
