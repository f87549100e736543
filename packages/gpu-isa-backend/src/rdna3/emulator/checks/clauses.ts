import { has, longestClause, op, Property, type Instruction } from '../../isa/index.js';

/** Instructions of one clause must agree in this. */
function kindOf({ op: opcode }: Instruction): string {
  const action = has(opcode, Property.atomic) ? 'atomic' : has(opcode, Property.store) ? 'store' : 'load';
  return `${opcode.unit} ${opcode.format === 'MIMG'} ${has(opcode, Property.sampler)} ${action}`;
}

/** What is wrong with the clause that the instruction at `index` starts, if it starts one. */
export function illegalClause(instructions: readonly Instruction[], index: number): string | undefined {
  const { op: opcode, imm } = instructions[index];
  if (opcode !== op.s_clause) return undefined;
  const length = (imm & 63) + 1;
  if (length > longestClause) return `a clause has at most ${longestClause} instructions, not ${length}`;
  const members = instructions.slice(index + 1, index + 1 + length).filter((member) => member.op !== op.s_nop);
  return new Set(members.map(kindOf)).size > 1 ? 'a clause holds instructions of only one kind' : undefined;
}
