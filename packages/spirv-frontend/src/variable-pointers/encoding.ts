/**
 * A variable pointer as four words: its home's tag, its first index, the indices between flattened into one, and its last
 * index. The null pointer is all zeros.
 */
import { memberCount, type Type } from '@tepui/core';
import type { Builder, Value } from '@tepui/nir';
import { buildArrayLength } from '@tepui/nir/unstable';
import type { Pointer } from '../function/data.js';
import type { Frame } from '../function/frame.js';
import type { Home } from './homes.js';

export function homeOf(f: Frame, { root, steps }: Pointer): Home {
  const home = 'mode' in root ? f.translation.homes?.at(root, steps) : undefined;
  return home ?? f.source.invalid('this pointer cannot be a value: that needs a capability for variable pointers');
}

/** A step of an access chain, as 32 bits. */
export function indexValue(f: Frame, step: number | Value): Value {
  return typeof step === 'number' ? f.b.int(step) : f.b.convert(f.available(step), 'int', 'int', 32);
}

const indexedTypes = ({ path }: Home): Type[] => path.filter((step) => typeof step !== 'number');

/** Only the first two of a path's arrays can lack a size: one of descriptors, and one at the end of a buffer. */
const lengthOf = (b: Builder, type: Type): Value =>
  type.kind === 'array' ? buildArrayLength(b, type) : b.int(memberCount(type));

export function encodePointer(f: Frame, pointer: Pointer): Value {
  const { b } = f;
  const home = homeOf(f, pointer);
  const types = indexedTypes(home);
  const indices = pointer.steps.filter((_, i) => typeof home.path[i] !== 'number').map((step) => indexValue(f, step));
  const last = indices.pop() ?? b.int(0);
  let between = indices.at(1) ?? b.int(0);
  for (let i = 2; i < indices.length; i++) between = b.iadd(b.imul(between, lengthOf(b, types[i])), indices[i]);
  return b.vec([b.int(home.tag), indices.at(0) ?? b.int(0), between, last]);
}

/** The access chain that `words` stand for, given that their tag is that of `home`. */
export function decodePointer(b: Builder, words: Value, home: Home, access: number): Pointer {
  const types = indexedTypes(home);
  const [, first, flattened, last] = b.channels(words);
  const indices = [last];
  let between = flattened;
  for (let i = types.length - 2; i >= 2; i--) {
    indices.push(b.umod(between, lengthOf(b, types[i])));
    between = b.udiv(between, lengthOf(b, types[i]));
  }
  if (types.length > 2) indices.push(between);
  if (types.length > 1) indices.push(first);
  const steps = home.path.map((step) => (typeof step === 'number' ? step : (indices.pop() ?? last)));
  return { kind: 'pointer', root: home.variable, steps, type: home.type, access };
}
