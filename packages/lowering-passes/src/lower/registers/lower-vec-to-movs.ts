import { definePass, eachFunction, features, forEachInstr, fullMask, intrinsics, is, isVec, uses } from '@tepui/nir';
import { Builder, swizzleChannel, type AluInstr, type NirFunction } from '@tepui/nir';
import { declareRegister, loadRegister, storeRegister, type RegisterPlace } from './register-access.js';

/**
 * Replaces each `vec` by masked writes to a register, one for each value that it gathers from, since vector hardware
 * has no instruction with a different source for each channel. A `vec` that is only stored writes its target directly.
 */
export const lowerVecToMovs = definePass({
  name: 'lower-vec-to-movs',
  summary: 'Replaces each vec by moves that write some channels of a register.',
  removes: [features.vecs],
  introduces: [features.registers],
  run: (shader) => eachFunction(shader, lowerFunction),
});

function lowerFunction(fn: NirFunction): boolean {
  const b = new Builder(fn);
  const users = uses(fn);
  const vecs: AluInstr[] = [];
  forEachInstr(fn, (instr) => instr.kind === 'alu' && isVec(instr.op) && vecs.push(instr));
  for (const vec of vecs) {
    const [store] = users.count(vec) === 1 ? users.of(vec) : [undefined];
    if (store && store.kind !== 'if' && is(store, intrinsics.store_reg)) {
      const register = store.src(1);
      if (!is(register, intrinsics.decl_reg)) throw new TypeError('a register store must name a decl_reg');
      const place = { register, base: store.data.base, element: store.sources().at(2) };
      writeChannels(b.before(store), place, vec, store.data.writeMask);
      store.remove();
      vec.remove();
    } else {
      const place = { register: declareRegister(fn, vec) };
      writeChannels(b.before(vec), place, vec, fullMask(vec.components));
      vec.replaceWith(loadRegister(b, place));
    }
  }
  return vecs.length > 0;
}

function writeChannels(b: Builder, place: RegisterPlace, vec: AluInstr, writeMask: number): void {
  const sources = vec.sources();
  for (const source of new Set(sources)) {
    const mask = sources.reduce((bits, other, i) => (other === source ? bits | (1 << i) : bits), 0) & writeMask;
    if (mask === 0 || source.kind === 'undef') continue;
    // A channel that is not written repeats one that is, so that the move reads no more than it needs.
    const channels = sources.map((_, i) => swizzleChannel(vec.swizzle(mask & (1 << i) ? i : 31 - Math.clz32(mask)), 0));
    storeRegister(b, place, b.swizzle(source, channels), mask);
  }
}
