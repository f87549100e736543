/**
 * What a shader leaves to the compiler, found by experiment. A variant of it either rounds its inexact arithmetic a
 * little differently, or fills what is undefined differently. A result that moves under that may move under a pass too.
 */
import { memberCount, memberType, type Bits, type BitSize, type Type } from '@tepui/core';
import type { Builder } from '../build/builder.js';
import { cloneShader } from '../build/clone.js';
import { rewriteInstrs } from '../build/rewrite.js';
import { FloatControls, type AluInstr, type Instr, type Value } from '../ir/instr.js';
import { hasIndex } from '../ir/narrow.js';
import { ownBitSize } from '../ir/query.js';
import type { Shader } from '../ir/shader.js';
import type { AluOp } from '../ops/alu-op.js';
import { alu, isVec } from '../ops/alu.js';
import { intrinsics } from '../ops/intrinsics.js';
import { decodeScalar, encodeFloat, encodeInt, type Scalar } from '../ops/scalars.js';
import { isUndefined, roundingOf } from './liberties.js';
import { arbitraryBits, deviation, type Variant } from './world/run.js';
import { hash, keyOf } from './world/seeds.js';

export function variantOf(original: Shader, variant: Variant): Shader {
  const shader = cloneShader(original);
  if (variant.error === 0) fillVariables(shader, variant);
  rewriteInstrs(shader, 'all', (b, instr) =>
    (variant.error > 0 ? roundedOtherwise : definedOtherwise)(b, instr, variant),
  );
  return shader;
}

function fillVariables(shader: Shader, variant: Variant): void {
  let draws = 0;
  const scalars = (type: Type): Bits[] => {
    if (type.kind === 'pointer') return [0n];
    if (type.kind === 'scalar') return [arbitraryBits(variant, type.bitSize, draws++)];
    return Array.from({ length: memberCount(type) }).flatMap((_, i) => scalars(memberType(type, i)));
  };
  for (const variable of [shader.variables, ...shader.functions.map(({ locals }) => locals)].flat()) {
    if (['local', 'private', 'shared'].includes(variable.mode)) variable.initializer ??= scalars(variable.type);
  }
}

type Operands = readonly (number | bigint)[];

/** A copy of the instruction with another meaning, which gets the operands and the opcode's own meaning. */
function reinterpreted(
  b: Builder,
  instr: AluInstr,
  meaning: (operands: Operands, own: (operands: Operands) => Scalar) => Scalar,
): Value {
  const { op } = instr;
  const count = op.sources.reduce((sum, { components }) => sum + (components || 1), 0);
  const wrap =
    (own: (...operands: never[]) => Scalar) =>
    (...all: Operands) =>
      meaning(all.slice(0, count), (operands) => own(...([...operands, ...all.slice(count)] as never[])));
  const changed: AluOp = { ...op, meaning: wrap(op.meaning), wide: op.wide && wrap(op.wide) };
  const copy = b.startAlu(changed, instr.components);
  op.sources.forEach((_, i) => copy.setSrc(i, b.aluSource(instr, i)));
  return b.finishAlu(copy);
}

const smallestFloat = (bitSize: BitSize) => (bitSize === 16 ? 2 ** -24 : bitSize === 32 ? 2 ** -149 : 2 ** -1074);

function roundedOtherwise(b: Builder, instr: Instr, variant: Variant): Value | undefined {
  const off = (key: number) => deviation(variant, keyOf(instr.id, key));
  if (instr.kind === 'intrinsic') {
    const { op } = instr;
    const fine = op === intrinsics.ddx ? intrinsics.ddx_fine : op === intrinsics.ddy ? intrinsics.ddy_fine : undefined;
    if (fine && variant.id % 2) return b.intrinsic(fine, instr.sources(), {}, instr.components, instr.bitSize);
    if (!hasIndex(instr, 'reduction') || !['fadd', 'fmul'].includes(instr.data.reduction)) return undefined;
    // The lanes may be combined in any order. Terms that cancel must be off by different amounts for that to show.
    const error = variant.error * (instr.bitSize === 16 ? 2 ** 10 : 1);
    const jitter: AluOp = { ...alu.fneg, meaning: (x) => x * (1 + error * off(Number(encodeFloat(x, 32)))) };
    instr.setSrc(0, b.alu(jitter, instr.src(0)));
    return instr;
  }
  const rounding = instr.kind === 'alu' ? roundingOf(instr) : undefined;
  if (instr.kind !== 'alu' || !rounding) return undefined;
  const error = variant.error * rounding.scale;
  const factors = Array.from({ length: 9 }, (_, i) => 1 + error * off(i));
  const hasFloatSources = instr.op.sources.every(({ type }) => type === 'float');
  const shift = off(-1) * Math.max(variant.error * rounding.absolute, smallestFloat(instr.bitSize));
  return reinterpreted(b, instr, (operands, own) => {
    // Perturbing the sources too exposes cancellation inside one instruction, such as a dot product.
    const result = own(hasFloatSources ? operands.map((x, i) => Number(x) * factors[i % 8]) : operands);
    if (instr.op.result.type !== 'float' || (result === 0 && rounding.absolute === 0)) return result;
    return Number(result) * factors[8] + shift;
  });
}

function definedOtherwise(b: Builder, instr: Instr, variant: Variant): Value | undefined {
  const { id, bitSize, components } = instr;
  const arbitrary = (channel: number) => arbitraryBits(variant, bitSize, keyOf(id, channel));
  if (instr.kind === 'undef')
    return b.constant(
      Array.from({ length: components }, (_, i) => arbitrary(i)),
      bitSize,
    );
  if (instr.kind !== 'alu' || instr.op === alu.mov || instr.op === alu.bcsel || isVec(instr.op)) return undefined;

  const { type } = instr.op.result;
  const mayBeUndefined = isUndefined(instr, ownBitSize(instr));
  if (!mayBeUndefined && type !== 'float') return undefined;
  const keepsZeros = instr.controls & (FloatControls.exact | FloatControls.preserveSignedZero);
  const zero = hash(variant.id, id) < 0.5 ? -0 : 0;
  const value = reinterpreted(b, instr, (operands, own) => {
    const result = own(operands);
    if (mayBeUndefined?.(operands.map(Number), Number(result))) return decodeScalar(arbitrary(0), type, bitSize);
    return result === 0 && type === 'float' && !keepsZeros ? zero : result;
  });
  // Nothing is promised of the sign and the payload of a NaN.
  return type === 'float' ? b.bcsel(b.fneu(value, value), b.constant([encodeInt(-1, bitSize)], bitSize), value) : value;
}
