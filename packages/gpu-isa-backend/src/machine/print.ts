import { Cfg, isConstant, isPinned, isValue, Kind, pinnedRegister } from './ir.js';
import type { MachineFunction, MachineInstr } from './ir.js';

const kindNames = Object.keys(Kind);

/** Machine SSA as text for people, with registers once it has them. `describe` names a target's instruction. */
export function printMachineFunction<D>(fn: MachineFunction<D>, describe: (data: D) => string): string {
  const operandText = (operand: number, register: number | undefined): string => {
    if (isConstant(operand)) return `0x${(fn.bitsOf(operand) >>> 0).toString(16)}`;
    if (isPinned(operand)) return `r${pinnedRegister(operand)}`;
    if (!isValue(operand)) return '_';
    const file = fn.files[fn.fileOf[operand]];
    return `%${operand}:${file.name}${register === undefined ? '' : register - file.first}`;
  };
  const listText = (operands: readonly number[], registers: readonly number[], widths?: readonly number[]): string => {
    const texts = operands.map((operand, i) => operandText(operand, registers.at(i)));
    const grouped = widths?.map((width) => (width > 1 ? `[${texts.splice(0, width).join(' ')}]` : texts.shift()));
    return (grouped ?? texts).join(', ');
  };
  const instrText = (instr: MachineInstr<D>): string => {
    const moves = instr.kind === Kind.moves;
    const defs = listText(moves ? instr.uses : instr.defs, instr.defRegisters, instr.defWidths);
    const name = instr.kind === Kind.target ? describe(instr.data) : kindNames[instr.kind];
    const slot = instr.slot < 0 ? '' : `[${instr.slot}]`;
    return `  ${defs && `${defs} = `}${name}${slot} ${listText(instr.uses, instr.useRegisters, instr.useWidths)}`;
  };
  const lines = fn.blocks.flatMap((block) => {
    const from = (cfg: Cfg): string => block.predecessors[cfg].map(({ index }) => ` ${index}`).join('');
    const heading = `block ${block.index}: logical from${from(Cfg.logical)}; linear from${from(Cfg.linear)}`;
    return [heading, ...block.phis.map(instrText), ...block.instrs.map(instrText)];
  });
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}
