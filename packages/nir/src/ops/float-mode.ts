/**
 * Arithmetic in a shader that flushes denormals or rounds towards zero. An opcode's row gives the nearest result, and this
 * file corrects that, so that the constant folder and the interpreter agree.
 */
import type { Bits, BitSize } from '@tepui/core';
import type { ShaderInfo } from '../ir/shader.js';
import { evaluateChannel, type AluOp } from './alu-op.js';
import { alu } from './alu.js';
import { exactSum, scale } from './arithmetic.js';
import { decodeFloat, decodeScalar, encodeFloat, encodeInt } from './scalars.js';

export type FloatMode = Pick<ShaderInfo, 'roundsToZero' | 'flushesDenormals'>;

export const isDefaultMode = (mode: FloatMode): boolean => !mode.roundsToZero && !mode.flushesDenormals;

/** `evaluateChannel` under `mode`. */
export function evaluateIn(mode: FloatMode, op: AluOp, bitSize: BitSize, operands: readonly Bits[], channel = 0): Bits {
  return isDefaultMode(mode)
    ? evaluateChannel(op, bitSize, operands, channel)
    : corrected(mode, op, bitSize, operands, channel);
}

function corrected(mode: FloatMode, op: AluOp, bitSize: BitSize, operands: readonly Bits[], channel: number): Bits {
  const evaluate = (part: AluOp, size: BitSize, ...given: Bits[]) => evaluateIn(mode, part, size, given);
  if (op.reduction) {
    const { channel: each, merge } = op.reduction;
    const count = operands.length / 2;
    const terms = operands.slice(0, count).map((x, i) => evaluate(each, bitSize, x, operands[count + i]));
    return terms.reduce((total, term) => evaluate(merge, op.result.bitSize || bitSize, total, term));
  }
  if (op === alu.unpack_half_2x16) return evaluate(alu.f2f32, 16, (Number(operands[0]) >>> (16 * channel)) & 0xffff);
  if (op === alu.pack_half_2x16) {
    const [low, high] = operands.map((x) => Number(evaluate(alu.f2f16, 32, x)));
    return (low | (high << 16)) >>> 0;
  }

  const sources = op.sources.flatMap((source) => Array<typeof source>(source.components || 1).fill(source));
  const flushed = operands.map((bits, i) =>
    sources[i].type === 'float' ? flush(mode, bits, sources[i].bitSize || bitSize) : bits,
  );
  let result = evaluateChannel(op, bitSize, flushed, channel);
  if (op.result.type !== 'float') return result;
  const size = op.result.bitSize || bitSize;
  if (mode.roundsToZero?.includes(size)) {
    const values = flushed.map((bits, i) => decodeScalar(bits, sources[i].type, sources[i].bitSize || bitSize));
    // One less in the bits is the next float towards zero.
    if (isRoundedAway(op, values, decodeFloat(result, size))) result = encodeInt(BigInt(result) - 1n, size);
  }
  return flush(mode, result, size);
}

function flush({ flushesDenormals }: FloatMode, bits: Bits, bitSize: BitSize): Bits {
  if (!flushesDenormals?.includes(bitSize)) return bits;
  const value = decodeFloat(bits, bitSize);
  const smallestNormal = bitSize === 16 ? 2 ** -14 : bitSize === 32 ? 2 ** -126 : 2 ** -1022;
  return Math.abs(value) < smallestNormal ? encodeFloat(value * 0, bitSize) : bits;
}

/** The result of an operation that is rounded once, as `a * b + c`. The others are only as good as an estimate. */
function termsOf(op: AluOp, [a, b, c]: readonly number[]): [number, number, number] | undefined {
  if (op === alu.fadd) return [a, 1, b];
  if (op === alu.fsub) return [a, 1, -b];
  if (op === alu.fmul) return [a, b, 0];
  if (op === alu.ffract) return [a, 1, -Math.floor(a)];
  return op === alu.ffma ? [a, b, c] : undefined;
}

/** Whether `nearest` is further from zero than the true result. */
function isRoundedAway(op: AluOp, operands: readonly (number | bigint)[], nearest: number): boolean {
  const values = operands.map(Number);
  if (nearest === 0 || !values.every(Number.isFinite)) return false;
  const isBeyond = (x: number, bound: number | bigint) => (x > 0 ? x > bound : x < bound);
  if (op.converts) return isBeyond(nearest, operands[0]);
  if (op === alu.ldexp) return isBeyond(scale(nearest, -values[1]), values[0]);
  const terms = termsOf(op, values);
  if (!terms || !Number.isFinite(nearest)) return terms !== undefined;
  const [a, b, c] = terms;
  const [excess] = exactSum([nearest, 1], [-a, b], [-c, 1]);
  return nearest > 0 ? excess > 0n : excess < 0n;
}
