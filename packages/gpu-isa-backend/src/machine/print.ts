/**
 * Machine SSA as text for people. A result shows its file, and after allocation every value shows its register:
 *
 *     block 1: from 0 2, loop depth 1
 *       %4:s = phi %1, %7
 *       [%5:v %6:v] = load [%2 %3], %4
 *       -> 3 2
 */
import { Cfg, isConstant, isPinned, isValue, Kind, pinnedRegister } from './ir.js';
import type { MachineBlock, MachineFunction, MachineInstr, Operand } from './ir.js';

/** What only the target can spell. */
export interface MachineSyntax<Instr> {
  /** One of the target's instructions, without its results. `operands` has the text of each source or tuple. */
  instruction(instr: Instr, operands: string[]): string;
  /** By default, the file's name and the index in it. Pinned registers need this, as they may be in no file. */
  register?(register: number): string;
  /** What to show of a result until it has a register. By default, its file and any width: `r`, `r*4`. */
  type?(value: number): string | undefined;
  /** By default, small integers are decimal and the rest hexadecimal. */
  constant?(bits: number): string | undefined;
}

const kindNames = Object.keys(Kind);

/** Prints a function, at any point from selection to allocation. */
export function printMachineFunction<D, I extends MachineInstr<D>>(
  fn: MachineFunction<D, I>,
  syntax: MachineSyntax<I>,
): string {
  const registerText = (register: number): string => {
    const file = fn.files.find(({ first, count }) => register >= first && register < first + count);
    return syntax.register?.(register) ?? (file ? `${file.name}${register - file.first}` : `register${register}`);
  };
  const constantText = (bits: number): string =>
    syntax.constant?.(bits) ?? (Math.abs(bits) < 1024 ? String(bits) : `0x${(bits >>> 0).toString(16)}`);
  const operandText = (operand: Operand, register: number, isResult: boolean): string => {
    if (isConstant(operand)) return constantText(fn.bitsOf(operand));
    if (isPinned(operand)) return registerText(pinnedRegister(operand));
    if (!isValue(operand)) return '_';
    if (register >= 0) return `%${operand}:${registerText(register)}`;
    if (!isResult) return `%${operand}`;
    const width = fn.widthOf[operand] > 1 ? `*${fn.widthOf[operand]}` : '';
    return `%${operand}:${syntax.type?.(operand) ?? fn.files[fn.fileOf[operand]].name + width}`;
  };
  const texts = (operands: readonly Operand[], registers: readonly number[], isResult: boolean): string[] =>
    operands.map((operand, i) => operandText(operand, registers.at(i) ?? -1, isResult));

  const instrText = (instr: I): string => {
    const { kind, defs, uses, defRegisters, useRegisters, slot } = instr;
    const sources = inTuples(texts(uses, useRegisters, false), instr.useWidths);
    if (kind === Kind.moves)
      return `moves ${sources.map((from, i) => `${from} -> ${registerText(defRegisters[i])}`).join(', ')}`;
    if (slot >= 0) sources.push(`slot ${slot}`);
    const operation =
      kind === Kind.target ? syntax.instruction(instr, sources) : `${kindNames[kind]} ${sources.join(', ')}`;
    const results = inTuples(texts(defs, defRegisters, true), instr.defWidths);
    if (instr.writeMask !== 0)
      results[0] += `.${'xyzw'.replace(/./g, (name, c: number) => ((instr.writeMask >> c) & 1 ? name : ''))}`;
    return results.length > 0 ? `${results.join(', ')} = ${operation}` : operation;
  };

  const hasLanes = fn.files.some(({ cfg }) => cfg === Cfg.logical);
  const lines = fn.blocks.flatMap((block) => {
    const body = [...block.phis, ...block.instrs].map(instrText);
    const next = block.successors[Cfg.linear];
    if (next.length > 1 || next.some(({ index }) => index !== block.index + 1)) body.push(`-> ${indices(next)}`);
    return [heading(block, hasLanes), ...body.map((line) => `  ${line}`)];
  });
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

function inTuples(texts: string[], widths: readonly number[] | undefined): string[] {
  return widths?.map((width) => (width > 1 ? `[${texts.splice(0, width).join(' ')}]` : texts.splice(0, 1)[0])) ?? texts;
}

const indices = (blocks: readonly { index: number }[]): string => blocks.map(({ index }) => index).join(' ');

/** Where lanes come from is shown only if it differs from where the wave does. */
function heading<D>({ index, predecessors, loopDepth }: MachineBlock<D>, hasLanes: boolean): string {
  const [lanes, wave] = [indices(predecessors[Cfg.logical]), indices(predecessors[Cfg.linear])];
  const notes = wave === '' ? [] : [`from ${wave}`];
  if (hasLanes && lanes !== wave) notes.push(lanes === '' ? 'no lanes' : `lanes from ${lanes}`);
  if (loopDepth > 0) notes.push(`loop depth ${loopDepth}`);
  return `block ${index}: ${notes.join(', ')}`;
}
