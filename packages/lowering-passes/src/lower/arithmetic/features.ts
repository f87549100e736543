import type { NumberClass } from '@tepui/core';
import { alu, instrFeature, type AluInstr, type AluOp } from '@tepui/nir';
import { ownBitSize } from '@tepui/nir/unstable';

export const divisionOpcodes: readonly AluOp[] = [alu.udiv, alu.umod, alu.idiv, alu.irem, alu.imod];

/** Whether an opcode only moves bits about, and so costs the same at any size. */
export function movesBits(op: AluOp): boolean {
  return op.moves === true || op.regroupsBits === true || op === alu.bcsel;
}

const isInteger = (type: NumberClass) => type === 'int' || type === 'uint';

/** Whether an instruction computes with, or converts to or from, integers of this size. */
export function hasIntegers(instr: AluInstr, bitSize: number): boolean {
  const { op } = instr;
  if (instr.bitSize !== bitSize && ownBitSize(instr) !== bitSize) return false;
  if (movesBits(op)) return false;
  if (instr.bitSize === bitSize && isInteger(op.result.type)) return true;
  return op.sources.some(({ type }, i) => isInteger(type) && instr.src(i).bitSize === bitSize);
}

export const int64Arithmetic = instrFeature('int64-alu', (instr) => instr.kind === 'alu' && hasIntegers(instr, 64));
