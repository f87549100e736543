import { asDeref, type Builder, type DerefInstr, type IntrinsicInstr, type Value } from '@tepui/nir';

/** The storage that a load, store, atomic or interpolation goes to, if `instr` is one. */
export function accessedDeref(instr: IntrinsicInstr): DerefInstr | undefined {
  if (instr.op.sources[0] !== 'deref') return undefined;
  const deref = asDeref(instr.src(0));
  return deref.data.type.kind === 'counter' ? undefined : deref;
}

/** In memory a boolean is a 32-bit word, and true unless zero. */
export function toStored(b: Builder, value: Value): Value {
  return value.bitSize === 1 ? b.b2i32(value) : value;
}

export function fromStored(b: Builder, stored: Value, like: Value): Value {
  return like.bitSize === 1 ? b.ine(stored, b.int(0)) : stored;
}

export function storedBitSize(value: Value): Value['bitSize'] {
  return value.bitSize === 1 ? 32 : value.bitSize;
}

/** The vector that `deref` is a component of, if it is one. */
export function enclosingVector(deref: DerefInstr): DerefInstr | undefined {
  const parent = deref.op === 'array' ? asDeref(deref.src(0)) : undefined;
  return parent?.data.type.kind === 'vector' ? parent : undefined;
}
