/** Instructions as text, in the syntax of Intel's `intel-gen4disasm`. */
import { decodeProgram } from './compaction.js';
import { Arf, isNull, jumpsOf, registerBytes, restrictedFloat, swizzled, typeBytes, xyzw } from './instruction.js';
import type { Instruction, Operand } from './instruction.js';
import { descriptorField, Unit } from './messages.js';
import { isSend, mathFunctions, nameOf, opcodes } from './opcodes.js';

const channels = [0, 1, 2, 3];
const hex = (bits: number, digits = 8): string => `0x${(bits >>> 0).toString(16).padStart(digits, '0')}`;

export const maskText = (mask: number): string =>
  mask === 15 ? '' : `.${channels.map((c) => (mask & (1 << c) ? 'xyzw'[c] : '')).join('')}`;

export function swizzleText(swizzle: number): string {
  const letters = channels.map((c) => 'xyzw'[swizzled(swizzle, c)]);
  return swizzle === xyzw ? '' : `.${new Set(letters).size === 1 ? letters[0] : letters.join('')}`;
}

/** With the fewest digits that give the same float. */
function floatText(bits: number): string {
  const [value] = new Float32Array(Int32Array.of(bits).buffer);
  if (Object.is(value, -0)) return '-0';
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

export function immediateText({ type, at: bits }: Pick<Operand, 'type' | 'at'>): string {
  if (type === 'F') return `${floatText(bits)}F`;
  if (type === 'VF') return `[${channels.map((c) => restrictedFloat((bits >> (8 * c)) & 255)).join(',')}]VF`;
  if (type === 'D' || type === 'W') return `${type === 'W' ? (bits << 16) >> 16 : bits}${type}`;
  return `${type === 'UW' ? hex(bits & 0xffff, 4) : hex(bits)}${type}`;
}

function registerText({ file, at, type }: Operand): string {
  const [number, element] = [Math.floor(at / registerBytes), (at % registerBytes) / typeBytes[type]];
  const kinds = { [Arf.accumulator]: 'acc', [Arf.flag]: 'f', [Arf.notification]: 'n' } as Record<number, string>;
  const name = file === 'grf' ? `g${number}` : `${kinds[number & 0xf0] ?? `arf${number >> 4}_`}${number & 15}`;
  return element ? `${name}.${element}` : name;
}

function destinationText({ destination }: Instruction): string {
  const { horizontal, mask, type } = destination;
  return isNull(destination) ? 'null' : `${registerText(destination)}<${horizontal}>${maskText(mask)}${type}`;
}

function sourceText({ align16 }: Instruction, source: Operand): string {
  if (source.file === 'immediate') return immediateText(source);
  if (isNull(source)) return 'null';
  const { negate, abs, vertical, width, horizontal, swizzle, type } = source;
  const region = `<${vertical},${width},${horizontal}>${align16 && width === 4 ? swizzleText(swizzle) : ''}`;
  return `${negate ? '-' : ''}${abs ? '(abs)' : ''}${registerText(source)}${region}${type}`;
}

const flagText = (flag: number): string => `f${flag >> 1}${flag & 1 ? '.1' : ''}`;

function predicateText({ predicate, invert, flag, align16 }: Instruction): string {
  const groups = align16 ? 'x y z w any4h all4h' : 'anyv allv any2h all2h any4h all4h any8h all8h any16h all16h';
  const group = predicate > 1 ? `.${groups.split(' ')[predicate - 2]}` : '';
  return predicate ? `(${invert ? '-' : '+'}${flagText(flag)}${group}) ` : '';
}

function operandTexts(instr: Instruction): string[] {
  const { opcode, sources } = instr;
  const row = opcodes[opcode];
  if (row.jumps) return jumpsOf(instr).slice(0, row.jumps).map(String);
  if (row.sources === 0) return [];
  const texts = [destinationText(instr), ...sources.slice(0, row.sources).map((source) => sourceText(instr, source))];
  if (!isSend(opcode)) return texts;
  const descriptor = sources[1].at;
  const lengths = `mlen ${descriptorField(descriptor, 'length')} rlen ${descriptorField(descriptor, 'responseLength')}`;
  return [...texts, nameOf(Unit, instr.function) ?? `unit${instr.function}`, `(${hex(descriptor)})`, lengths];
}

export function printInstruction(instr: Instruction, compacted = false): string {
  const { opcode, size, quarter, condition, dependencies } = instr;
  const name = [
    opcode,
    instr.saturate && '.sat',
    opcode === 'math' && ` ${nameOf(mathFunctions, instr.function) ?? instr.function}`,
    condition !== 'none' && `.${condition}${opcode === 'sel' ? '' : `.${flagText(instr.flag)}`}`,
  ];
  const options = [
    instr.align16 ? 'align16' : 'align1',
    instr.noMask && 'WE_all',
    ['', 'NoDDClr', 'NoDDChk', 'NoDDClr,NoDDChk'][dependencies],
    size === 8 ? `${quarter + 1}Q` : size === 16 && `${(quarter >> 1) + 1}H`,
    instr.switches && 'switch',
    instr.writesAccumulator && 'AccWrEnable',
    isSend(opcode) && descriptorField(instr.sources[1].at, 'end') && 'EOT',
    compacted && 'compacted',
  ];
  const head = `${predicateText(instr)}${name.filter(Boolean).join('')}(${size})`;
  return [head, ...operandTexts(instr), `{ ${options.filter(Boolean).join(' ')} }`].join(' ');
}

/** One line for each instruction of a kernel. A branch shows its distances, in units of 8 bytes. */
export function disassemble(code: Uint8Array): string[] {
  return decodeProgram(code).map(({ instr, compacted }) => printInstruction(instr, compacted));
}
