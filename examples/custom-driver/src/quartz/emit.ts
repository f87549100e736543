/** From machine code with registers to a flat list of instructions. */
import { Cfg, Kind, sequenceMoves, type MachineFunction, type MachineInstr } from '@tepui/gpu-isa-backend/machine';
import { blank, Fixed, xyzw, type Instruction } from './isa.js';

function move(destination: number, register: number): Instruction {
  return { ...blank, destination, mask: 15, sources: [{ register, swizzle: xyzw }] };
}

/** A spill slot is one of the slow registers, from `firstSlot` on. */
export function emit(fn: MachineFunction<Instruction>, firstSlot: number): Instruction[] {
  const code: Instruction[] = [];
  const ends = fn.blocks.map(({ instrs }) => code.push(...instrs.flatMap((instr) => expand(instr, firstSlot))));
  for (const { index, successors } of fn.blocks) {
    const next = successors[Cfg.linear].at(-1);
    if (!next) continue;
    const [jump, start] = [ends[index] - 1, ends[next.index - 1]];
    // All trips round a loop end at its last jump, where a quad's pixels meet.
    const lastJump = ends[Math.max(...next.predecessors[Cfg.linear].map((block) => block.index))] - 1;
    if (next.index > index) code[jump] = { ...code[jump], immediate: start };
    else if (jump < lastJump) code[jump] = { ...code[jump], immediate: lastJump };
    else code[jump] = { ...blank, opcode: 'repeat', immediate: start };
  }
  return code;
}

function expand(instr: MachineInstr<Instruction>, firstSlot: number): Instruction[] {
  const { kind, data, slot, defRegisters, useRegisters } = instr;
  if (kind === Kind.spill) return [move(firstSlot + slot, useRegisters[0])];
  if (kind === Kind.reload) return [move(defRegisters[0], firstSlot + slot)];
  if (kind === Kind.target) {
    const sources = data.sources.map((source, i) => ({
      swizzle: source.swizzle,
      register: useRegisters[i] < 0 ? source.register : useRegisters[i],
    }));
    return [{ ...data, destination: defRegisters.at(0) ?? data.destination, sources }];
  }
  const code: Instruction[] = [];
  sequenceMoves(defRegisters, useRegisters, {
    move: (to, from) => from >= 0 && code.push(move(to, from)),
    swap: (a, b) => code.push(move(Fixed.spare, a), move(a, b), move(b, Fixed.spare)),
  });
  return code;
}
