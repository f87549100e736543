/**
 * Operand codes. Every register field of an `Instruction` holds the hardware's 9-bit source code, whatever the
 * width of the field that it is encoded in: SGPR n is n, VGPR n is 256 + n, and constants lie between.
 */
import type { OperandType } from './opcode.js';

/** An absent operand; `off` in assembly. */
export const NONE = -1;
export const SGPR_COUNT = 106;
export const VCC = 106;
export const VCC_HI = 107;
export const NULL = 124;
export const M0 = 125;
export const EXEC = 126;
export const EXEC_HI = 127;
/** The inline constant 0. */
export const ZERO = 128;
export const SCC = 253;
/** The value is the instruction's `literal`. */
export const LITERAL = 255;
export const VGPR0 = 256;

export const sgpr = (index: number): number => index;
export const vgpr = (index: number): number => VGPR0 + index;
export const isVgpr = (code: number): boolean => code >= VGPR0;
/** An SGPR, or VCC, M0 or EXEC. */
export const isScalarRegister = (code: number): boolean => code >= 0 && code < ZERO && code !== NULL;

const lastInteger = 208;
const firstFloat = 240;
const lastFloat = 248;

export const isInlineFloat = (code: number): boolean => code >= firstFloat && code <= lastFloat;
export const isInlineConstant = (code: number): boolean => (code >= ZERO && code <= lastInteger) || isInlineFloat(code);

// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/2π. Of a double, the high word.
const halves = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
// prettier-ignore
const singles = [0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983];
// prettier-ignore
const doubles = [0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000, 0x3fc45f30];
const inverseTwoPiLowWord = 0x6dc9c882;

function inlineInteger(value: number): number {
  if (value >= 0 && value <= 64) return ZERO + value;
  return value < 0 && value >= -16 ? ZERO + 64 - value : LITERAL;
}

function inlineFloat(table: readonly number[], bits: number): number {
  const index = table.indexOf(bits);
  return index < 0 ? LITERAL : firstFloat + index;
}

/** The inline constant that gives these 32 bits, or `LITERAL`. */
export function constant32(bits: number): number {
  const code = inlineInteger(bits | 0);
  return code === LITERAL ? inlineFloat(singles, bits >>> 0) : code;
}

/** Likewise for a 16-bit operand. Only a float operand can use the inline floats. */
export function constant16(bits: number, float: boolean): number {
  const code = inlineInteger((bits << 16) >> 16);
  return code === LITERAL && float ? inlineFloat(halves, bits & 0xffff) : code;
}

/** Likewise for a 64-bit operand. A literal is the high word of a double, but the low word of an integer. */
export function constant64(low: number, high: number): number {
  const code = (high | 0) === low >> 31 ? inlineInteger(low | 0) : LITERAL;
  if (code !== LITERAL) return code;
  const float = inlineFloat(doubles, high >>> 0);
  return low >>> 0 === (float === lastFloat ? inverseTwoPiLowWord : 0) ? float : LITERAL;
}

/** One 32-bit word of an inline constant, as an operand of this type sees it. */
export function inlineConstantWord(code: number, type: OperandType, word = 0): number {
  if (!isInlineFloat(code)) {
    const value = code <= ZERO + 64 ? code - ZERO : ZERO + 64 - code;
    return (word === 0 ? value : value >> 31) >>> 0;
  }
  if (type.bits === 64) {
    if (word === 1) return doubles[code - firstFloat];
    return code === lastFloat ? inverseTwoPiLowWord : 0;
  }
  return (type.float && (type.bits === 16 || type.packed) ? halves : singles)[code - firstFloat];
}
