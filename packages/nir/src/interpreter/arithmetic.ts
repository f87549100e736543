/**
 * Arithmetic may run on inactive lanes too. That is harmless even for a lane that has left a loop and still needs a
 * value from it: phis and loads are written only for active lanes, so the same result is computed again.
 */
import type { Bits, BitSize } from '@tepui/core';
import type { AluOp, AluOperand } from '../ops/alu-op.js';
import { alu } from '../ops/alu.js';
import { evaluateIn, isDefaultMode, type FloatMode } from '../ops/float-mode.js';
import { allUniform, type Column } from './column.js';
import type { Step } from './host.js';
import type { Machine } from './machine.js';

type Kernel = (count: number, out: Column, operands: readonly Column[]) => void;

/** The commonest opcodes at 32 bits, each in a loop of its own: ten times as fast as a call for each lane. */
const kernels = new Map<AluOp, Kernel>([
  [
    alu.fadd,
    (count, { floats: out }, [{ floats: a, laneMask: p }, { floats: b, laneMask: q }]) => {
      for (let i = 0; i < count; i++) out[i] = a[i & p] + b[i & q];
    },
  ],
  [
    alu.fmul,
    (count, { floats: out }, [{ floats: a, laneMask: p }, { floats: b, laneMask: q }]) => {
      for (let i = 0; i < count; i++) out[i] = a[i & p] * b[i & q];
    },
  ],
  [
    alu.flt,
    (count, { words: out }, [{ floats: a, laneMask: p }, { floats: b, laneMask: q }]) => {
      for (let i = 0; i < count; i++) out[i] = a[i & p] < b[i & q] ? 1 : 0;
    },
  ],
  [
    alu.bcsel,
    (count, { words: out }, [condition, a, b]) => {
      for (let i = 0; i < count; i++) out[i] = condition.uint(i) ? a.uint(i) : b.uint(i);
    },
  ],
]);

function viewOf(column: Column, { type }: AluOperand): Float32Array | Int32Array | Uint32Array {
  return type === 'float' ? column.floats : type === 'int' ? column.ints : column.words;
}

/** Where typed arrays do the decoding, rounding and wrapping, a meaning can be applied to them directly. */
function tableKernel(op: AluOp, bitSize: BitSize, out: Column, operands: readonly Column[]): Kernel | undefined {
  const fits = (column: Column, { type, components }: AluOperand) =>
    components === 0 && (column.bitSize === 32 || (column.bitSize === 1 && type !== 'int'));
  if (operands.length > 3 || !fits(out, op.result) || !op.sources.every((source, i) => fits(operands[i], source))) {
    return undefined;
  }
  const { meaning, sources } = op;
  const [second, third] = [Math.min(1, sources.length - 1), sources.length - 1];
  const size = op.sizingSource < 0 ? out.bitSize : bitSize;
  const general: Kernel = (count) => {
    const result = viewOf(out, op.result);
    const [a, b, c] = [0, second, third].map((i) => viewOf(operands[i], sources[i]));
    const [p, q, r] = [operands[0].laneMask, operands[second].laneMask, operands[third].laneMask];
    if (third === 0) for (let i = 0; i < count; i++) result[i] = Number(meaning(a[i & p], size));
    else if (third === 1) for (let i = 0; i < count; i++) result[i] = Number(meaning(a[i & p], b[i & q], size));
    else for (let i = 0; i < count; i++) result[i] = Number(meaning(a[i & p], b[i & q], c[i & r], size));
    if (out.bitSize === 1) for (let i = 0; i < count; i++) result[i] &= 1;
  };
  return kernels.get(op) ?? general;
}

/** Computes one channel of `op`, from operands listed as its meaning takes them. */
export function arithmeticStep(
  machine: Machine,
  op: AluOp,
  bitSize: BitSize,
  channel: number,
  operands: readonly Column[],
  out: Column,
  mode: FloatMode,
): Step {
  const kernel = isDefaultMode(mode) ? tableKernel(op, bitSize, out, operands) : undefined;
  if (kernel) {
    return () => {
      if (allUniform(operands)) kernel(1, out.fill(0), operands);
      else kernel(machine.count, out.overwrite(), operands);
    };
  }
  const bits: Bits[] = [];
  const evaluate = (lane: number) => {
    for (let i = 0; i < operands.length; i++) bits[i] = operands[i].bits(lane);
    return evaluateIn(mode, op, bitSize, bits, channel);
  };
  return ({ list, count }) => {
    if (allUniform(operands)) {
      out.fill(evaluate(0));
      return;
    }
    out.vary();
    for (let i = 0; i < count; i++) out.setBits(list[i], evaluate(list[i]));
  };
}
