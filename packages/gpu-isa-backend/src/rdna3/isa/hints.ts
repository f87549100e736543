import type { Opcode } from './opcode.js';
import { op } from './opcodes.js';

/** The instructions that do no work: they only wait, advise the hardware or send it word. */
// prettier-ignore
export const waitsAndHints: ReadonlySet<Opcode> = new Set<Opcode>([
  op.s_waitcnt, op.s_waitcnt_vscnt, op.s_waitcnt_depctr, op.s_delay_alu, op.s_clause, op.s_nop, op.v_nop, op.s_setprio,
  op.s_set_inst_prefetch_distance, op.s_code_end, op.s_sendmsg,
]);
