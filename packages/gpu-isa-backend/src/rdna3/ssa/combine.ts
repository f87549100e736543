/** Merges two ALU instructions into one: fused multiply-adds, and the other three-operand forms. */
import { isConstant, isValue, Kind, type Operand } from '../../machine/index.js';
import { constant32, Flag, has, LITERAL, op, Property, type Opcode } from '../isa/index.js';
import type { DefUse } from './def-use.js';
import { hasTag, inVgpr, Tag, type Instr, type Program } from './program.js';

/**
 * `order` spells the result's sources: `a` and `b` are the inner instruction's, and `c` is the outer one's other
 * source. Unless the outer one is commutative, the inner one must feed its second source.
 */
type Rule = readonly [outer: Opcode, inner: Opcode, result: Opcode, order: string];

// prettier-ignore
const rules: readonly Rule[] = [
  [op.v_add_nc_u32, op.v_add_nc_u32, op.v_add3_u32, 'abc'],
  [op.v_add_nc_u32, op.v_lshlrev_b32, op.v_lshl_add_u32, 'bac'],
  [op.v_add_nc_u32, op.s_lshl_b32, op.v_lshl_add_u32, 'abc'],
  [op.v_add_nc_u32, op.s_add_u32, op.v_add3_u32, 'abc'],
  [op.v_add_nc_u32, op.v_mul_u32_u24, op.v_mad_u32_u24, 'abc'],
  [op.v_add_nc_u32, op.v_xor_b32, op.v_xad_u32, 'abc'],
  [op.v_lshlrev_b32, op.v_add_nc_u32, op.v_add_lshl_u32, 'abc'],
  [op.v_or_b32, op.v_or_b32, op.v_or3_b32, 'abc'],
  [op.v_or_b32, op.v_and_b32, op.v_and_or_b32, 'abc'],
  [op.v_or_b32, op.v_lshlrev_b32, op.v_lshl_or_b32, 'bac'],
  [op.v_xor_b32, op.v_xor_b32, op.v_xor3_b32, 'abc'],
  [op.v_min_f32, op.v_min_f32, op.v_min3_f32, 'abc'], [op.v_max_f32, op.v_max_f32, op.v_max3_f32, 'abc'],
  [op.v_min_i32, op.v_min_i32, op.v_min3_i32, 'abc'], [op.v_max_i32, op.v_max_i32, op.v_max3_i32, 'abc'],
  [op.v_min_u32, op.v_min_u32, op.v_min3_u32, 'abc'], [op.v_max_u32, op.v_max_u32, op.v_max3_u32, 'abc'],
  [op.v_min_f32, op.v_max_f32, op.v_maxmin_f32, 'abc'], [op.v_max_f32, op.v_min_f32, op.v_minmax_f32, 'abc'],
  [op.v_min_i32, op.v_max_i32, op.v_maxmin_i32, 'abc'], [op.v_max_i32, op.v_min_i32, op.v_minmax_i32, 'abc'],
  [op.v_min_u32, op.v_max_u32, op.v_maxmin_u32, 'abc'], [op.v_max_u32, op.v_min_u32, op.v_minmax_u32, 'abc'],
  [op.s_and_b32, op.s_not_b32, op.s_and_not1_b32, 'ca'],
  [op.s_or_b32, op.s_not_b32, op.s_or_not1_b32, 'ca'],
];
const rulesByOuter = new Map(rules.map(([outer]) => [outer, rules.filter((rule) => rule[0] === outer)]));

const fusedForms = new Map([
  [op.v_add_f32, { multiply: op.v_mul_f32, fused: op.v_fma_f32 }],
  [op.v_add_f16, { multiply: op.v_mul_f16, fused: op.v_fma_f16 }],
]);

