/**
 * Skipping a branch that no lane takes. Once `vc4-lower-control-flow` has predicated a side of an `if`, it is harmless
 * to run with no lane active, and so also to leave out. A *skip* is `if vote_any(lanes) { side }`, after which each
 * value of the side is zero if it was left out. For a set of lanes that is right, and no lane looks at anything else.
 */
import { alu, Builder, controlFlowGraph, intrinsics, phiBlock } from '@tepui/nir';
import type { Block, CfList, If, Instr, NirFunction, Value } from '@tepui/nir';
import { loadMemory, sample } from './ops.js';

/** In instructions: the branch, what is left of its delay slots, and the rewinding of the uniforms on both paths. */
const costOfSkip = 12;

/** Roughly what these become. Any other arithmetic is one instruction. */
// prettier-ignore
const costs = new Map<unknown, number>([
  [sample, 12], [loadMemory, 12], [alu.fsin, 16], [alu.fcos, 16], [alu.fround_even, 12], [alu.fsqrt, 12], [alu.fpow, 8],
  [alu.frsq, 8], [alu.fdiv, 8], [alu.frcp, 6], [alu.ffloor, 8], [alu.ffract, 8], [alu.fceil, 8], [alu.fmod, 16],
]);

const isFree = (instr: Instr) =>
  instr.kind === 'const' || instr.kind === 'undef' || (instr.kind === 'alu' && instr.op.moves);

/** It stops counting at `limit`. */
function costOf(list: CfList, limit: number): number {
  let cost = 0;
  for (let block = list.first; cost < limit; block = block.next.next) {
    for (let instr = block.first; instr && cost < limit; instr = instr.next) {
      cost += costs.get(instr.op) ?? (instr.kind === 'alu' && !isFree(instr) ? instr.components : 0);
    }
    if (block.next?.kind === 'loop') return limit;
    if (!block.next) break;
    cost++;
    for (const side of [block.next.thenList, block.next.elseList]) cost += costOf(side, limit - cost);
  }
  return cost;
}

/** Whether a side of an `if` takes longer than a branch around it, unless the source says what it wants. */
export function isWorthSkipping({ flatten }: If, side: CfList): boolean {
  const least = flatten === 'never' ? 1 : costOfSkip;
  return flatten !== 'always' && costOf(side, least) >= least;
}

/** Whether an `if` has the form of a skip. Later passes may have put the zeros in its other side. */
export function isSkip({ condition, thenList, elseList }: If): boolean {
  if (condition.op !== intrinsics.vote_any && condition.kind !== 'const') return false;
  for (let instr = elseList.first.first; instr; instr = instr.next) if (!isFree(instr)) return false;
  return elseList.first === elseList.last && !thenList.last.jump;
}

/** Makes each value that is computed in one of these skips, and used after it, pass through a phi. */
export function closeSkips(fn: NirFunction, skips: ReadonlySet<If>): void {
  const b = new Builder(fn);
  const { blocks } = controlFlowGraph(fn);
  const innermost: (If | undefined)[] = [];
  for (const { index, list } of blocks) {
    const { owner } = list;
    if (owner.kind === 'function') continue;
    innermost[index] = owner.kind === 'if' && skips.has(owner) ? owner : innermost[owner.prev.index];
  }

  const merged = new Map<Value, Value>();
  const merge = (skip: If, value: Value): Value => {
    const zero = b.atEnd(skip.prev).int(0, value.bitSize);
    const phis = b
      .atEnd(skip.thenList.last)
      .channels(value)
      .map((channel) => b.ifPhi(skip, channel, zero));
    const whole = b.atStart(skip.next).vec(phis);
    merged.set(value, whole);
    return whole;
  };
  const leave = (skip: If, value: Value): Value => {
    b.location = value.location;
    // A constant, a uniform or an input is the same anywhere.
    return value.srcCount === 0 ? b.atEnd(skip.prev).insert(value) : (merged.get(value) ?? merge(skip, value));
  };
  const seenFrom = (user: Block, value: Value): Value => {
    let seen = value;
    for (let skip; (skip = innermost[seen.block.index]) && user.index >= skip.next.index;) seen = leave(skip, seen);
    return seen;
  };
  for (const block of blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      for (let i = 0; i < instr.srcCount; i++) {
        const source = seenFrom(instr.kind === 'phi' ? phiBlock(instr, i) : block, instr.src(i));
        instr.setSrc(i, source, instr.kind === 'alu' ? instr.swizzle(i) : undefined);
      }
    }
    if (block.next?.kind === 'if') block.next.condition = seenFrom(block, block.next.condition);
  }
}
