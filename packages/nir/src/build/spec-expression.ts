/** What expressions over specialization constants mean: as code, and as a value. */
import type { ArrayType, Bits, BitSize, SpecExpression } from '@tepui/core';
import { addPhiSource } from '../ir/control-flow.js';
import type { Value } from '../ir/instr.js';
import { is } from '../ir/narrow.js';
import { chaseChannel, constantUint } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { evaluateChannel, type AluOp } from '../ops/alu-op.js';
import { aluOpNamed } from '../ops/alu.js';
import { intrinsics } from '../ops/intrinsics.js';
import type { Builder } from './builder.js';

function opcodeNamed(name: string): AluOp {
  const op = aluOpNamed(name);
  if (!op) throw new RangeError(`there is no opcode '${name}'`);
  return op;
}

/** Code that computes `expression` from `load_spec_constant`. */
export function buildSpecExpression(b: Builder, expression: SpecExpression): Value {
  if (expression.kind === 'op') {
    const [x, y, z, w] = expression.operands.map((operand) => buildSpecExpression(b, operand));
    return b.alu(opcodeNamed(expression.op), x, y, z, w);
  }
  const { bitSize } = expression;
  const value = b.constant([expression.value], bitSize);
  if (expression.kind === 'literal') return value;
  return b.intrinsic(intrinsics.load_spec_constant, [value], { id: expression.id }, 1, bitSize);
}

/** The value of `expression`. A constant keeps its default unless `given` has bits for it. */
export function evaluateSpecExpression(
  expression: SpecExpression,
  given?: (id: number, bitSize: BitSize) => Bits | undefined,
): Bits {
  if (expression.kind === 'literal') return expression.value;
  if (expression.kind === 'constant') return given?.(expression.id, expression.bitSize) ?? expression.value;
  const op = opcodeNamed(expression.op);
  const { bitSize } = op.sizingSource < 0 ? expression : expression.operands[op.sizingSource];
  const operands = expression.operands.map((operand) => evaluateSpecExpression(operand, given));
  return evaluateChannel(op, bitSize, operands);
}

/** The reverse of `buildSpecExpression`, for one channel. Undefined if the code depends on anything else. */
export function specExpressionOf(
  start: Value,
  startChannel = 0,
  seen = new Map<number, SpecExpression>(),
): SpecExpression | undefined {
  const { value, channel } = chaseChannel(start, startChannel);
  const { bitSize } = value;
  if (value.kind === 'const') return { kind: 'literal', bitSize, value: value.data[channel] };
  if (is(value, intrinsics.load_spec_constant)) {
    const fallback = value.src(0);
    return fallback.kind === 'const'
      ? { kind: 'constant', bitSize, value: fallback.data[0], id: value.data.id }
      : undefined;
  }
  if (value.kind !== 'alu' || value.op.sources.some((source) => source.components > 0)) return undefined;

  const key = value.id * 4 + channel;
  if (seen.has(key)) return seen.get(key);
  const operands: SpecExpression[] = [];
  for (let i = 0; i < value.srcCount; i++) {
    const operand = specExpressionOf(value.src(i), swizzleChannel(value.swizzle(i), channel), seen);
    if (!operand) return undefined;
    operands.push(operand);
  }
  const described: SpecExpression = { kind: 'op', bitSize, op: value.op.name, operands };
  seen.set(key, described);
  return described;
}

/** The length of a sized array, in 32 bits, whatever specialization makes of it. */
export function buildArrayLength(b: Builder, { length, specLength }: ArrayType): Value {
  return specLength ? b.convert(buildSpecExpression(b, specLength), 'uint', 'uint', 32) : b.int(length);
}

/** A loop that runs `buildBody` for each index of a sized array. Unlike unrolled code, it suits any specialization. */
export function buildElementLoop(b: Builder, type: ArrayType, buildBody: (index: Value) => void): void {
  const [zero, length] = [b.int(0), buildArrayLength(b, type)];
  const loop = b.beginLoop();
  const index = b.phi(1, 32);
  buildBody(index);
  const following = b.addConstant(index, 1);
  b.ifThen(b.uge(following, length), () => b.jump('break'));
  addPhiSource(index, loop.prev, zero);
  addPhiSource(index, loop.body.last, following);
  b.end(loop);
}

/** The values that are valid for the operands which NIR keeps in an instruction, and the languages in a constant. */
const immediateChoices = { stream: [0, 1, 2, 3], component: [0, 1, 2, 3], clusterSize: [1, 2, 4, 8, 16, 32, 64, 128] };

/**
 * Builds an instruction that holds `operand` as a number. If that is a specialization constant, there is a branch for
 * each value that it may take, and specialization leaves one.
 */
export function buildWithImmediate(
  b: Builder,
  name: keyof typeof immediateChoices,
  operand: Value,
  build: (immediate: number) => Value,
): Value {
  const known = constantUint(operand);
  if (known !== undefined) return build(known);
  const choose = ([first, ...others]: readonly number[]): Value => {
    if (others.length === 0) return build(first);
    const branch = b.beginIf(b.ieq(operand, b.int(first, operand.bitSize)));
    const chosen = build(first);
    b.beginElse(branch);
    const other = choose(others);
    b.end(branch);
    return chosen.components > 0 ? b.ifPhi(branch, chosen, other) : chosen;
  };
  return choose(immediateChoices[name]);
}