export function combine(defUse: DefUse): void {
  const { program } = defUse;
  // How many of each product's uses could absorb it. It is fused only if it then disappears.
  const absorbing = program.arena.table(program.valueCount);
  const fusible = program.arena.table(program.valueCount);
  for (const block of program.blocks) {
    const additions = block.instrs.filter((instr) => fusedForms.has(instr.data.op));
    for (const instr of additions) {
      for (let side = 0; side < 2; side++) if (productAt(defUse, instr, side)) absorbing[instr.uses[side]]++;
    }
    for (const { uses } of additions) {
      for (const use of uses) if (isValue(use) && absorbing[use] === defUse.count(use)) fusible[use] = 1;
    }
    for (const instr of additions) fuse(defUse, instr, fusible);
    for (const instr of block.instrs) {
      const candidates = instr.kind === Kind.target && instr.effects === 0 && rulesByOuter.get(instr.data.op);
      if (candidates) candidates.some((rule) => apply(defUse, instr, rule));
    }
  }
}

function productAt(defUse: DefUse, addition: Instr, side: number): Instr | undefined {
  const { program } = defUse;
  const product = defUse.localProducer(addition.uses[side], addition);
  if (!product || product.data.op !== fusedForms.get(addition.data.op)?.multiply) return undefined;
  if (product.data.flags & Flag.clamp || addition.uses[0] === addition.uses[1]) return undefined;
  return hasTag(program, addition.defs[0], Tag.exact) || hasTag(program, product.defs[0], Tag.exact)
    ? undefined
    : product;
}

function fuse(defUse: DefUse, addition: Instr, fusible: Int32Array): void {
  const { data, uses } = addition;
  let side = -1;
  let product: Instr | undefined;
  for (let at = 0; at < 2; at++) {
    const candidate = isValue(uses[at]) && fusible[uses[at]] ? productAt(defUse, addition, at) : undefined;
    if (!candidate || !fitsConstantBus(defUse.program, [candidate.uses[0], candidate.uses[1], uses[1 - at]])) continue;
    // Of two products, the one with fewer uses is likelier to go; else the later one, which keeps a chain in order.
    if (product && (defUse.count(uses[0]) - defUse.count(uses[1]) || uses[1] - uses[0]) < 0) continue;
    side = at;
    product = candidate;
  }
  const form = fusedForms.get(data.op);
  if (!product || !form) return;
  const absolute = (data.abs >> side) & 1;
  const neg = (absolute ? 0 : product.data.neg) ^ ((data.neg >> side) & 1);
  data.neg = neg | (((data.neg >> (1 - side)) & 1) << 2);
  data.abs = (absolute ? 3 : product.data.abs) | (((data.abs >> (1 - side)) & 1) << 2);
  data.op = form.fused;
  defUse.setUses(addition, [product.uses[0], product.uses[1], uses[1 - side]]);
}

function apply(defUse: DefUse, outer: Instr, [, innerOp, result, order]: Rule): boolean {
  const { data } = outer;
  for (let side = has(data.op, Property.commutative) ? 0 : 1; side < 2; side++) {
    const inner = defUse.localProducer(outer.uses[side], outer);
    if (inner?.data.op !== innerOp || inner.effects !== 0 || defUse.count(outer.uses[side]) !== 1) continue;
    if (inner.data.flags !== 0 || ((data.neg | data.abs) >> side) & 1) continue;
    const origins = Array.from(order, (name) =>
      name === 'c' ? { instr: outer, at: 1 - side } : { instr: inner, at: +(name === 'b') },
    );
    const uses = origins.map(({ instr, at }) => instr.uses[at]);
    if (result.unit === 'valu' && !fitsConstantBus(defUse.program, uses)) continue;
    const modifier = (field: 'neg' | 'abs'): number =>
      origins.reduce((bits, { instr, at }, i) => bits | (((instr.data[field] >> at) & 1) << i), 0);
    [data.neg, data.abs] = [modifier('neg'), modifier('abs')];
    data.op = result;
    defUse.setUses(outer, uses);
    return true;
  }
  return false;
}

/** An instruction reads two scalar values, of which one may be a literal. */
function fitsConstantBus(program: Program, uses: readonly Operand[]): boolean {
  let scalars = 0;
  let literals = 0;
  for (let i = 0; i < uses.length; i++) {
    const use = uses[i];
    if (inVgpr(program, use) || uses.indexOf(use) !== i) continue;
    if (!isConstant(use)) scalars++;
    else if (constant32(program.bitsOf(use)) === LITERAL) literals++;
  }
  return literals <= 1 && scalars + literals <= 2;
}
