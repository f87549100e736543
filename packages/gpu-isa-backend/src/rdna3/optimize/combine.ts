/** Merges two ALU instructions into one: fused multiply-adds, and the other three-operand forms. */
import { isConstant, isValue, type Operand } from '../../machine/index.js';
import { packed } from '../../machine/lists.js';
import { constant32, has, LITERAL, op, Property, type Opcode } from '../isa/index.js';
import { isVectorAlu, modifiers, unmodified, type Instr, type Modifiers } from '../ssa/instr.js';
import { Tag, type Program } from '../ssa/program.js';
import type { DefUse } from './def-use.js';

/**
 * `order` spells the result's sources: `a` and `b` are the inner instruction's, and `c` is the outer one's other
 * source. Unless the outer one is commutative, the inner one must feed its second source. If the inner one has an
 * addend, that must be zero. With a `count`, its second source must be that constant.
 */
type Rule = readonly [outer: Opcode, inner: Opcode, result: Opcode, order: string, count?: number];

// prettier-ignore
const rules: readonly Rule[] = [
  [op.v_add_nc_u32, op.v_dot4_i32_iu8, op.v_dot4_i32_iu8, 'abc'],
  [op.v_add_nc_u32, op.v_dot4_u32_u8, op.v_dot4_u32_u8, 'abc'],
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
  [op.s_add_u32, op.s_lshl_b32, op.s_lshl1_add_u32, 'ac', 1], [op.s_add_u32, op.s_lshl_b32, op.s_lshl2_add_u32, 'ac', 2],
  [op.s_add_u32, op.s_lshl_b32, op.s_lshl3_add_u32, 'ac', 3], [op.s_add_u32, op.s_lshl_b32, op.s_lshl4_add_u32, 'ac', 4],
  [op.s_and_b32, op.s_not_b32, op.s_and_not1_b32, 'ca'],
  [op.s_or_b32, op.s_not_b32, op.s_or_not1_b32, 'ca'],
  [op.s_and_b64, op.s_not_b64, op.s_and_not1_b64, 'ca'],
  [op.s_or_b64, op.s_not_b64, op.s_or_not1_b64, 'ca'],
];
const rulesByOuter = new Map(rules.map(([outer]) => [outer, rules.filter((rule) => rule[0] === outer)]));

const singles = { add: op.v_add_f32, multiply: op.v_mul_f32, fused: op.v_fma_f32 };
const halves = { add: op.v_add_f16, multiply: op.v_mul_f16, fused: op.v_fma_f16 };
const formsOf = (addition: Instr) => (addition.op === singles.add ? singles : halves);
const isAddition = (instr: Instr): instr is Instr<Modifiers> => instr.op === singles.add || instr.op === halves.add;

export function combine(defUse: DefUse): void {
  const { program } = defUse;
  // How many of each product's uses could absorb it. It is fused only if it then disappears.
  const absorbing = program.arena.table(program.valueCount);
  const fusible = program.arena.table(program.valueCount);
  for (const block of program.blocks) {
    const additions: Instr<Modifiers>[] = [];
    const outers: Instr[] = [];
    for (const instr of block.instrs) {
      if (!isAddition(instr)) {
        if (instr.effects === 0 && instr.uses.length === 2 && instr.op !== singles.multiply) outers.push(instr);
        continue;
      }
      additions.push(instr);
      for (let side = 0; side < 2; side++) {
        const use = instr.uses[side];
        if (productAt(defUse, instr, side) && ++absorbing[use] === defUse.count(use)) fusible[use] = 1;
      }
    }
    for (const instr of additions) fuse(defUse, instr, fusible);
    for (const instr of outers) rulesByOuter.get(instr.op)?.some((rule) => apply(defUse, instr, rule));
  }
}

function productAt(defUse: DefUse, addition: Instr, side: number): Instr<Modifiers> | undefined {
  const { program } = defUse;
  if (program.hasTag(addition.defs[0], Tag.exact) || addition.uses[0] === addition.uses[1]) return undefined;
  const product = defUse.localProducer(addition.uses[side], addition);
  if (product?.op !== formsOf(addition).multiply || !isVectorAlu(product)) return undefined;
  return product.data.clamp || program.hasTag(product.defs[0], Tag.exact) ? undefined : product;
}

