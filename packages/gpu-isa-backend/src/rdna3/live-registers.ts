/** Register pressure in the finished code. A write ends the life of a register's old value, whatever lanes it reaches. */
import { isBranch } from './finish/code.js';
import { registersRead, registersWritten } from './finish/register-list.js';
import { isVgpr, op, SGPR_COUNT, type Instruction } from './isa/index.js';

/** How many registers are live after each instruction of `list`, in which branches name instructions. */
export function countLiveRegisters(list: readonly Instruction[]): Record<'vgprs' | 'sgprs', number[]> {
  const counts = { vgprs: list.map(() => 0), sgprs: list.map(() => 0) };
  const liveAtTarget = new Map(list.filter(isBranch).map(({ target }) => [target, new Set<number>()]));
  // A sweep carries what is live at a loop's start round to its end, so there are about as many as loops nest.
  for (let grew = true; grew;) {
    grew = false;
    const live = new Set<number>();
    for (let index = list.length - 1; index >= 0; index--) {
      const instruction = list[index];
      const { op: opcode, target } = instruction;
      if (opcode === op.s_branch || opcode === op.s_endpgm) live.clear();
      for (const register of liveAtTarget.get(target) ?? []) live.add(register);

      const registers = [...live];
      counts.vgprs[index] = registers.filter(isVgpr).length;
      counts.sgprs[index] = registers.filter((register) => register < SGPR_COUNT).length;

      for (const register of registersWritten(instruction)) live.delete(register);
      for (const register of registersRead(instruction)) live.add(register);
      const known = liveAtTarget.get(index);
      if (!known || known.size === live.size) continue;
      liveAtTarget.set(index, new Set(live));
      grew = true;
    }
  }
  return counts;
}
