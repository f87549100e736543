import { checkOptions, type BitSize, type OptionShapes } from '@tepui/core';
import { alu, decodeFloat, type Value } from '@tepui/nir';
import { parseRules, ruleError } from '../opt/algebraic/parse-rule.js';
import type { Rule, RuleList } from '../opt/algebraic/rule.js';
import { givesFloat, RuleInstance, type Sample, type Supply } from './rule-instance.js';

/** For `checkRules`. */
export interface RuleCheckOptions {
  /** The rules may round differently without saying so, as a lowering must if it is to apply to exact code too. */
  readonly approximate?: boolean;
  /** More expressions to try for a variable that has a predicate. */
  readonly samples?: readonly Sample[];
}

const optionShapes: OptionShapes<RuleCheckOptions> = { 'approximate?': 'boolean', 'samples?': ['function'] };

const tame = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, -0.5, -1, -2, -3];
const special = [...tame, 0, -0, 0.1, -0.3, 1e-5, 1e-40, 3e38, -3e38, Infinity, -Infinity, NaN];
/** Adds the values that cancel, overflow or underflow, at each float size. */
const hostile = [...special, 1e8, -1e8, 1e-30, 1e30, 60000, 1024, 1 / 4096, 1e200, 1e-200, 1e308];

/** The two sides' results. A float is decoded, and anything else is its bits. */
interface Outcome {
  readonly instance: RuleInstance;
  readonly before: number | bigint;
  readonly after: number | bigint;
}

/** Whether the results agree. Undefined if the rule is free to do as it likes with this instance. */
type Judge = (outcome: Outcome) => boolean | undefined;

/**
 * Runs both sides of each rule on the opcode table, at each bit size, and allows only the differences that the rule
 * declares. It takes a pass from `defineAlgebraicPass`, or a list of rules, and throws at the first rule that is wrong
 * or that matched nothing. The draws are the same on every run.
 */
export function checkRules(list: RuleList, options: RuleCheckOptions = {}): void {
  checkOptions(options, optionShapes);
  const { approximate = false, samples = [] } = options;
  parseRules(list).forEach((rule, index) => {
    const fail = (message: string, hint?: string): never => {
      throw ruleError(list, index, rule.pattern.at, message, hint);
    };
    const compare = (count: number, floats: readonly number[], fastMath: boolean, judge: Judge): number => {
      let compared = 0;
      for (const outcome of outcomes(rule, count, { floats, samples, fastMath, pick: seededPicker() }, fail)) {
        const { instance, before, after } = outcome;
        const agrees = judge(outcome);
        if (agrees === false)
          fail(`with ${instance.describe()}, ${show(before)} became ${show(after)}`, sizeOf(instance));
        if (agrees) compared++;
      }
      return compared;
    };
    const mayRound = approximate || rule.mayRound;
    if (compare(300, mayRound ? tame : special, true, asDeclared(rule, mayRound)) === 0) {
      fail('no instance of the pattern could be tried', "give 'samples' that pass its predicates");
    }
    if (!approximate && rule.licences.length > 0 && !rule.needsFastMath) compare(600, hostile, false, keepsDefaults);
  });
}

const show = (result: number | bigint): string => (Object.is(result, -0) ? '-0' : String(result));
const sizeOf = ({ root }: RuleInstance): string => `the result has ${root.bitSize} bits`;

function* outcomes(rule: Rule, count: number, supply: Supply, fail: (message: string) => never): Generator<Outcome> {
  const isFloat = givesFloat(rule);
  for (let i = 0; i < count; i++) {
    const sizes: BitSize[] = isFloat ? [16, 32, 32, 64] : [1, 8, 16, 32, 32, 64];
    const instance = new RuleInstance(rule, supply.pick(sizes), supply);
    const { root } = instance;
    const before = instance.evaluate(root, instance.met);
    const rewritten = before === undefined ? undefined : instance.rewrite();
    if (before === undefined || !rewritten) continue;
    const after =
      instance.evaluate(rewritten) ?? fail(`the replacement is not defined for a result of ${root.bitSize} bits`);
    const decode = (bits: number | bigint) => (isFloat ? decodeFloat(bits, root.bitSize) : bits);
    yield { instance, before: decode(before), after: decode(after) };
  }
}

function asDeclared({ licences }: Rule, mayRound: boolean): Judge {
  return ({ instance, before, after }) => {
    const [x, y] = [Number(before), Number(after)];
    const involved = [...instance.met, x];
    if ((mayRound || licences.includes('nan')) && involved.some(Number.isNaN)) return undefined;
    if ((mayRound || licences.includes('inf')) && involved.some((z) => Math.abs(z) === Infinity)) return undefined;
    if (Object.is(before, after) || (licences.includes('zero') && before === after)) return true;
    const tolerance = (instance.root.bitSize === 16 ? 1e-2 : 1e-5) * Math.max(1, Math.abs(x));
    return mayRound && instance.met.length > 0 && Math.abs(x - y) <= tolerance;
  };
}

const choosing: readonly unknown[] = [alu.fmin, alu.fmax, alu.fsat, alu.bcsel];

/** Without fast math, a rule can spare a program a NaN or an overflow, but never bring one about, or cancel terms. */
function keepsDefaults({ instance, before, after }: Outcome): boolean {
  const { root, met, floatInputs } = instance;
  if (before === after || Object.is(before, after)) return true;
  if (root.bitSize === 1 || choosing.includes(root.op)) return false;
  const [x, y] = [Number(before), Number(after)];
  const leastNormal = 2 ** (root.bitSize === 16 ? -14 : root.bitSize === 32 ? -126 : -1022);
  const isOrdinary = (z: number) => Number.isFinite(z) && Math.abs(z) >= leastNormal;
  const isInRange = [...met, x].every((z) => isOrdinary(z) || (z === 0 && floatInputs.includes(0)));
  if (!isInRange) return Number.isNaN(x) || !Number.isNaN(y);
  return Math.abs(x - y) <= (root.bitSize === 16 ? 2e-2 : 1e-5) * (Math.abs(x) + fusibleProducts(instance, root));
}

/** The size of the products that a sum adds up. Fusing keeps their rounding errors, however small the sum is. */
function fusibleProducts(instance: RuleInstance, value: Value): number {
  if (value.op === alu.fmul && value !== instance.root) {
    return Math.abs(decodeFloat(instance.evaluate(value) ?? 0, value.bitSize));
  }
  if (value.op !== alu.fadd && value.op !== alu.fsub && value.op !== alu.fneg) return 0;
  return value.sources().reduce((total, source) => total + fusibleProducts(instance, source), 0);
}

/** A linear congruential generator, of which only the high bits are used. */
function seededPicker(): Supply['pick'] {
  let state = 1;
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}
