import { alu, effectOf, ioOps, isOneOf, isVec, type AluOp, type Instr, type IntrinsicInstr } from '@tepui/nir';

// prettier-ignore
const slowOps = new Set<AluOp>([
  alu.fdiv, alu.fmod, alu.frem, alu.fpow, alu.frcp, alu.frsq, alu.fsqrt, alu.fexp2, alu.flog2, alu.fsin, alu.fcos,
]);
const divisions = new Set<AluOp>([alu.idiv, alu.udiv, alu.umod, alu.irem, alu.imod]);

/** Roughly how many instructions it takes on scalar hardware, for heuristics. */
export function costOf(instr: Instr): number {
  if (instr.kind === 'intrinsic') return isFree(instr) ? 0 : 1;
  if (instr.kind !== 'alu') return instr.kind === 'tex' || instr.kind === 'call' ? 1 : 0;
  const { op } = instr;
  if (op === alu.mov || isVec(op) || op === alu.fneg || op === alu.fabs) return 0;
  if (op.reduction) return op.sources[0].components * 2 - 1;
  return instr.components * (divisions.has(op) ? 16 : slowOps.has(op) ? 2 : 1);
}

function isFree(instr: IntrinsicInstr): boolean {
  // An input or output counts once, whether or not it has been split into components.
  if (isOneOf(instr, ioOps)) return instr.data.component > 0;
  // A pure intrinsic with no sources is a system value, which is usually in a register when the invocation starts.
  return instr.srcCount === 0 && effectOf(instr) === 'pure';
}
