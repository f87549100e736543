/** What Ivy Bridge forbids in an instruction (its manual, volume 4 part 3, sections 3.3.9 and 6). */
import {
  Arf,
  firstEndRegister,
  isIntegerDivision,
  isNull,
  registerBytes,
  registerCount,
  swizzled,
  typeBytes,
} from './instruction.js';
import type { Instruction, Operand } from './instruction.js';
import { descriptorField } from './messages.js';
import { isSend, opcodes } from './opcodes.js';

/** The byte of its file at which a channel of a source is. */
export function sourceByte({ align16 }: Instruction, source: Operand, channel: number): number {
  const { at, type, vertical, width, horizontal, swizzle } = source;
  const element =
    align16 && width === 4
      ? (channel >> 2) * vertical + swizzled(swizzle, channel & 3)
      : Math.floor(channel / width) * vertical + (channel % width) * horizontal;
  return at + element * typeBytes[type];
}

export const destinationByte = ({ destination: { at, type, horizontal } }: Instruction, channel: number): number =>
  at + channel * horizontal * typeBytes[type];

/** Whether sixteen channels of it must be done as two instructions of eight. */
export function isSimd8Only(instr: Instruction): boolean {
  const { opcode, align16, destination } = instr;
  return align16 || opcode === 'mach' || isIntegerDivision(instr) || (opcode === 'cmp' && !isNull(destination));
}

const isFloat = ({ type }: Operand): boolean => type === 'F' || type === 'VF';
const isModified = ({ negate, abs }: Operand): boolean => negate || abs;
const isAccumulator = ({ file, at }: Operand): boolean => file === 'arf' && at >> 5 === Arf.accumulator;
const takes = ({ opcode }: Instruction, what: string): boolean => opcodes[opcode].takes.includes(what);

/** Each is true of an instruction that breaks it. It is given the sources that the instruction reads. */
const rules: Readonly<Record<string, (instr: Instruction, sources: readonly Operand[]) => boolean>> = {
  'it cannot saturate': (instr) => instr.saturate && !takes(instr, 's'),
  'it takes no conditional modifier': (instr) => instr.condition !== 'none' && !takes(instr, 'c'),
  'it takes no source modifier': (instr, sources) =>
    sources.some(isModified) && (!takes(instr, 'm') || isIntegerDivision(instr)),
  'a source has the wrong type': ({ opcode }, sources) =>
    sources.some((source) => opcodes[opcode].types === (isFloat(source) ? 'integer' : 'float')),
  'floats and integers are mixed': (_, sources) => sources.some((source) => isFloat(source) !== isFloat(sources[0])),
  'only the last of two sources can be an immediate': ({ opcode, sources }) =>
    opcodes[opcode].sources > 1 && sources[0].file === 'immediate',
  'its operands must be general registers': ({ opcode, destination }, sources) =>
    (opcode === 'math' || sources.length === 3) && [destination, ...sources].some(({ file }) => file !== 'grf'),
  'three sources need Align16': ({ align16 }, sources) => sources.length === 3 && !align16,
  'it cannot have sixteen channels': (instr) => instr.size > 16 || (instr.size > 8 && isSimd8Only(instr)),
  'a comparison needs a condition': ({ opcode, condition }) => opcode === 'cmp' && condition === 'none',
  'a comparison with no destination must switch threads': ({ opcode, destination, switches }) =>
    opcode === 'cmp' && isNull(destination) && !switches,
  'a select needs either a predicate or a condition': ({ opcode, predicate, condition }) =>
    opcode === 'sel' && (predicate === 0) === (condition === 'none'),
  'mach must write the accumulator': ({ opcode, writesAccumulator }) => opcode === 'mach' && !writesAccumulator,
  'integers have no second accumulator': ({ opcode, destination, quarter, size }, sources) =>
    (opcode === 'mach' || [destination, ...sources].some((one) => isAccumulator(one) && !isFloat(one))) &&
    (quarter > 0 || size > 8),
  'the plane must be a scalar at a multiple of 16 bytes': ({ opcode }, [plane]) =>
    opcode === 'pln' && (plane.at % 16 !== 0 || plane.vertical !== 0),
  'a destination needs a stride': ({ destination }) => destination.horizontal === 0,
  'a narrow destination must have the stride of the sources': ({ destination, size }, sources) =>
    size > 1 && sources.some(({ type }) => typeBytes[type] > typeBytes[destination.type] * destination.horizontal),
  'a region is malformed': (instr, sources) =>
    !instr.align16 && sources.some((source) => source.file === 'grf' && isMalformed(instr, source)),
  'an operand spans more than two registers, or leaves the file': (instr, sources) =>
    overflows(instr.destination, destinationByte(instr, instr.size - 1)) ||
    sources.some((source) => overflows(source, sourceByte(instr, source, instr.size - 1))),
};

function isMalformed({ size }: Instruction, { at, type, vertical, width, horizontal }: Operand): boolean {
  if (width > size || (width === 1 && horizontal !== 0) || (size === 1 && vertical !== 0)) return true;
  if (size === width && horizontal !== 0 && vertical !== width * horizontal) return true;
  if (vertical === 0 && horizontal === 0 && width !== 1) return true;
  return (
    at % typeBytes[type] !== 0 || (at % registerBytes) + (width - 1) * horizontal * typeBytes[type] >= registerBytes
  );
}

const overflows = ({ file, at }: Operand, lastByte: number): boolean =>
  file === 'grf' && (lastByte >> 5 >= registerCount || (lastByte >> 5) - (at >> 5) > 1);

function sendProblem({ destination, sources: [payload, descriptor] }: Instruction): string | undefined {
  if (descriptor.file !== 'immediate') return 'a descriptor in a register is not modelled';
  const [length, response] = [
    descriptorField(descriptor.at, 'length'),
    descriptorField(descriptor.at, 'responseLength'),
  ];
  const fits = ({ file, at }: Operand, count: number) =>
    file === 'grf' && at % registerBytes === 0 && at / registerBytes + count <= registerCount;
  if (length === 0 || !fits(payload, length)) return 'the message is not in whole general registers';
  if (response > 0 && !fits(destination, response)) return 'the response is not in whole general registers';
  if (descriptorField(descriptor.at, 'end') && (response > 0 || payload.at < firstEndRegister * registerBytes))
    return `the last message must be in g${firstEndRegister} or above, and have no response`;
  return undefined;
}

/** The first rule that the instruction breaks. */
export function brokenRule(instr: Instruction): string | undefined {
  const { opcode, predicate } = instr;
  if (isSend(opcode)) return sendProblem(instr);
  if (opcode === 'else' || opcode === 'endif') return predicate ? 'it cannot be predicated' : undefined;
  if (opcodes[opcode].sources === 0 || opcode === 'wait') return undefined;
  const sources = instr.sources.slice(0, opcodes[opcode].sources).filter((source) => !isNull(source));
  for (const rule in rules) if (rules[rule](instr, sources)) return rule;
  return undefined;
}
