/** NIR keeps a value of an abstract type in a variable, where SPIR-V's instructions take and give the value itself. */
import { asDeref, type Value } from '@tepui/nir';
import type { Node } from '../module/node.js';
import type { Emitter } from './emitter.js';
import { placeOf, pointerTo } from './pointers.js';

export function loadWhole(e: Emitter, deref: Value): Node {
  const place = placeOf(e, asDeref(deref));
  return e.append('Load', place.target, [pointerTo(e, place)]);
}

export function storeWhole(e: Emitter, deref: Value, value: Node): Node {
  return e.effect('Store', [pointerTo(e, placeOf(e, asDeref(deref))), value]);
}
