/** Reads operands, with their modifiers. */
import {
  Flag,
  has,
  inlineConstantWord,
  isInlineConstant,
  isScalarRegister,
  isVgpr,
  LITERAL,
  op,
  Property,
  SCC,
  usesDpp,
  VGPR0,
  type Instruction,
  type OperandType,
} from '../../isa/index.js';
import { laneCount, type Row, type Wave } from '../wave.js';
import { LanePattern } from './dpp.js';
import { halfFromBits, smallestNormal } from './floats.js';

const signBit = 1 << 31;
const exponentBits = 0x7f800000;

export function flushSingles(to: Int32Array, from: Int32Array): void {
  for (let lane = 0; lane < laneCount; lane++) to[lane] = from[lane] & exponentBits ? from[lane] : from[lane] & signBit;
}

export function flushNumbers(values: Float64Array, bits: number): void {
  const limit = smallestNormal(bits);
  for (let lane = 0; lane < laneCount; lane++) if (Math.abs(values[lane]) < limit) values[lane] *= 0;
}

function constantWord(code: number, literal: number, type: OperandType, word: number): number {
  if (isInlineConstant(code)) return inlineConstantWord(code, type, word) | 0;
  if (code !== LITERAL) return 0;
  if (type.float && type.bits === 64) return word === 1 ? literal | 0 : 0;
  return word === 0 ? literal | 0 : type.signExtends ? literal >> 31 : 0;
}

/** An accumulator is one more source, after those that the table lists. */
function operandAt(instruction: Instruction, index: number): readonly [code: number, type: OperandType | undefined] {
  const { op: opcode, dst } = instruction;
  const isAccumulator = index === opcode.sources.length && has(opcode, Property.readsDst) && opcode.unit === 'valu';
  return isAccumulator ? [dst, opcode.dst] : [instruction.source(index), opcode.sources[index]];
}

/** One 32-bit word of an operand. A word that the operand lacks is zero. */
export class Source {
  private readonly vgpr: number;
  private readonly register: number;
  /** Of a lane mask, each half of a wave reads its own word. */
  private readonly isMask: boolean;
  private readonly constant: number;
  private readonly slot: number;
  private readonly keep: number;
  private readonly flip: number;
  private readonly pattern: LanePattern | undefined;
  /** It is flushed to zero unless the denormal mode has one of these bits; or never, if this is negative. */
  private readonly keptBy: number;

  constructor(instruction: Instruction, index: number, word = 0, typeOverride?: OperandType) {
    const [code, listedType] = operandAt(instruction, index);
    const type = typeOverride ?? listedType;
    const present = type !== undefined && word < type.dwords;
    this.vgpr = present && isVgpr(code) ? code - VGPR0 + word : -1;
    this.register = present && (isScalarRegister(code) || (code === SCC && word === 0)) ? code + word : -1;
    this.isMask = type?.laneMask ?? false;
    this.constant = present ? constantWord(code, instruction.literal, type, word) : 0;
    this.slot = 2 * index + word;
    this.pattern = index === 0 && usesDpp(instruction) ? new LanePattern(instruction) : undefined;

    const isSingle = type?.float === true && type.bits === 32 && !type.packed;
    this.keep = isSingle && (instruction.abs >> index) & 1 ? ~signBit : -1;
    this.flip = isSingle && (instruction.neg >> index) & 1 ? signBit : 0;
    const isArithmetic = isSingle && instruction.op !== op.v_cndmask_b32 && !has(instruction.op, Property.testsClass);
    this.keptBy = !isArithmetic ? -1 : has(instruction.op, Property.transcendental) ? 0 : 1;
  }

  scalar(wave: Wave): number {
    return this.register < 0 ? this.constant : wave.scalars[this.isMask ? this.register + wave.half : this.register];
  }

