/** What the passes that replace opcodes by sequences of others share. */
import type { BitSize } from '@tepui/core';
import { rewriteAlu, type AluInstr, type AluOp, type Builder, type Shader, type Value } from '@tepui/nir';

/** What an opcode becomes, given its sources with their swizzles applied. */
export type Expansion = (b: Builder, ...sources: Value[]) => Value;

/** Another opcode, on the same sources. */
export const becomes =
  (op: AluOp): Expansion =>
  (b, x, y, z) =>
    b.alu(op, x, y, z);

export function sourcesOf(b: Builder, instr: AluInstr): Value[] {
  return instr.op.sources.map((_, i) => b.aluSource(instr, i));
}

/** Replaces each ALU instruction that `expansionOf` has an expansion for. */
export function expandAlu(shader: Shader, expansionOf: (instr: AluInstr) => Expansion | undefined): boolean {
  return rewriteAlu(shader, (b, instr) => expansionOf(instr)?.(b, ...sourcesOf(b, instr)));
}

export function resize(b: Builder, value: Value, bitSize: BitSize, signed: boolean): Value {
  const type = signed ? 'int' : 'uint';
  return b.convert(value, type, type, bitSize);
}
