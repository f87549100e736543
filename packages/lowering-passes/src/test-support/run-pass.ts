/** Text tests: NIR in, NIR out, and a run on the interpreter before and after. */
import { parseShader, printShader } from '@tepui/nir';
import { checkPass } from '@tepui/nir/testing';
import { expect } from 'vitest';

export { behaviourOf, runSteps } from '@tepui/nir/unstable/testing';

/**
 * A fragment shader with inputs `@a`, `@b` (floats), `@i`, `@j` (integers), `@v` (a vec4), and outputs `@out` (any 32
 * bits) and `@color`. The body finds the inputs' values and the outputs' derefs under the same names, and a store to
 * `%color` writes all of it.
 */
export function shaderOf(body, { globals = '', functions = '', fastMath = false } = {}) {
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
    `shader fragment vulkan ${fastMath ? '{fastMath}' : ''}`,
    ...declare('input', inputs),
    ...declare('output', outputs),
    globals,
  ];
  return parseShader([...header, 'function @main() {', ...main, '}', functions].join('\n'));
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
  checkPass({ steps, input: shader });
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
