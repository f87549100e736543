/** The blend equations and the logic operations, as code for one component. */
import type { Builder, Value } from '@tepui/nir';
import type { BlendEquation, BlendFactor, LogicOp } from './state.js';

/** Gives a component of one of the colours that factors name. */
export type BlendInputs = (color: 'src' | 'dst' | 'constant' | 'src1', component: number) => Value;

const alpha = 3;

function factorOf(b: Builder, factor: BlendFactor, inputs: BlendInputs, component: number): Value {
  const complement = (value: Value) => b.fsub(b.float(1), value);
  if (factor === 'src-alpha-saturate') return b.fmin(inputs('src', alpha), complement(inputs('dst', alpha)));
  const [part, color, isComplement] = factor.split('-').reverse();
  const value = inputs(color as Parameters<BlendInputs>[0], part === 'alpha' ? alpha : component);
  return isComplement ? complement(value) : value;
}

export function blend(b: Builder, equation: BlendEquation, inputs: BlendInputs, component: number): Value {
  const { op, source, destination } = equation;
  if (op === 'min' || op === 'max') return b[`f${op}`](inputs('src', component), inputs('dst', component));
  // A term with the factor zero is left out, so that a target which is only overwritten is never read.
  const term = (color: 'src' | 'dst', factor: BlendFactor) => {
    if (factor === 'zero') return undefined;
    const value = inputs(color, component);
    const isOne = factor === 'one' || (factor === 'src-alpha-saturate' && component === alpha);
    return isOne ? value : b.fmul(value, factorOf(b, factor, inputs, component));
  };
  const terms = [term('src', source), term('dst', destination)];
  const [first, second] = op === 'reverse-subtract' ? terms.reverse() : terms;
  if (!second) return first ?? b.float(0);
  if (op === 'add') return first ? b.fadd(first, second) : second;
  return b.fsub(first ?? b.float(0), second);
}

type BitFunction = (b: Builder, source: Value, destination: Value) => Value;

// prettier-ignore
export const bitFunctions: Readonly<Record<LogicOp, BitFunction>> = {
  clear: (b) => b.int(0),
  and: (b, s, d) => b.iand(s, d),
  'and-reverse': (b, s, d) => b.iand(s, b.inot(d)),
  copy: (_, s) => s,
  'and-inverted': (b, s, d) => b.iand(b.inot(s), d),
  'no-op': (_b, _s, d) => d,
  xor: (b, s, d) => b.ixor(s, d),
  or: (b, s, d) => b.ior(s, d),
  nor: (b, s, d) => b.inot(b.ior(s, d)),
  equivalent: (b, s, d) => b.inot(b.ixor(s, d)),
  invert: (b, _, d) => b.inot(d),
  'or-reverse': (b, s, d) => b.ior(s, b.inot(d)),
  'copy-inverted': (b, s) => b.inot(s),
  'or-inverted': (b, s, d) => b.ior(b.inot(s), d),
  nand: (b, s, d) => b.inot(b.iand(s, d)),
  set: (b) => b.int(-1),
};
