import { blocksOf, Builder, definePass, eachFunction, features, forEachInstr, phiBlock } from '@tepui/nir';
import type { Block, NirFunction, Value } from '@tepui/nir';
import { findPhiWebs } from './phi-webs.js';
import { declareRegister, loadRegister, storeRegister, type RegisterPlace } from './register-access.js';

/**
 * Replaces phis by registers, for a back end that has no phis of its own. A phi shares its register with each source
 * that it can, and the other sources are copied in at the ends of their edges, all as if at once.
 *
 * Take `i = phi(0, next)` in a loop that computes `next = i + 1`. If `i` is not needed after that addition, the two
 * share a register, and the only copy is that of 0 before the loop. If it is, `next` stays apart, and is copied to the
 * register at the end of the body.
 */
export const convertFromSsa = definePass({
  name: 'convert-from-ssa',
  summary: 'Replaces phis by registers, coalescing where values do not interfere.',
  looksFor: ['phi'],
  removes: [features.phis, features.vectorPhis],
  introduces: [features.registers],
  run: (shader) => eachFunction(shader, convertFunction),
});

interface Copy {
  readonly to: RegisterPlace;
  readonly value: Value;
  /** The register that `value` lives in, if any. */
  readonly from: RegisterPlace | undefined;
}

function convertFunction(fn: NirFunction): boolean {
  const blocks = blocksOf(fn.body);
  const phis = blocks.flatMap((block) => block.phis());
  if (phis.length === 0) return false;

  const homes = new Map<Value, RegisterPlace>();
  for (const web of new Set(findPhiWebs(fn, phis).values())) {
    const home = { register: declareRegister(fn, web[0]) };
    for (const member of web) homes.set(member, home);
  }
  const copies = new Map<Block, Copy[]>(blocks.map((block) => [block, []]));
  for (const phi of phis) {
    phi.sources().forEach((value, i) => {
      const [to, from] = [homes.get(phi), homes.get(value)];
      if (to && to !== from && value.kind !== 'undef') copies.get(phiBlock(phi, i))?.push({ to, from, value });
    });
  }
  for (const phi of phis) phi.remove();

  const b = new Builder(fn);
  const read = (value: Value) => {
    const home = homes.get(value);
    return home ? loadRegister(b, home) : value;
  };
  forEachInstr(fn, (instr) => {
    b.before(instr);
    for (let i = 0; i < instr.srcCount; i++) {
      instr.setSrc(i, read(instr.src(i)), instr.kind === 'alu' ? instr.swizzle(i) : undefined);
    }
    const home = homes.get(instr);
    if (home) storeRegister(b.after(instr), home, instr);
  });
  for (const [block, pending] of copies) {
    b.atEnd(block);
    if (block.next?.kind === 'if') block.next.condition = read(block.next.condition);
    emitParallelCopy(b, pending, read);
  }
  return true;
}

/**
 * Emits copies that must act as if all ran at once. A copy is safe as soon as no other still has to read its
 * destination. Those that never become safe form cycles, as in a swap: their sources are all loaded before any is
 * stored.
 */
function emitParallelCopy(b: Builder, copies: readonly Copy[], read: (value: Value) => Value): void {
  const readers = new Map<RegisterPlace | undefined, number>();
  for (const { from } of copies) readers.set(from, (readers.get(from) ?? 0) + 1);
  const blocked = new Map(copies.filter(({ to }) => readers.has(to)).map((copy) => [copy.to, copy]));
  const ready = copies.filter(({ to }) => !readers.has(to));
  for (const { to, from, value } of ready) {
    storeRegister(b, to, read(value));
    readers.set(from, (readers.get(from) ?? 0) - 1);
    const freed = from && readers.get(from) === 0 && blocked.get(from);
    if (freed && blocked.delete(freed.to)) ready.push(freed);
  }
  const cyclic = [...blocked.values()].map(({ to, value }) => ({ to, value: read(value) }));
  for (const { to, value } of cyclic) storeRegister(b, to, value);
}
