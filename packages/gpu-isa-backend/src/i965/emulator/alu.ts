/** The instructions that compute. */
import { fromHalf, toHalf } from './halves.js';
import { IllegalCode, isNull, typeBytes, type Instruction, type Operand } from '../isa/instruction.js';
import { mathFunctions, nameOf, opcodes, type Condition, type OpcodeName } from '../isa/opcodes.js';
import { reader, writer, type Reader } from './operands.js';
import { accumulatorWord, enabledChannels, flagHalf, predicateOf, type Step, type ThreadState } from './state.js';

type Meaning = (a: number, b: number, c: number) => number;
/** Fills in the result of every channel. */
type Kernel = (thread: ThreadState, result: Float64Array) => void;

const { fround, clz32 } = Math;
const lowestBit = (a: number): number => 31 - clz32(a & -a);
const bitsOf = (a: number): string => (a >>> 0).toString(2).padStart(32, '0');

const meanings: Readonly<Partial<Record<OpcodeName | keyof typeof mathFunctions, Meaning>>> = {
  not: (a) => ~a,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shr: (a, b) => a >>> b,
  shl: (a, b) => a << b,
  asr: (a, b) => a >> b,
  f32to16: toHalf,
  f16to32: fromHalf,
  bfrev: (a) => parseInt(Array.from(bitsOf(a)).reverse().join(''), 2),
  bfi1: (count, offset) => ((1 << count) - 1) << offset,
  bfi2: (mask, insert, base) => ((insert << lowestBit(mask)) & mask) | (base & ~mask),
  add: (a, b) => a + b,
  mul: (a, b) => a * b,
  frc: (a) => a - Math.floor(a),
  rndu: Math.ceil,
  rndd: Math.floor,
  rnde: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  rndz: Math.trunc,
  lzd: clz32,
  fbh: (a) => (a === 0 || a === -1 ? -1 : clz32(a < 0 ? ~a : a)),
  fbl: lowestBit,
  cbit: (a) => bitsOf(a).replaceAll('0', '').length,
  mad: (a, b, c) => a + b * c,
  lrp: (t, b, a) => fround(b * t) + fround(a * fround(1 - t)),
  inv: (a) => 1 / a,
  log: Math.log2,
  exp: (a) => 2 ** a,
  sqrt: Math.sqrt,
  rsq: (a) => 1 / Math.sqrt(a),
  sin: Math.sin,
  cos: Math.cos,
  pow: (a, b) => Math.abs(a) ** b,
  intdiv: (a, b) => (b === 0 ? -1 : Math.trunc(a / b)),
  intmod: (a, b) => (b === 0 ? -1 : a % b),
};

function holds(condition: Condition, a: number, b: number): boolean {
  if (condition === 'e' || condition === 'ne') return (a === b) === (condition === 'e');
  if (a === b) return condition === 'ge' || condition === 'le';
  return condition === 'g' || condition === 'ge' ? a > b : a < b;
}

function eachChannel([first, second = first, third = first]: readonly Reader[], meaning: Meaning): Kernel {
  return (thread, result) => {
    const a = first(thread);
    const b = second === first ? a : second(thread);
    const c = third === first ? a : third(thread);
    for (let i = 0; i < result.length; i++) result[i] = meaning(a[i], b[i], c[i]);
  };
}

/** With a condition it is a minimum or a maximum, which passes over a NaN. */
function select(instr: Instruction, [first, second]: readonly Reader[]): Kernel {
  const { condition } = instr;
  if (condition !== 'none')
    return eachChannel([first, second], (a, b) => (holds(condition, a, b) || Number.isNaN(b) ? a : b));
  const predicate = predicateOf(instr);
  return (thread, result) => {
    const [a, b, chosen] = [first(thread), second(thread), predicate(thread)];
    for (let i = 0; i < result.length; i++) result[i] = (chosen >> i) & 1 ? a[i] : b[i];
  };
}

function dot({ opcode }: Instruction, [first, second]: readonly Reader[]): Kernel {
  const count = opcode === 'dp2' ? 2 : opcode === 'dp4' ? 4 : 3;
  return (thread, result) => {
    const [a, b] = [first(thread), second(thread)];
    for (let at = 0; at < result.length; at += 4) {
      let sum = fround(a[at] * b[at]);
      for (let i = at + 1; i < at + count; i++) sum = fround(sum + fround(a[i] * b[i]));
      result.fill(opcode === 'dph' ? sum + b[at + 3] : sum, at, at + 4);
    }
  };
}

