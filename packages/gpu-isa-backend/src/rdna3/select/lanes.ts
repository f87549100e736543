/** Lane masks that are made from numbers. */
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { exec } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';

/** Activates the first lanes, as many as the low seven bits of `count` say. That is at most the wave's size. */
export function activateLanes(b: Builder, count: Operand): void {
  if (b.program.chip.waveSize < 64) {
    b.control(op.s_bfm_b64, exec, count, b.zero);
    return;
  }
  // `s_bfm_b64` takes the count modulo 64.
  const [some, lanes] = [b.mask(op.s_bfm_b64, count, b.zero), b.program.newMask()];
  b.emit(pseudo.select, [lanes], [count, b.constant(6), b.constant(-1), some], op.s_bitcmp1_b32);
  b.control(b.masks.move, exec, lanes);
}

/** The mask that has `bits` in each of its words. */
export function repeatingMask(b: Builder, bits: number): number {
  const mask = b.program.newMask();
  b.block.instrs.push(b.program.copy(mask, b.constant(bits)));
  return mask;
}
