/** Idioms that are a fixed tree of instructions. */
import { decodeFloat } from '@tepui/nir';
import { enumName, type Op } from '@tepui/spirv';
import { origin, type Code } from '../function/code.js';
import type { Extended } from '../instructions/opcodes.js';
import type { Node } from '../module/node.js';

/** A name stands for any value, the same wherever it recurs, and a number for a constant with it in every component. */
type Pattern = string | number | readonly [op: Op | Extended | 'Multiply', ...operands: Pattern[]];
type Rule = readonly [pattern: Pattern & object, result: Extended, ...operands: (string | number)[]];

const times = (x: Pattern, y: Pattern) => ['Multiply', x, y] as const;
const ramp: Pattern = ['NClamp', 'x', 0, 1];

// prettier-ignore
const rules: readonly Rule[] = [
  [times('x', ['InverseSqrt', ['Dot', 'x', 'x']]), 'Normalize', 'x'],
  [['Sqrt', ['Dot', ['FSub', 'x', 'y'], ['FSub', 'x', 'y']]], 'Distance', 'x', 'y'],
  [['Sqrt', ['Dot', 'x', 'x']], 'Length', 'x'],
  [['FSub', 'i', times('n', times(['Dot', 'n', 'i'], 2))], 'Reflect', 'i', 'n'],
  [['NMin', ['NMax', 'x', 'low'], 'high'], 'NClamp', 'x', 'low', 'high'],
  [times(times(ramp, ramp), ['FAdd', times(ramp, -2), 3]), 'SmoothStep', 0, 1, 'x'],
  [['Exp2', times('x', Math.LOG2E)], 'Exp', 'x'],
  [times(['Log2', 'x'], Math.LN2), 'Log', 'x'],
  [['FDiv', ['Sin', 'x'], ['Cos', 'x']], 'Tan', 'x'],
];

const commutative: ReadonlySet<string> = new Set(['Multiply', 'FAdd', 'Dot']);

/** The names that have been matched, as a list that starts with the latest. */
interface Bindings {
  readonly name: string;
  readonly node: Node | undefined;
  readonly earlier: Bindings | undefined;
}

function boundTo(name: string, bound: Bindings | undefined): Node | undefined {
  return bound && (bound.name === name ? bound.node : boundTo(name, bound.earlier));
}

function nameOf({ op, operands }: Node): string | undefined {
  if (op === 'FMul' || op === 'VectorTimesScalar') return 'Multiply';
  return op === 'ExtInst' ? enumName('GlslStd450', operands[1] as number) : op;
}

function match(pattern: Pattern, node: Node, bound: Bindings): Bindings | undefined {
  if (typeof pattern === 'string') {
    const earlier = boundTo(pattern, bound);
    if (!earlier) return { name: pattern, node, earlier: bound };
    return earlier === node ? bound : undefined;
  }
  if (typeof pattern === 'number') {
    return node.bits?.every((bits) => decodeFloat(bits, node.shape.bitSize) === Math.fround(pattern))
      ? bound
      : undefined;
  }
  if (nameOf(node) !== pattern[0]) return undefined;
  const inOrder = matchOperands(pattern, node, bound, false);
  return inOrder ?? (commutative.has(pattern[0]) ? matchOperands(pattern, node, bound, true) : undefined);
}

function matchOperands(pattern: Pattern & object, node: Node, bound: Bindings, isSwapped: boolean) {
  const first = node.op === 'ExtInst' ? 2 : 0;
  let result: Bindings | undefined = bound;
  for (let i = 0; result && i < pattern.length - 1; i++) {
    result = match(pattern[i + 1], node.input(first + (isSwapped ? 1 - i : i)), result);
  }
  return result;
}

const unbound: Bindings = { name: '', node: undefined, earlier: undefined };
const roots: ReadonlySet<string | undefined> = new Set(rules.map((rule) => rule[0][0]));

export function applyRules(code: Code, node: Node): Node | undefined {
  const name = nameOf(node);
  if (!roots.has(name)) return undefined;
  for (const rule of rules) {
    const bound = rule[0][0] === name && match(rule[0], node, unbound);
    if (!bound) continue;
    const [, result, ...names] = rule;
    const operands = names.flatMap((operand) =>
      typeof operand === 'number' ? code.types.splat(node.shape, operand) : (boundTo(operand, bound) ?? []),
    );
    const { shape } = result === 'Length' || result === 'Distance' ? operands[0] : node;
    if (
      operands.every((operand) => operand.shape === shape) &&
      (result !== 'NClamp' || areOrdered(operands[1], operands[2]))
    ) {
      return code.extended(result, node.shape, ...operands);
    }
  }
  return name === 'FSub' && node.shape.rows === 3 ? crossProduct(code, node) : undefined;
}

/** A clamp is undefined unless its bounds are in order, where a minimum of a maximum is not. */
function areOrdered(low: Node, high: Node): boolean {
  const { bitSize } = low.shape;
  return (
    low.bits?.every((bits, i) => high.bits && decodeFloat(bits, bitSize) < decodeFloat(high.bits[i], bitSize)) ?? false
  );
}

/** x.yzx * y.zxy - y.yzx * x.zxy, however its factors are ordered and wherever their components come from. */
function crossProduct(code: Code, node: Node): Node | undefined {
  const [left, right] = [node.input(0), node.input(1)];
  if (left.op !== 'FMul' || right.op !== 'FMul') return undefined;
  /** The vector of which `factor` is a rotation by `amount`. */
  const unrotated = (factor: Node, amount: number) => [0, 1, 2].map((i) => origin([factor, (i + 3 - amount) % 3]));
  const same = (a: ReturnType<typeof unrotated>, b: typeof a): boolean =>
    a.every(([source, index], i) =>
      source.bits ? source.bits[index] === b[i][0].bits?.[b[i][1]] : source === b[i][0] && index === b[i][1],
    );
  for (const order of [0, 1]) {
    const [x, y] = [unrotated(left.input(order), 1), unrotated(left.input(1 - order), 2)];
    if ([0, 1].some((i) => same(unrotated(right.input(i), 1), y) && same(unrotated(right.input(1 - i), 2), x))) {
      return code.extended('Cross', node.shape, code.gather(x), code.gather(y));
    }
  }
  return undefined;
}
