/** From machine code with registers to a flat list of instructions. */
import { Cfg, isConstant, Kind, sequenceMoves } from '@tepui/gpu-isa-backend/machine';
import type { MachineBlock, MachineFunction, MachineInstr } from '@tepui/gpu-isa-backend/machine';
import type { Instruction } from './isa.js';

export function emit(fn: MachineFunction<Instruction>): Instruction[] {
  const code: Instruction[] = [];
  const starts: number[] = [];
  const jumps: [Instruction, MachineBlock<Instruction>][] = [];
  for (const block of fn.blocks) {
    starts.push(code.length);
    for (const instr of block.instrs) code.push(...expand(fn, instr));
    const successors = block.successors[Cfg.linear];
    if (successors.length === 2) jumps.push([code[code.length - 1], successors[0]]);
    const next = successors.at(-1);
    if (next?.index === block.index + 1) continue;
    code.push({ opcode: next ? 'jump' : 'end' });
    if (next) jumps.push([code[code.length - 1], next]);
  }
  for (const [jump, target] of jumps) jump.immediate = starts[target.index];
  return code;
}

function expand(fn: MachineFunction<Instruction>, instr: MachineInstr<Instruction>): Instruction[] {
  const { kind, uses, useRegisters: sources, defRegisters } = instr;
  const destination = defRegisters.at(0);
  if (kind === Kind.target) return [{ ...instr.data, destination, sources }];
  if (kind === Kind.reload) return [{ opcode: 'reload', destination, immediate: instr.slot }];
  if (kind === Kind.spill) return [{ opcode: 'spill', sources, immediate: instr.slot }];

  // What remains is one copy, or several that happen at once.
  const code: Instruction[] = [];
  sequenceMoves(defRegisters, sources, {
    move(to, from, i) {
      if (from >= 0) code.push({ opcode: 'mov', destination: to, sources: [from] });
      else if (isConstant(uses[i])) code.push({ opcode: 'constant', destination: to, immediate: fn.bitsOf(uses[i]) });
    },
    swap(a, b) {
      for (const to of [a, b, a]) code.push({ opcode: 'ixor', destination: to, sources: [a, b] });
    },
  });
  return code;
}
