/** What `--stats` prints. docs/rdna3.md defines each figure. */
import type { Allocated } from './allocate.js';
import type { Chip } from './chip.js';
import { isBranch } from './finish/code.js';
import { registersRead, registersWritten } from './finish/register-list.js';
import { has, Property, SCC, SGPR_COUNT, waitsAndHints, type Instruction } from './isa/index.js';

const loopWeight = 8;
const maxWeightedDepth = 4;

export function statisticsOf(
  list: readonly Instruction[],
  codeSize: number,
  allocated: Allocated,
  { latencies, laneMask }: Chip,
): Record<string, number> {
  const depthChange = new Int32Array(list.length + 1);
  list.forEach((instruction, index) => {
    if (!isBranch(instruction) || instruction.target > index) return;
    depthChange[instruction.target]++;
    depthChange[index + 1]--;
  });

  const readyAt = new Float64Array(512);
  let [clock, cycles, depth, sgprs, workInstructions] = [0, 0, 0, 0, 0];
  list.forEach((instruction, index) => {
    depth += depthChange[index];
    const { op: opcode } = instruction;
    if (waitsAndHints.has(opcode)) return;
    workInstructions++;
    const passes = opcode.unit === 'valu' ? laneMask.words : 1;
    const slowness = opcode.dst?.float && opcode.dst.bits === 64 ? 16 : has(opcode, Property.transcendental) ? 2 : 1;
    let start = clock;
    for (const register of registersRead(instruction)) {
      start = Math.max(start, readyAt[register]);
      if (register < SGPR_COUNT) sgprs = Math.max(sgprs, register + 1);
    }
    for (const register of registersWritten(instruction)) {
      readyAt[register] = start + (register === SCC ? 1 : slowness * latencies[opcode.unit]);
      if (register < SGPR_COUNT) sgprs = Math.max(sgprs, register + 1);
    }
    cycles += (start + passes * slowness - clock) * loopWeight ** Math.min(depth, maxWeightedDepth);
    clock = start + passes * slowness;
  });
  const { vgprs, spills, scratchBytes } = allocated;
  return { instructions: list.length, workInstructions, codeSize, sgprs, vgprs, spills, scratchBytes, cycles };
}