  row(wave: Wave): Row {
    const temporary = wave.temporaries[this.slot];
    const out = temporary.ints;
    const { keep, flip } = this;
    const flushes = this.keptBy >= 0 && (wave.denormals32 & this.keptBy) === 0;
    if (this.vgpr < 0) {
      const word = (this.scalar(wave) & keep) ^ flip;
      const value = flushes && !(word & exponentBits) ? word & signBit : word;
      for (let lane = 0; lane < laneCount; lane++) out[lane] = value;
      return temporary;
    }
    let row = wave.vgprs[this.vgpr];
    if (this.pattern) {
      this.pattern.gather(out, row.ints, wave.exec);
      row = temporary;
    }
    if (keep !== -1 || flip !== 0) {
      const { ints } = row;
      for (let lane = 0; lane < laneCount; lane++) out[lane] = (ints[lane] & keep) ^ flip;
      row = temporary;
    }
    if (!flushes) return row;
    flushSingles(out, row.ints);
    return temporary;
  }
}

/** How a `NumberSource` reads 16 bits. */
export interface HalfChoice {
  readonly type?: OperandType;
  readonly high: number;
  readonly neg: number;
  readonly abs: number;
}

/** An operand of any width, as a number in each lane. Integers have at most 32 bits. */
export class NumberSource {
  private readonly low: Source;
  private readonly high: Source | undefined;
  private readonly bits: number;
  private readonly float: boolean;
  private readonly shift: number;
  private readonly negates: boolean;
  private readonly takesMagnitude: boolean;
  private readonly flushes: boolean;

  constructor(
    instruction: Instruction,
    private readonly index: number,
    private readonly signed: boolean,
    half: HalfChoice = { high: instruction.opsel, neg: instruction.neg, abs: instruction.abs },
  ) {
    const type = half.type ?? operandAt(instruction, index)[1];
    this.bits = !type ? 0 : type.packed ? 16 : type.bits;
    this.float = type?.float ?? false;
    this.low = new Source(instruction, index, 0, type);
    this.high = this.bits === 64 ? new Source(instruction, index, 1) : undefined;
    this.shift = (half.high >> index) & 1 ? 0 : 16;
    this.negates = this.bits !== 32 && ((half.neg >> index) & 1) === 1;
    this.takesMagnitude = this.bits !== 32 && ((half.abs >> index) & 1) === 1;
    this.flushes = this.float && this.bits !== 32 && !has(instruction.op, Property.testsClass);
  }

  values(wave: Wave): Float64Array {
    const out = wave.numbers[this.index];
    if (this.bits === 0) return out;
    const { ints, floats } = this.low.row(wave);
    const { shift } = this;
    if (this.high) {
      const high = this.high.row(wave).ints;
      const words = wave.numberWords[this.index];
      for (let lane = 0; lane < laneCount; lane++) {
        words[2 * lane] = ints[lane];
        words[2 * lane + 1] = high[lane];
      }
    } else if (this.bits === 16 && this.float) {
      for (let lane = 0; lane < laneCount; lane++) out[lane] = halfFromBits((ints[lane] << shift) >>> 16);
    } else if (this.bits === 16) {
      const mask = this.signed ? -1 : 0xffff;
      for (let lane = 0; lane < laneCount; lane++) out[lane] = ((ints[lane] << shift) >> 16) & mask;
    } else if (this.float) {
      for (let lane = 0; lane < laneCount; lane++) out[lane] = floats[lane];
    } else if (this.signed) {
      for (let lane = 0; lane < laneCount; lane++) out[lane] = ints[lane];
    } else {
      for (let lane = 0; lane < laneCount; lane++) out[lane] = ints[lane] >>> 0;
    }
    if (this.takesMagnitude) for (let lane = 0; lane < laneCount; lane++) out[lane] = Math.abs(out[lane]);
    if (this.negates) for (let lane = 0; lane < laneCount; lane++) out[lane] = -out[lane];
    if (this.flushes && !(wave.denormals16And64 & 1)) flushNumbers(out, this.bits);
    return out;
  }
}

export const isClamped = ({ flags }: Instruction): boolean => (flags & Flag.clamp) !== 0;

export const isSigned = (instruction: Instruction): boolean => has(instruction.op, Property.signed);
