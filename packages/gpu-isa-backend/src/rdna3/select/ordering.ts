/** What orders a shader against time and against other waves' pixels: clocks, and the fragment interlock. */
import { intrinsics, someInstr, type Shader } from '@tepui/nir';
import { ABSENT, Effect } from '../../machine/index.js';
import { op, realtimeMessage } from '../isa/index.js';
import { memoryAccess } from '../ssa/instr.js';
import { nothing, SGPR } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';
import type { Selectors } from './selection.js';

export const hasCriticalSection = (shader: Shader): boolean =>
  shader.info.interlock !== undefined &&
  someInstr(shader, (instr) => instr.op === intrinsics.begin_invocation_interlock);

/** The wave leaves its critical section by its last export, so all its accesses must be over by then. */
export function finishAccesses(b: Builder): void {
  b.control(pseudo.waitForLoads, ABSENT);
  b.control(op.s_waitcnt_vscnt, ABSENT, nothing);
}

export const orderingSelectors: Selectors = {
  // Both scopes read the device's clock. The wave's own has 20 bits, and would run backwards when it wraps.
  shader_clock: ({ b }) => {
    const time = b.values(SGPR, 2);
    b.emit(op.s_sendmsg_rtn_b64, [time], [b.constant(realtimeMessage)], undefined, Effect.barrier);
    return time;
  },
  begin_invocation_interlock: ({ b }) => {
    b.control(op.s_wait_event, ABSENT);
    for (const opcode of [op.buffer_gl1_inv, op.buffer_gl0_inv]) b.emit(opcode, [], [], memoryAccess(), Effect.barrier);
    return undefined;
  },
  end_invocation_interlock: ({ b }) => void b.control(pseudo.fence, ABSENT),
};
