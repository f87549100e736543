import { Builder, decodeFloat, encodeFloat, encodeInt, evaluateChannel, ownBitSize, Shader } from '@tepui/nir';
import { defineIntrinsic, swizzleChannel } from '@tepui/nir';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { algebraicRules } from '../opt-algebraic.js';
import { Matcher } from './matcher.js';
import { parseRule } from './rule.js';
import { expansionRules } from './rules/expansion.js';
import { lateRules } from './rules/late.js';

const unknown = defineIntrinsic('unknown', { result: [1, 0], effect: 'pure' });
const tame = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, -0.5, -1, -2, -3];
const floats = [...tame, 0, -0, 0.1, -0.3, 1e-5, 1e-40, 3e38, -3e38, Infinity, -Infinity, NaN];
/** For the rules that hold by default: what cancels, overflows or underflows, at each size. */
const hostile = [...floats, 1e8, -1e8, 1e-30, 1e30, 60000, 1024, 1 / 4096, 1e200, 1e-200, 1e308];
const integers = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 255, -1, -2, -8, 2 ** 31 - 1, -(2 ** 31), 123456789];

const small = (b, x) => b.ushr(x, b.int(29));

/** Expressions that pass each predicate on values that are not constant. */
const shapes = {
  natural: (b, x) => b.ushr(x, b.int(1)),
  zeroOrOne: (b, x) => b.ushr(x, b.int(31)),
  below: small,
  atMost: small,
  within: small,
  outside: small,
  narrowerThan: small,
  notNegative: (b, x) => b.fmul(x, x),
  atMostOne: (b, x) => b.fmin(x, b.float(0.75, x.bitSize)),
  unit: (b, x) => b.fmul(b.fsat(x), b.ffract(x)),
  number: (b, x) => b.fmax(x, b.float(-2, x.bitSize)),
};

/** One random instance of a rule's pattern, or nothing if it cannot have this size. */
function instantiate(rule, bitSize, draws, floatPool, fastMath) {
  const b = new Builder(new Shader('compute', { api: 'vulkan', fastMath }).entry);
  const inputs = new Map();
  const variables = [];
  const classes = variableClasses(rule.pattern);
  const variable = (term, size) => {
    const draw = draws[term.value];
    const isFloat = classes[term.value] === 'float' && size >= 16;
    const bits = isFloat
      ? encodeFloat(floatPool[draw % floatPool.length], size)
      : encodeInt(integers[draw % integers.length], size);
    if (term.isConstant) return b.constant([bits], size);
    const input = b.intrinsic(unknown, [], undefined, 1, size);
    inputs.set(input, bits);
    const shape = new RegExp(`\\b${variableNames(rule)[term.value]}:(\\w+)`).exec(rule.text)?.[1];
    return shapes[shape]?.(b, input) ?? input;
  };
  const build = (term, size) => {
    if (term.kind === 'variable') return (variables[term.value] ??= variable(term, term.bitSize || size));
    if (!term.op) return term.kind === 'float' ? b.float(term.value, size) : b.int(term.value, size);
    const own = term.bitSize || (term.op.result.bitSize ? bitSize : size);
    const instr = b.startAlu(term.op, 1);
    term.operands.forEach((operand, i) => instr.setSrc(i, build(operand, term.op.sources[i].bitSize || own), 0));
    instr.bitSize = term.op.result.bitSize || instr.src(term.op.sizingSource).bitSize;
    return b.insert(instr);
  };
  return { b, inputs, root: build(rule.pattern, bitSize) };
}

function variableNames({ text }) {
  return [...new Set(text.match(/\b[a-e]\b/g))];
}

function variableClasses(term, type = 'uint', classes = []) {
  if (term.kind === 'variable' && classes[term.value] !== 'float') classes[term.value] = type;
  term.operands.forEach((operand, i) =>
    variableClasses(operand, term.op.name === 'bcsel' && i > 0 ? type : term.op.sources[i].type, classes),
  );
  return classes;
}

/** The result, and every float met on the way. Nothing, if the sizes do not fit together. */
function evaluate(value, inputs, met) {
  if (value.kind !== 'alu') return value.kind === 'const' ? value.data[0] : inputs.get(value);
  const operands = value.op.sources.map(({ type, bitSize }, i) => {
    const source = value.src(i);
    if (swizzleChannel(value.swizzle(i), 0) !== 0 || source.bitSize !== (bitSize || ownBitSize(value)))
      return undefined;
    if (type === 'float' && source.bitSize < 16) return undefined;
    const bits = evaluate(source, inputs, met);
    if (type === 'float' && bits !== undefined) met.push(decodeFloat(bits, source.bitSize));
    return bits;
  });
  return operands.includes(undefined) ? undefined : evaluateChannel(value.op, ownBitSize(value), operands);
}

