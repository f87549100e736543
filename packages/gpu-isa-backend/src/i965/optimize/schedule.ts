/** Starts messages early, and puts other work between them and their users, with `/machine`'s scheduler. */
import { computeLiveness, Effect, plainTiming, scheduleLoads, type Timing } from '@tepui/gpu-isa-backend/machine';
import { Unit } from '../isa/messages.js';
import type { Instr, Program } from '../operation.js';

/** Rough figures, in cycles. Only their proportions matter. */
const latencies = { alu: 14, math: 22, message: 200 };
const issue = 2;
/** Registers that early instructions leave free, so that a message's operands can be brought together. */
const headroom = 8;

/**
 * The scheduler keeps the order of accesses to each of four memories, which are bits of a mask. Three of them stand for
 * the flags f0.0, f0.1 and f1.1. The live mask, f1.0, needs none: nothing moves past an instruction that changes it.
 */
const realMemory = 1;
const flagMemories = [2, 4, 0, 8];

const setsFlag = ({ data: { opcode, fields } }: Instr): boolean => fields.condition !== undefined && opcode !== 'sel';

function timingOf(instr: Instr): Timing {
  const { opcode, fields, message } = instr.data;
  const flag = setsFlag(instr) || fields.predicate ? flagMemories[fields.flag ?? 0] : 0;
  const memories = flag | (!message || fields.function === Unit.sampler ? 0 : realMemory);
  return { ...plainTiming, issue, latency: opcode === 'math' ? latencies.math : latencies.alu, memories };
}

export function schedule({ fn }: Program): void {
  let hasLoads = false;
  for (const instr of fn.blocks.flatMap(({ instrs }) => instrs)) {
    if (setsFlag(instr)) instr.effects |= Effect.writes;
    else if (instr.data.fields.predicate) instr.effects |= Effect.reads;
    if (instr.data.message && instr.defs.length > 0) [instr.latency, hasLoads] = [latencies.message, true];
  }
  // Other threads hide the latency of arithmetic.
  if (hasLoads)
    scheduleLoads(fn, computeLiveness(fn), [fn.files[0].count - headroom], { timingOf, belongTogether: () => false });
}
