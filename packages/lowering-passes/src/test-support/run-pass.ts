/** Text tests: NIR in, NIR out, and a run on the interpreter before and after. */
import { Pipeline, scalarCount } from '@tepui/core';
import { encodeFloat, encodeInt, nirIr, parseShader, printShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { expect } from 'vitest';

const frontEnd = { name: 'test', ir: nirIr, mayProduce: () => false };
const lanes = 16;

/** Runs steps with validation, which also checks what each pass claims. */
export function runSteps(steps, ...shaders) {
  new Pipeline([steps].flat(), { frontEnd }).run(nirIr, shaders, { validate: true });
  return shaders[0];
}

/**
 * A fragment shader with inputs `@a`, `@b` (floats), `@i`, `@j` (integers), `@v` (a vec4), and outputs `@out` (any 32
 * bits) and `@color`. The body finds the inputs' values and the outputs' derefs under the same names, and a store to
 * `%color` writes all of it.
 */
export function shaderOf(body, { globals = '', functions = '' } = {}) {
  const inputs = { a: 'float', b: 'float', i: 'int', j: 'int', v: 'vec4' };
  const outputs = { out: 'uint', color: 'vec4' };
  const isUsed = ([name]) => new RegExp(`%${name}\\b`).test(body);
  const loads = Object.entries(inputs)
    .filter(isUsed)
    .map(
      ([name, type]) =>
        `%_${name} = deref_var @${name}\n%${name}:${type === 'vec4' ? '32x4' : 32} = load_deref %_${name}`,
    );
  const derefs = Object.entries(outputs)
    .filter(isUsed)
    .map(([name]) => `%${name} = deref_var @${name}`);
  const declare = (mode, types) => Object.entries(types).map(([name, type]) => `var ${mode} @${name}: ${type}`);
  const lines = body.replaceAll(/store_deref %color, %\w+$/gm, '$& {writeMask=15}').split('\n');
  const isLocal = (line) => line.trim().startsWith('var ');
  const main = [...lines.filter(isLocal), ...loads, ...derefs, ...lines.filter((line) => !isLocal(line))];
  const header = [
    'nir 1',
    'shader fragment vulkan',
    ...declare('input', inputs),
    ...declare('output', outputs),
    globals,
  ];
  return parseShader([...header, 'function @main() {', ...main, '}', functions].join('\n'));
}

/** Small values that differ by lane and by input, and on which float arithmetic is exact. */
function inputScalars({ name, type }, lane) {
  let element = type;
  while (element.element) element = element.element;
  return Array.from({ length: scalarCount(type) }, (_, i) => {
    const value = ((lane * (name.charCodeAt(0) % 7 || 3) + i * 5 + name.charCodeAt(0)) % 11) - 2;
    return element.class === 'float' ? encodeFloat(value / 2, element.bitSize) : encodeInt(value, element.bitSize);
  });
}

/** The outputs of each lane that is not discarded, and a storage buffer that serves every binding. */
export function behaviourOf(shader) {
  const buffer = Uint8Array.from({ length: 256 }, (_, i) => (i % 4 === 0 ? i + 1 : 0));
  const constants = buffer.slice();
  const host = { buffer: (_, binding) => (binding === 0 ? buffer : constants), pushConstants: () => constants };
  const interpreter = new Interpreter(shader, host, { capacity: lanes, maxSteps: 10_000_000 });
  const of = (mode) => shader.variables.filter((variable) => variable.mode === mode);
  for (let lane = 0; lane < lanes; lane++) {
    for (const input of of('input')) interpreter.write(input, lane, inputScalars(input, lane));
  }
  interpreter.run(lanes);
  const outputs = Array.from({ length: lanes }, (_, lane) =>
    interpreter.helpers[lane] ? 'discarded' : of('output').map((output) => interpreter.read(output, lane)),
  );
  return { outputs, buffer };
}

/** The entry point's instructions, without indentation. */
export function bodyOf(shader) {
  const text = printShader(shader);
  return trimLines(
    text.slice(text.indexOf('\n', text.indexOf('function @')), text.indexOf('\n}\n', text.indexOf('function @'))),
  );
}

function trimLines(text) {
  return text.trim().replaceAll(/\n\s+/g, '\n');
}

/** Runs `steps`, checks that the shader does what it did, and returns its new body. */
export function transform(steps, shader) {
  const before = behaviourOf(shader);
  runSteps(steps, shader);
  expect(behaviourOf(shader)).toEqual(before);
  return bodyOf(shader);
}

/** The opcodes and control flow of a body, without constants, derefs, and the loads and stores of its interface. */
export function outlineOf(body) {
  const interfaceDerefs = new Set(body.match(/%\d+(?= = deref_var @(?:[abijv]|out|color)$)/gm));
  const words = body.split('\n').flatMap((line) => {
    const [word, operand] = line.replace(/^%\S+ = /, '').split(/[ ,]+/);
    if (/^(const|undef|deref_(var|array|struct)|var|b\d+:)$/.test(word) || interfaceDerefs.has(operand)) return [];
    return /^(if|loop)$/.test(word) ? `${word} {` : word === '}' ? line : word;
  });
  return words.join(' ');
}

/** Transforms a body as `shaderOf` takes it, and returns the outline of the result. */
export function outlineAfter(steps, body, context) {
  return outlineOf(transform(steps, shaderOf(body, context)));
}

/** Transforms a body, and compares the result with another, in which values may have other names. */
export function expectAfter(steps, body, expected, context) {
  expect(transform(steps, shaderOf(body, context))).toBe(bodyOf(shaderOf(expected, context)));
}
