import { numericType } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { Builder, createVariable, encodeFloat, Shader, validateShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import fc from 'fast-check';
import { expect } from 'vitest';

/** Runs the pass, and checks that it made progress, valid NIR, and good on its claims. */
export function applyPass(pass, shader) {
  expect(pass.run([shader], { isLegal: () => true })).toBe(true);
  validateShader(shader);
  for (const feature of pass.removes) expect(feature.presentIn(shader), feature.name).toBe(false);
}

const typeOf = (bitSize, components) => numericType(baseTypeOf(bitSize === 1 ? 'bool' : 'uint', bitSize), components);

/**
 * Runs `build` on the interpreter, before and after `pass`, with one lane for each row. A row has the components of each
 * input, and `shapes` the bit size and component count of each.
 */
export function beforeAndAfter(pass, shapes, rows, build) {
  const shader = new Shader('vertex', { api: 'vulkan' });
  const b = new Builder(shader.entry);
  const inputs = shapes.map((shape, i) => shader.addVariable(createVariable(`in${i}`, typeOf(...shape), 'input')));
  const result = build(b, ...inputs.map((input) => b.loadVar(input)));
  const output = shader.addVariable(createVariable('out', typeOf(result.bitSize, result.components), 'output'));
  b.storeVar(output, result);

  const run = () => {
    const interpreter = new Interpreter(shader, {}, { capacity: rows.length });
    rows.forEach((row, lane) => inputs.forEach((input, i) => interpreter.write(input, lane, row[i])));
    interpreter.run(rows.length);
    return rows.map((_, lane) => interpreter.read(output, lane));
  };
  const before = run();
  applyPass(pass, shader);
  return [before, run()];
}

/** Integers of every magnitude and both signs, and those at the edges. */
export function integers(bitSize) {
  const size = BigInt(bitSize);
  const any = fc.noBias(fc.tuple(fc.bigInt(0n, (1n << size) - 1n), fc.bigInt(0n, size), fc.boolean()));
  const edges = fc.tuple(fc.bigInt(0n, size), fc.bigInt(-1n, 1n)).map(([power, nudge]) => (1n << power) + nudge);
  return fc
    .oneof(
      any.map(([bits, shift, negate]) => (negate ? -(bits >> shift) : bits >> shift)),
      edges,
    )
    .map((x) => BigInt.asUintN(bitSize, x))
    .map((x) => (bitSize === 64 ? x : Number(x)));
}

/** Floats of both signs whose exponents spread over `range`. */
export function floats(bitSize, range = [-8, 8], signs = [1, -1]) {
  const parts = fc.tuple(
    fc.constantFrom(...signs),
    fc.bigInt(0n, 1n << 52n),
    fc.integer({ min: range[0], max: range[1] }),
  );
  return fc
    .noBias(parts)
    .map(([sign, fraction, exponent]) => encodeFloat(sign * (1 + Number(fraction) / 2 ** 52) * 2 ** exponent, bitSize));
}

/** One opcode on seeded random sources, two channels at a time. `values` gives the arbitrary for a source. */
export function sampleOpcode(pass, op, bitSize, values = defaultValues, numRuns = 128) {
  const shapes = op.sources.map((source) => [source.bitSize || bitSize, source.components || 2]);
  const sources = shapes.map(([size, count], i) =>
    fc.array(values(op.sources[i].type, size, i), { minLength: count, maxLength: count }),
  );
  const rows = fc.sample(fc.tuple(...sources), { seed: 7, numRuns });
  const [before, after] = beforeAndAfter(pass, shapes, rows, (b, ...operands) => b.alu(op, ...operands));
  return { rows, before, after };
}

export function defaultValues(type, bitSize) {
  return type === 'float' ? floats(bitSize) : integers(bitSize);
}

export function expectSameResults(...sample) {
  const { rows, before, after } = sampleOpcode(...sample);
  const wrong = rows.findIndex((_, i) => String(after[i]) !== String(before[i]));
  if (wrong >= 0) expect(after[wrong], `of ${rows[wrong].join(' and ')}`).toEqual(before[wrong]);
}