/** Bit `from` of `bits`, moved to `to`. */
const movedBit = (bits: number, from: number, to: number): number => ((bits >> from) & 1) << to;

function fuse(defUse: DefUse, addition: Instr<Modifiers>, fusible: Int32Array): void {
  const { data, uses } = addition;
  let side = -1;
  let product: Instr<Modifiers> | undefined;
  let fusedUses = uses;
  for (let at = 0; at < 2; at++) {
    const candidate = isValue(uses[at]) && fusible[uses[at]] ? productAt(defUse, addition, at) : undefined;
    if (!candidate) continue;
    // Of two products, the one with fewer uses is likelier to go; else the later one, which keeps a chain in order.
    if (product && (defUse.count(uses[0]) - defUse.count(uses[1]) || uses[1] - uses[0]) < 0) continue;
    const sources = [candidate.uses[0], candidate.uses[1], uses[1 - at]];
    if (!fitsConstantBus(defUse.program, sources)) continue;
    side = at;
    product = candidate;
    fusedUses = sources;
  }
  if (!product) return;
  if (data !== unmodified || product.data !== unmodified) {
    const absolute = movedBit(data.abs, side, 0);
    const neg = (absolute ? 0 : product.data.neg) ^ movedBit(data.neg, side, 0);
    const abs = absolute ? 3 : product.data.abs;
    addition.data = modifiers(neg | movedBit(data.neg, 1 - side, 2), abs | movedBit(data.abs, 1 - side, 2), data.clamp);
  }
  addition.op = formsOf(addition).fused;
  defUse.setUses(addition, fusedUses);
}

const modifiersOf = (instr: Instr): Modifiers => (isVectorAlu(instr) ? instr.data : unmodified);

function apply(defUse: DefUse, outer: Instr, rule: Rule): boolean {
  for (let side = has(outer.op, Property.commutative) ? 0 : 1; side < 2; side++) {
    const inner = defUse.localProducer(outer.uses[side], outer);
    if (inner?.op !== rule[1] || inner.effects !== 0 || defUse.count(outer.uses[side]) !== 1) continue;
    if (inner.uses.length > 2 && inner.uses[2] !== defUse.program.constant(0)) continue;
    if (rule[4] !== undefined && inner.uses[1] !== defUse.program.constant(rule[4])) continue;
    if (merge(defUse, outer, side, inner, rule)) return true;
  }
  return false;
}

function merge(defUse: DefUse, outer: Instr, side: number, inner: Instr, [, , result, order]: Rule): boolean {
  const [own, { clamp, lanePattern }] = [modifiersOf(outer), modifiersOf(inner)];
  if (clamp || lanePattern !== undefined || movedBit(own.neg | own.abs, side, 0)) return false;
  const origins = order
    .split('')
    .map((name) => (name === 'c' ? { instr: outer, at: 1 - side } : { instr: inner, at: +(name === 'b') }));
  const uses = packed(origins.map(({ instr, at }) => instr.uses[at]));
  if (result.unit === 'valu' && !fitsConstantBus(defUse.program, uses)) return false;
  const gathered = (field: 'neg' | 'abs'): number =>
    origins.reduce((bits, { instr, at }, i) => bits | movedBit(modifiersOf(instr)[field], at, i), 0);
  if (isVectorAlu(outer)) outer.data = modifiers(gathered('neg'), gathered('abs'), own.clamp);
  outer.op = result;
  defUse.setUses(outer, uses);
  return true;
}

/** An instruction reads two scalar values, of which one may be a literal. */
export function fitsConstantBus(program: Program, uses: readonly Operand[]): boolean {
  let scalars = 0;
  let literals = 0;
  for (let i = 0; i < uses.length; i++) {
    const use = uses[i];
    if (program.inVgpr(use) || (i > 0 && use === uses[0]) || (i > 1 && use === uses[1])) continue;
    if (!isConstant(use)) scalars++;
    else if (constant32(program.bitsOf(use)) === LITERAL) literals++;
  }
  return literals <= 1 && scalars + literals <= 2;
}