/** The two weights of eight channels are in two registers, and those of the next eight follow. */
function plane({ sources }: Instruction): Kernel {
  const [terms, weights] = sources.map(({ at }) => at / 4);
  return ({ floats }, result) => {
    const [p, q, r] = [floats[terms], floats[terms + 1], floats[terms + 3]];
    for (let c = 0; c < result.length; c++) {
      const at = weights + c + (c & 8);
      result[c] = p * floats[at] + q * floats[at + 8] + r;
    }
  };
}

/** `mach` finishes the product that a `mul` has begun in the accumulator, where it leaves the low word. */
function multiplyHigh(instr: Instruction, [first, second]: readonly Reader[]): Kernel {
  const enabled = enabledChannels(instr);
  return (thread, result) => {
    const [a, b, channels] = [first(thread), second(thread), enabled(thread)];
    for (let c = 0; c < result.length; c++) {
      if (((channels >> c) & 1) === 0) continue;
      if (thread.words[accumulatorWord + c] !== Math.imul(a[c], b[c] & 0xffff))
        throw new IllegalCode('the accumulator does not hold the product with the low word');
      result[c] = Number((BigInt(a[c]) * BigInt(b[c])) >> 32n);
      thread.words[accumulatorWord + c] = Math.imul(a[c], b[c]);
    }
  };
}

function kernelOf(instr: Instruction, sources: readonly Operand[]): Kernel {
  const { opcode, condition } = instr;
  if (opcode === 'pln') return plane(instr);
  const readers = sources.map((source) => reader(instr, source));
  if (opcode === 'mov') return (thread, result) => result.set(readers[0](thread));
  if (opcode === 'sel') return select(instr, readers);
  if (opcode === 'mach') return multiplyHigh(instr, readers);
  if (opcode.startsWith('dp')) return dot(instr, readers);
  if (opcode === 'cmp') return eachChannel(readers, (a, b) => (holds(condition, a, b) ? -1 : 0));
  if (opcode === 'bfe')
    return eachChannel(readers, (count, offset, a) => extract(a, offset & 31, count & 31, sources[0].type === 'D'));
  // The multiplier is 32 by 16 bits: it does not read the high word of a second integer.
  if (opcode === 'mul' && sources[1].type.endsWith('D')) return eachChannel(readers, (a, b) => a * (b & 0xffff));
  const meaning = meanings[opcode === 'math' ? (nameOf(mathFunctions, instr.function) ?? opcode) : opcode];
  if (!meaning) throw new IllegalCode(`the math function ${instr.function} is not modelled`);
  return eachChannel(readers, meaning);
}

function extract(a: number, offset: number, count: number, signed: boolean): number {
  const raised = (signed ? a >> offset : a >>> offset) << (32 - count);
  return count === 0 ? 0 : signed ? raised >> (32 - count) : raised >>> (32 - count);
}

/** A comparison writes a mask, and a plain move or select keeps the bits of a float, whatever they are. */
function withRawTypes(instr: Instruction, sources: readonly Operand[]): [Operand, ...Operand[]] {
  const { opcode, destination, saturate, condition } = instr;
  const raw = (one: Operand): Operand => (typeBytes[one.type] === 4 ? { ...one, type: 'D' } : one);
  if (opcode === 'cmp') return [raw(destination), ...sources];
  const isPlain = (opcode === 'mov' || opcode === 'sel') && !saturate && condition === 'none';
  const isRaw = isPlain && [destination, ...sources].every(({ type, negate, abs }) => type === 'F' && !negate && !abs);
  return isRaw ? [raw(destination), ...sources.map(raw)] : [destination, ...sources];
}

export function aluStep(instr: Instruction): Step {
  const { opcode, size, condition, quarter } = instr;
  if (instr.writesAccumulator && opcode !== 'mach') throw new IllegalCode('an implicit accumulator is not modelled');
  const read = instr.sources.slice(0, opcodes[opcode].sources).filter((source) => !isNull(source));
  const [destination, ...sources] = withRawTypes(instr, read);
  const kernel = kernelOf(instr, sources);
  const write = writer({ ...instr, destination }, opcode !== 'cmp' && sources[0].type.endsWith('F'));
  const enabled = enabledChannels(instr);
  const result = new Float64Array(size);
  const setsFlags = condition !== 'none' && opcode !== 'sel';
  const [half, shift] = [flagHalf(instr.flag), 8 * quarter];
  const test = opcode === 'cmp' ? 'ne' : condition;
  return (thread) => {
    const channels = enabled(thread);
    if (channels === 0) return;
    kernel(thread, result);
    write(thread, result, channels);
    if (!setsFlags) return;
    let bits = 0;
    for (let c = 0; c < size; c++) if (holds(test, result[c], 0)) bits |= 1 << c;
    thread.halves[half] = (thread.halves[half] & ~(channels << shift)) | ((bits & channels) << shift);
  };
}
