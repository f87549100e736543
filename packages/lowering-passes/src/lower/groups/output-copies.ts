/** Holds a shader's outputs in local variables, a word each, so that a pass can store them when and where it likes. */
import { numericType, type BitSize } from '@tepui/core';
import { Builder, chaseChannel, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { IndexTypes, Shader, Value, Variable } from '@tepui/nir';
import { accessesOf, firstWord, loadedValue, toWord, type IoWord } from './record-layout.js';

export interface OutputCopy extends IoWord {
  readonly local: Variable;
  readonly bitSize: BitSize;
  readonly type: IndexTypes['type'];
}

export const keyOf = ({ place, component }: IoWord): string => `${place}.${component}`;

/** Turns every access to an output into one to its copy, and returns the copies by `keyOf`. Offsets must be constant. */
export function copyOutputs(shader: Shader): ReadonlyMap<string, OutputCopy> {
  const copies = new Map<string, OutputCopy>();
  const b = new Builder(shader.entry);
  for (const store of accessesOf(shader, [intrinsics.store_output])) {
    if (!is(store, intrinsics.store_output)) continue;
    const { place, component: first } = firstWord(store);
    const value = store.src(0);
    for (let i = 0; i < value.components; i++) {
      if (!((store.data.writeMask >> i) & 1) || chaseChannel(value, i).value.kind === 'undef') continue;
      const word = { place, component: first + i };
      const copy = copies.get(keyOf(word)) ?? {
        ...word,
        local: b.local(keyOf(word), numericType('uint')),
        bitSize: value.bitSize,
        type: store.data.type,
      };
      copies.set(keyOf(word), copy);
      b.before(store).storeVar(copy.local, toWord(b, b.channel(value, i)));
    }
    store.remove();
  }
  rewriteIntrinsics(shader, (b, load) => {
    if (!is(load, intrinsics.load_output)) return undefined;
    const { place, component } = firstWord(load);
    const words = Array.from({ length: load.components }, (_, i) => {
      const copy = copies.get(keyOf({ place, component: component + i }));
      return copy ? b.loadVar(copy.local) : b.undef(1, 32);
    });
    return loadedValue(b, load, words);
  });
  return copies;
}

/** Stores one word of the real output that `copy` stands for. */
export function storeOutputWord(b: Builder, { place, component, bitSize, type }: OutputCopy, word: Value): void {
  const value = b.convert(word, 'uint', 'uint', bitSize);
  if (typeof place === 'number') {
    const indices = { location: place, base: place, range: 1, component, type };
    b.intrinsic(intrinsics.store_output, [value, b.int(0)], indices);
  } else {
    b.intrinsic(intrinsics.store_output, [value, b.int(component)], { builtin: place, range: component + 1, type });
  }
}
