/** Where all lanes have one value, a reduction or a scan needs no exchange between them. */
import { alu, type AluOp } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { exec, SGPR } from '../ssa/program.js';
import type { Reduction } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';

const idempotent = new Set<AluOp>([alu.imin, alu.imax, alu.umin, alu.umax, alu.iand, alu.ior]);

/** For a word in an SGPR, over the whole wave. */
export function combineUniform(
  b: Builder,
  combine: AluOp,
  kind: Reduction['kind'],
  word: Operand,
): Operand | undefined {
  if (idempotent.has(combine)) return kind === 'exclusive' ? undefined : word;
  if (combine !== alu.iadd) return undefined;
  const active = b.values(SGPR, b.masks.words);
  b.emit(b.masks.and, [active], [exec, b.constant(-1)], undefined);
  const count =
    kind === 'total'
      ? active.map((half) => b.alu(op.s_bcnt1_i32_b32, half)).reduce((x, y) => b.alu(op.s_add_u32, x, y))
      : b.masks.countBelow.reduce((sum, below, i) => b.alu(below, active[i], sum), b.constant(+(kind === 'inclusive')));
  return b.bitsOf(word) === 1 ? count : b.either(op.s_mul_i32, op.v_mul_lo_u32, count, word);
}
