/** Pebble has one kind of memory access: a word at an offset in a numbered segment. */
import { defineIntrinsic } from '@tepui/nir';

const word = [1, 32] as const;

export const pebbleLoad = defineIntrinsic('pebble_load', {
  sources: ['segment', 'offset'],
  result: word,
  effect: 'reads',
});

export const pebbleStore = defineIntrinsic('pebble_store', {
  sources: ['segment', 'offset', 'word'],
  effect: 'writes',
});

export const pebbleAtomic = defineIntrinsic('pebble_atomic', {
  sources: ['segment', 'offset', 'data', 'compare?'],
  result: word,
  indices: { atomic: 'iadd' },
  effect: 'writes',
});
