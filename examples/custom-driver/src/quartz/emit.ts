/** From machine code with registers to a flat list of instructions. */
import { Kind, sequenceMoves, type MachineFunction, type MachineInstr } from '@tepui/gpu-isa-backend/machine';
import { Fixed, xyzw, type Instruction } from './isa.js';

const move = (destination: number, register: number): Instruction => ({
  opcode: 'mov',
  destination,
  mask: 15,
  sources: [{ register, swizzle: xyzw }],
  immediate: 0,
});

/** A spill slot is one of the slow registers, from `firstSlot` on. */
export function emit(fn: MachineFunction<Instruction>, firstSlot: number): Instruction[] {
  const code: Instruction[] = [];
  const starts = fn.blocks.map(({ instrs }) => code.push(...instrs.flatMap((instr) => expand(instr, firstSlot))));
  starts.unshift(0);
  // Selection has named each jump's target by its block.
  const isJump = ({ opcode }: Instruction) => opcode === 'skip' || opcode === 'repeat';
  return code.map((one) => (isJump(one) ? { ...one, immediate: starts[one.immediate] } : one));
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
