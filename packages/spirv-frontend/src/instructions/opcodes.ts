/** The SPIR-V instructions that are one NIR opcode, in functions and in specialization constants alike. */
import type { BitSize, NumberClass, SmallFloat } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import type { AluName } from '@tepui/nir';
import type { Op } from '@tepui/spirv';

/** What an operand must be. Signedness never matters. */
export type Kind = 'float' | 'integer' | 'bool' | SmallFloat;

export function kindOf(numberClass: NumberClass): Kind {
  return numberClass === 'int' || numberClass === 'uint' ? 'integer' : numberClass;
}

interface Row {
  readonly op: AluName;
  readonly operands: Kind;
  readonly swapped?: boolean;
  /** The second operand may have any width. */
  readonly shift?: boolean;
}

const float = (op: AluName): Row => ({ op, operands: 'float' });
const integer = (op: AluName): Row => ({ op, operands: 'integer' });
const bool = (op: AluName): Row => ({ op, operands: 'bool' });
const swapped = (row: Row): Row => ({ ...row, swapped: true });
const shift = (op: AluName): Row => ({ ...integer(op), shift: true });

// prettier-ignore
export const elementwise: Readonly<Partial<Record<Op, Row>>> = {
  FNegate: float('fneg'), FAdd: float('fadd'), FSub: float('fsub'), FMul: float('fmul'), FDiv: float('fdiv'),
  FRem: float('frem'), FMod: float('fmod'), QuantizeToF16: float('fquantize2f16'),
  FOrdEqual: float('feq'), FUnordNotEqual: float('fneu'),
  FOrdLessThan: float('flt'), FOrdGreaterThan: swapped(float('flt')),
  FOrdGreaterThanEqual: float('fge'), FOrdLessThanEqual: swapped(float('fge')),

  SNegate: integer('ineg'), IAdd: integer('iadd'), ISub: integer('isub'), IMul: integer('imul'),
  UDiv: integer('udiv'), SDiv: integer('idiv'), UMod: integer('umod'), SRem: integer('irem'), SMod: integer('imod'),
  IEqual: integer('ieq'), INotEqual: integer('ine'),
  ULessThan: integer('ult'), UGreaterThan: swapped(integer('ult')),
  UGreaterThanEqual: integer('uge'), ULessThanEqual: swapped(integer('uge')),
  SLessThan: integer('ilt'), SGreaterThan: swapped(integer('ilt')),
  SGreaterThanEqual: integer('ige'), SLessThanEqual: swapped(integer('ige')),

  Not: integer('inot'), BitwiseAnd: integer('iand'), BitwiseOr: integer('ior'), BitwiseXor: integer('ixor'),
  ShiftLeftLogical: shift('ishl'), ShiftRightLogical: shift('ushr'), ShiftRightArithmetic: shift('ishr'),
  BitReverse: integer('bitfield_reverse'),

  LogicalNot: bool('inot'), LogicalAnd: bool('iand'), LogicalOr: bool('ior'),
  LogicalEqual: bool('ieq'), LogicalNotEqual: bool('ine'),
};

type Conversion = readonly [from: NumberClass, to: NumberClass];

export const conversions: Readonly<Partial<Record<Op, Conversion>>> = {
  ConvertFToU: ['float', 'uint'],
  ConvertFToS: ['float', 'int'],
  ConvertSToF: ['int', 'float'],
  ConvertUToF: ['uint', 'float'],
  UConvert: ['uint', 'uint'],
  SConvert: ['int', 'int'],
  FConvert: ['float', 'float'],
};

/** The class that a conversion takes or gives, where its opcode says `named` and the type is of the class `actual`. */
export function convertedClass(named: NumberClass, actual: NumberClass): NumberClass {
  return named === 'float' && isSmallFloat(actual) ? actual : named;
}

export function conversionName([from, to]: Conversion, bitSize: BitSize): string {
  return `${from[0]}2${to[0]}${bitSize}`;
}