const givesFloat = (text) =>
  /^(f[^2elng]|fexp|flog|flrp|fneg|f2f|bcsel\(flt|[iub]2f)/.test(text) && !text.startsWith('find');

/** The rules for a divisor at the edge of its format find none among tame numbers. */
const poolFor = (text) => (/:(huge|denormal)/.test(text) ? [2, -3, 60000, 1e-5, 0.01] : tame);

/** Returns how many instances were compared. */
function check(text, isApproximate) {
  const rule = parseRule(text);
  const licence = text.split(' | ')[1] ?? '';
  const mayRound = isApproximate || /rounding|fast/.test(licence);
  const isFloat = givesFloat(text);
  let compared = 0;
  const sizes = isFloat ? [16, 32, 32, 64] : [1, 8, 16, 32, 32, 64];
  const instances = fc.tuple(fc.constantFrom(...sizes), fc.array(fc.nat(1000), { minLength: 5, maxLength: 5 }));
  for (const [bitSize, draws] of fc.sample(fc.noBias(instances), { seed: 1, numRuns: 200 })) {
    if (bitSize === 1 && !/^(inot|iand|ior|ixor|bcsel|ieq|ine)\([^(]*(\((?!a, #)|$)/.test(text.split(' =>')[0]))
      continue;
    const { b, inputs, root } = instantiate(rule, bitSize, draws, mayRound ? poolFor(text) : floats, true);
    const met = [];
    const before = evaluate(root, inputs, met);
    const matcher = new Matcher(() => true);
    if (before === undefined || !matcher.matches(rule, root)) continue;
    const after = evaluate(matcher.build(b, rule.replacement, root.bitSize), inputs, []);
    const [x, y] = [before, after].map((bits) => (isFloat ? decodeFloat(bits, root.bitSize) : bits));
    if ((mayRound || licence.includes('nan')) && [...met, x].some(Number.isNaN)) continue;
    if ((mayRound || licence.includes('inf')) && [...met, x].some((z) => Math.abs(Number(z)) === Infinity)) continue;
    const tolerance = (root.bitSize === 16 ? 1e-2 : 1e-5) * Math.max(1, Math.abs(Number(x)));
    const agrees =
      Object.is(x, y) || (licence.includes('zero') && x === y) || (mayRound && Math.abs(x - y) <= tolerance);
    if (!agrees) expect.fail(`${text}: at ${bitSize} bits, ${x} became ${y} for ${[...inputs.values()]} (${met})`);
    compared++;
  }
  return compared;
}

/** What a rule may do without fast math. It can spare a program a NaN or an overflow, but never bring one about. */
function checkDefaults(text) {
  const rule = parseRule(text);
  if (text.includes('rounding') && text.includes('!')) expect.fail(`${text}: the result depends on other uses`);
  const instances = fc.tuple(fc.constantFrom(16, 32, 32, 64), fc.array(fc.nat(1000), { minLength: 5, maxLength: 5 }));
  for (const [bitSize, draws] of fc.sample(fc.noBias(instances), { seed: 1, numRuns: 600 })) {
    const { b, inputs, root } = instantiate(rule, bitSize, draws, hostile, false);
    const met = [];
    const before = evaluate(root, inputs, met);
    const matcher = new Matcher(() => true);
    if (before === undefined || !matcher.matches(rule, root)) continue;
    const after = evaluate(matcher.build(b, rule.replacement, root.bitSize), inputs, []);
    const [x, y] = [before, after].map((bits) => (root.bitSize > 1 ? decodeFloat(bits, root.bitSize) : bits));
    const picks = root.bitSize === 1 || /^(fmin|fmax|fsat|bcsel)/.test(text);
    const least = { 16: 2 ** -14, 32: 2 ** -126, 64: 2 ** -1022 }[root.bitSize];
    const isOrdinary = (z) => Number.isFinite(z) && Math.abs(z) >= least;
    const operands = [...inputs.values()].map((bits) => decodeFloat(bits, bitSize));
    const isInRange = [...met, x].every((z) => isOrdinary(z) || (z === 0 && operands.includes(0)));
    const isClose = Math.abs(x - y) <= (root.bitSize === 16 ? 2e-2 : 1e-5) * Math.abs(x);
    const agrees =
      x === y || Object.is(x, y) || (!picks && (isInRange ? isClose : Number.isNaN(x) || !Number.isNaN(y)));
    if (!agrees) expect.fail(`${text}: at ${bitSize} bits, ${x} became ${y} for ${operands} (${met})`);
  }
}

describe('without fast math, a rule keeps what programs rely on', () => {
  const licensed = algebraicRules.lines.filter((text) => text.includes(' | '));
  it.each(licensed.filter((text) => !text.endsWith('fast')))('%s', checkDefaults);

  it.each([
    'inot(flt(a, b)) => fge(a, b) | nan',
    'fmax(0.0, a:notNegative) => a | nan zero',
    'fadd(fneg(a), fadd(a, b)) => b | rounding',
    'fmul(fmul(a, #b), #c) => fmul(a, fmul(b, c)) | rounding',
    'fmul(fexp2!(a), fexp2!(b)) => fexp2(fadd(a, b)) | rounding',
  ])('unlike %s', (text) => {
    expect(() => checkDefaults(text)).toThrow(/became|other uses/);
  });
});

describe('each rule agrees with the opcode table', () => {
  // An undefined operand has no value to compare.
  it.each([...algebraicRules.lines, ...lateRules].filter((text) => !text.includes(':undefined')))('%s', (text) => {
    expect(check(text, false)).toBeGreaterThan(0);
  });

  it.each(expansionRules)('%s', (text) => {
    expect(check(text, /^(fdiv|ffma|flrp|fmod|frem|fpow|fsqrt)/.test(text))).toBeGreaterThan(0);
  });

  it.each(['fadd(a, 0.0) => a', 'fmul(a, 0.0) => 0.0 | nan inf', 'ishr(a, 1) => idiv(a, 2)'])('but not %s', (text) => {
    expect(() => check(text, false)).toThrow('became');
  });
});
