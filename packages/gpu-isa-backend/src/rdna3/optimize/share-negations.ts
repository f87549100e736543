/**
 * `sum -= a * x` is a multiply-add with a negated factor, which cannot be half of a dual-issue pair. Where `x` is a factor
 * of many, as in an elimination or a substitution, it is negated once, and they all can.
 */
import { Effect, isValue, Kind, type Operand } from '../../machine/index.js';
import { Insertions } from '../../machine/lists.js';
import { op } from '../isa/index.js';
import { Instr, is, unmodified } from '../ssa/instr.js';
import { VGPR, type Block } from '../ssa/program.js';
import type { DefUse } from './def-use.js';

/** Each product saves half an instruction at best, and the negation takes one. */
const leastProducts = 4;
/** A factor that is wanted as it is goes on holding a register beside its negation. */
const mostOtherUses = 2;
/** A shorter block has too little independent work to pair. */
const leastInstrs = 32;
const minusOne = 0xbf800000;

function isNegatedProduct(instr: Instr): boolean {
  if (!is(instr, op.v_fma_f32)) return false;
  const { neg, abs, clamp, lanePattern } = instr.data;
  return (neg === 1 || neg === 2) && abs === 0 && !clamp && lanePattern === undefined;
}

export function shareNegations(defUse: DefUse): void {
  for (const block of defUse.program.blocks) {
    if (block.instrs.length < leastInstrs) continue;
    const products = block.instrs.filter(isNegatedProduct);
    if (products.length >= leastProducts) negateFactors(defUse, block, products);
  }
}

function negateFactors(defUse: DefUse, block: Block, products: readonly Instr[]): void {
  const { program } = defUse;
  const counts = new Map<Operand, number>();
  for (const { uses } of products)
    for (const factor of uses.slice(0, 2)) counts.set(factor, (counts.get(factor) ?? 0) + 1);
  const gain = (factor: Operand): number => {
    const count = counts.get(factor) ?? 0;
    const pays = isValue(factor) && count >= leastProducts && defUse.count(factor) <= count + mostOtherUses;
    return pays ? count : 0;
  };

  const negations = new Map<Operand, number>();
  const added = new Insertions<Instr>();
  block.instrs.forEach((instr, index) => {
    if (instr.effects & Effect.barrier) negations.clear();
    if (!isNegatedProduct(instr)) return;
    const side = gain(instr.uses[0]) > gain(instr.uses[1]) ? 0 : 1;
    const factor = instr.uses[side];
    if (gain(factor) === 0) return;
    let negation = negations.get(factor);
    if (negation === undefined) {
      negations.set(factor, (negation = program.newValue(VGPR)));
      const uses = [program.constant(minusOne), factor];
      added.addBefore(index, new Instr(Kind.target, op.v_mul_f32, unmodified, [negation], uses));
    }
    instr.uses[side] = negation;
    instr.data = unmodified;
  });
  block.instrs = added.applyTo(block.instrs);
}
