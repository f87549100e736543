/**
 * Two shaders that compute a position by the same code must agree on it to the last bit, or a second pass over the same
 * geometry fails its depth test. Elsewhere a product is fused only if it then disappears, which depends on its other
 * uses. Here the expression alone decides: a sum takes in its second term if that is a product, or else its first.
 */
import { alu, chaseChannel, controlFlowGraph, FloatControls, swizzleChannel, useCounts } from '@tepui/nir';
import type { AluInstr, Instr, Shader } from '@tepui/nir';
import type { Arena } from '../../machine/arena.js';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { withSign } from './float-sequences.js';
import { positionSlice } from './position-slice.js';
import type { Selection } from './selection.js';

/** How an instruction is selected. Each role but the first is for one that may lead to a position. */
export const Role = {
  free: 0,
  asWritten: 1,
  /** A product that only fused sums use. It needs no instruction. */
  absorbed: 2,
  /** A sum, and the term whose product it takes in. */
  fusesFirst: 3,
  fusesSecond: 4,
} as const;

/** By id, the role of each instruction. A compute shader may store a position anywhere, to skin or to cull. */
export function fusionRoles(shader: Shader, arena: Arena): Int32Array | undefined {
  const { stage, info, entry } = shader;
  if (stage === 'fragment' || info.fastMath) return undefined;
  const roles = stage === 'compute' ? arena.table(entry.valueCount, Role.asWritten) : positionSlice(shader, arena);
  if (!entry.census.has(alu.fmul)) return roles;

  const fusedUses = arena.table(entry.valueCount);
  const uses = useCounts(entry);
  for (const { first } of controlFlowGraph(entry).blocks) {
    for (let instr = first; instr !== null; instr = instr.next) {
      if (!isSum(instr) || roles[instr.id] === Role.free) continue;
      const index = fusedTerm(instr);
      if (index < 0) continue;
      roles[instr.id] = Role.fusesFirst + index;
      const { op: opcode, id } = instr.src(index);
      if (opcode === alu.fmul && ++fusedUses[id] === uses[id]) roles[id] = Role.absorbed;
    }
  }
  return roles;
}

const isSum = (instr: Instr): instr is AluInstr => instr.op === alu.fadd || instr.op === alu.fsub;
const isExact = ({ controls }: AluInstr): boolean => (controls & FloatControls.exact) !== 0;

interface Product {
  readonly product: AluInstr;
  readonly isNegated: boolean;
}

/** The multiplication that a source is, but for its sign. */
function productAt(user: AluInstr, index: number): Product | undefined {
  let isNegated = false;
  for (let instr = user, at = index; ; at = 0) {
    const { value } = chaseChannel(instr.src(at), swizzleChannel(instr.swizzle(at), 0));
    if (value.kind !== 'alu') return undefined;
    if (value.op === alu.fmul) return isExact(value) ? undefined : { product: value, isNegated };
    if (value.op !== alu.fneg) return undefined;
    instr = value;
    isNegated = !isNegated;
  }
}

/** The source whose product a sum or a difference takes in by the rule above, or -1. */
function fusedTerm(sum: AluInstr): number {
  if (sum.bitSize === 64 || isExact(sum)) return -1;
  const first = productAt(sum, 0)?.product;
  const second = productAt(sum, 1)?.product;
  // A product less itself must be zero, and not its own rounding error.
  return first === second ? -1 : second ? 1 : 0;
}

function signed(s: Selection, instr: AluInstr, index: number, isNegated: boolean): Operand {
  const word = s.source(instr, index);
  return isNegated ? withSign(s.b, [word], instr.bitSize, 'neg')[0] : word;
}

/** Selects a sum as a fused multiply-add. Source `index` is the product. */
export function selectFused(s: Selection, sum: AluInstr, index: number): Operand {
  const { product, isNegated } = productAt(sum, index) as Product;
  const subtracts = sum.op === alu.fsub;
  return s.b.alu(
    sum.bitSize === 16 ? op.v_fma_f16 : op.v_fma_f32,
    signed(s, product, 0, isNegated !== (subtracts && index === 1)),
    s.source(product, 1),
    signed(s, sum, 1 - index, subtracts && index === 0),
  );
}
