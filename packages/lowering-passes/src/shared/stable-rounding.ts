/**
 * Two shaders that compute a position by the same formula must get the same result. So in every stage before the
 * rasteriser, and in compute shaders, how an expression rounds must not depend on what else the shader has: not on its operands' other users, and not
 * on an expression elsewhere that is almost the same.
 */
import { alu, FloatControls, type AluInstr, type Shader, type Value } from '@tepui/nir';

export function needsStableRounding({ stage, info }: Shader): boolean {
  return stage !== 'fragment' && !info.fastMath;
}

const mayBeProduct = ({ op }: Value) => op === alu.fmul || op === alu.fneg;

/** Whether two instructions with equal values as written may still be fused differently. */
export function mayFuseDifferently(a: AluInstr, b: AluInstr): boolean {
  if (a.op !== alu.fadd && a.op !== alu.fsub && a.op !== alu.fmul) return false;
  // Exact code is never fused. If the position is invariant, though, all that leads to it is exact already.
  if ((a.controls ^ b.controls) & FloatControls.exact) return !hasInvariantPosition(a.block.fn.shader);
  // Of two products, the order of the terms says which is fused.
  return a.op === alu.fadd && a.src(0) !== b.src(0) && mayBeProduct(a.src(0)) && mayBeProduct(a.src(1));
}

function hasInvariantPosition({ variables }: Shader): boolean {
  return variables.some(({ builtin, mode, invariant }) => builtin === 'position' && mode === 'output' && invariant);
}
