/** Uniform buffers and the API's push constants. What is not pushed is pulled, by a load from the sampler. */
import type { DescriptorPlace, Surface } from '../abi.js';
import { samplerMessages, samplerModes, Unit } from '../isa/messages.js';
import type { Mode } from '../operation.js';
import type { Emitter } from './emitter.js';
import { constant, isConstant, ref, refsOf, type Ref, type Refs } from './refs.js';

export const samplerMode = (mode: Mode): number =>
  samplerModes.indexOf(mode === 'vec4' ? '4x2' : mode === 'simd8' ? 8 : 16);

/** The four components that a message returns. */
export const texelOf = (results: readonly number[]): Ref[] =>
  results.length === 1 ? refsOf(results[0], 4) : results.map((value) => ref('value', value));

const surfaceOf = (buffer: DescriptorPlace | undefined): Surface =>
  buffer
    ? { kind: 'uniform-buffer', set: buffer.set, binding: buffer.binding, index: buffer.index }
    : { kind: 'push-constants' };

/** The four words from a byte offset on. */
export function pull(e: Emitter, surface: Surface, offset: Ref): Ref[] {
  const descriptor = {
    surface: e.tables.surfaces.indexOf(surface),
    samplerMessage: samplerMessages.ld.code,
    samplerMode: samplerMode(e.mode),
  };
  return texelOf(
    e.send({ unit: Unit.sampler, descriptor, operands: [e.gather([offset])], results: e.isVec4 ? 1 : 4 }).defs,
  );
}

/** Without a `buffer`, it reads the API's push constants. */
export function loadUniform(e: Emitter, buffer: DescriptorPlace | undefined, offset: Ref, count: number): Refs {
  if (!isConstant(offset)) return pull(e, surfaceOf(buffer), offset).slice(0, count);
  return Array.from({ length: count }, (_, c) => {
    const at = (offset.id >>> 0) + 4 * c;
    return e.word(buffer ? { kind: 'buffer-word', ...buffer, offset: at } : { kind: 'push-constant', offset: at });
  });
}

/** For words that there is no room to push. Those that the driver computes are pushed all the same. */
export function pullWords(e: Emitter, refs: Refs): Refs {
  return refs.map((one) => {
    if (one.kind !== 'word') return one;
    const word = e.tables.words.items[one.id];
    let found: Ref;
    if ('offset' in word) {
      const surface = surfaceOf(word.kind === 'buffer-word' ? word : undefined);
      const key = `${e.tables.surfaces.indexOf(surface)}:${word.offset >>> 4}`;
      const row = e.cache.get(key) ?? pull(e, surface, constant(word.offset & ~15));
      e.cache.set(key, row);
      found = row[(word.offset >> 2) & 3];
    } else found = ref('value', e.gather([ref('word', one.id)]));
    return { ...one, kind: 'value', id: found.id, channel: found.channel };
  });
}
