import { Builder, controlFlowGraph, definePass, dominance, eachFunction } from '@tepui/nir';
import type { NirFunction, PhiInstr, Value } from '@tepui/nir';
import { Cloner } from '@tepui/nir/unstable';
import { areEquivalent, mergeControls } from '../shared/equivalence.js';

/** Removes phis that receive the same value on every edge. */
export const optRemovePhis = definePass({
  name: 'opt-remove-phis',
  summary: 'Removes phis that receive the same value on every edge.',
  looksFor: ['phi'],
  run: (shader) => eachFunction(shader, removePhis),
});

/** Returns whether anything changed. */
export function removePhis(fn: NirFunction): boolean {
  const { version } = fn;
  const b = new Builder(fn);
  const inHeaders: PhiInstr[] = [];
  for (const block of controlFlowGraph(fn).blocks) {
    for (let phi = block.first, next; phi?.kind === 'phi'; phi = next) {
      next = phi.next;
      if (!simplify(b, phi) && !block.prev) inHeaders.push(phi);
    }
  }
  // A header's phi was visited before its sources on the back edges, which may have been replaced since.
  if (fn.version !== version) for (const phi of inHeaders.reverse()) simplify(b, phi);
  return fn.version !== version;
}

function simplify(b: Builder, phi: PhiInstr): boolean {
  const value = soleValue(b, phi);
  if (value) phi.replaceWith(value);
  return value !== undefined;
}

function soleValue(b: Builder, phi: PhiInstr): Value | undefined {
  let sole: Value | undefined;
  let hasUndefined = false;
  let hasTwins = false;
  let controls = 0;
  for (let i = 0; i < phi.srcCount; i++) {
    const source = phi.src(i);
    if (source.kind === 'undef') hasUndefined = true;
    if (source === phi || source === sole || source.kind === 'undef') continue;
    if (sole && !(isRecomputable(source, phi) && areEquivalent(source, sole))) return undefined;
    hasTwins = sole !== undefined;
    controls = sole ? mergeControls(controls, source.controls) : source.controls;
    sole ??= source;
  }
  b.atStart(phi.block);
  if (!sole) return b.undef(phi.components, phi.bitSize);
  if (sole.kind === 'const' || (hasTwins && !hasUndefined)) return recompute(b, sole, controls);
  if (!hasUndefined) return sole;
  return !hasTwins && sole.block !== phi.block && dominance(b.fn).dominates(sole.block, phi.block) ? sole : undefined;
}

/**
 * Builds a copy of `value` after the phis, to stand for the equivalent instructions of all the edges. Their common
 * sources dominate that place, but equal constants may each stand in a branch, so those are copied too.
 */
function recompute(b: Builder, value: Value, controls: number): Value {
  const cloner = new Cloner(b);
  for (const source of value.sources()) if (source.kind === 'const') cloner.values.set(source, cloner.instr(source));
  return Object.assign(cloner.instr(value), { controls });
}

/** Arithmetic that ends both branches of an `if` can be done once, after it. */
function isRecomputable(value: Value, phi: PhiInstr): boolean {
  return value.kind === 'const' || (value.kind === 'alu' && phi.block.prev?.kind === 'if');
}
