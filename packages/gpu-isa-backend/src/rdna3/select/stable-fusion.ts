/**
 * Two shaders that compute a position by the same code must agree on it to the last bit, or a second pass over the same
 * geometry fails its depth test. Elsewhere a product is fused only if it then disappears, which depends on its other
 * uses. Here the expression alone decides: a sum takes in its second term if that is a product, or else its first.
 */
import { alu, chaseChannel, FloatControls, swizzleChannel, type AluInstr, type Shader } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { withSign } from './float-sequences.js';
import { positionSlice } from './position-slice.js';
import type { Selection } from './selection.js';

/** By id, the instructions that may lead to a position. A compute shader may store one anywhere, to skin or to cull. */
export function stableInstrs(shader: Shader): readonly (true | undefined)[] | undefined {
  if (shader.stage === 'fragment' || shader.info.fastMath) return undefined;
  return shader.stage === 'compute' ? new Array<true>(shader.entry.valueCount).fill(true) : positionSlice(shader);
}

const isExact = ({ controls }: AluInstr): boolean => (controls & FloatControls.exact) !== 0;

/** The multiplication that a source is, but for its sign. */
function productAt(user: AluInstr, index: number): { product: AluInstr; isNegated: boolean } | undefined {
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

function signed(s: Selection, instr: AluInstr, index: number, isNegated: boolean): Operand {
  const word = s.source(instr, index);
  return isNegated ? withSign(s.b, [word], instr.bitSize, 'neg')[0] : word;
}

/** Selects a sum or a difference as a fused multiply-add, if it is one by the rule above. */
export function selectFused(s: Selection, sum: AluInstr): Operand | undefined {
  const { op: opcode, bitSize } = sum;
  if ((opcode !== alu.fadd && opcode !== alu.fsub) || bitSize === 64 || isExact(sum)) return undefined;
  const first = productAt(sum, 0);
  const second = productAt(sum, 1);
  const term = second ?? first;
  // A product less itself must be zero, and not its own rounding error.
  if (!term || first?.product === second?.product) return undefined;
  const subtracts = opcode === alu.fsub;
  return s.b.alu(
    bitSize === 16 ? op.v_fma_f16 : op.v_fma_f32,
    signed(s, term.product, 0, term.isNegated !== (subtracts && term === second)),
    s.source(term.product, 1),
    signed(s, sum, term === second ? 0 : 1, subtracts && term === first),
  );
}
