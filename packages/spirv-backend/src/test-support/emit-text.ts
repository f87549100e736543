/** Text tests of the back end: NIR in, and SPIR-V assembly out, with ids that say what they are. */
import { parseShader } from '@tepui/nir';
import { disassemble } from '@tepui/spirv';
import { expect } from 'vitest';
import { emitModule } from '../emit.js';

/** What a body may use without declaring it: the inputs as values, and the outputs as derefs. */
const inputs = { a: 'float', b: 'float', i: 'int', j: 'int', n: 'uint', u: 'vec4', v: 'vec4' };
const outputs = { out: 'float', word: 'int', color: 'vec4' };

function shaderOf(body, { globals = '', stage = 'fragment', info = '' }) {
  const used = (names) => Object.entries(names).filter(([name]) => new RegExp(`%${name}\\b`).test(body));
  const declare = (mode, names) =>
    used(names).map(([name, type], location) => `var ${mode} @${name}: ${type} {location=${location}}`);
  const loads = used(inputs).flatMap(([name, type]) => [
    `%_${name} = deref_var @${name}`,
    `%${name}:${type === 'vec4' ? '32x4' : 32} = load_deref %_${name}`,
  ]);
  const derefs = used(outputs).map(([name]) => `%${name} = deref_var @${name}`);
  const header = [
    'nir 1',
    `shader ${stage} vulkan ${info}`,
    ...declare('input', inputs),
    ...declare('output', outputs),
  ];
  const code = body.replaceAll(/store_deref %color, %\w+$/gm, '$& {writeMask=15}');
  return parseShader([...header, globals, 'function @main() {', ...loads, ...derefs, code, '}'].join('\n'));
}

const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim());

/** For each instruction that gets a name in place of its number, the name, given those of its operands. */
const namers = {
  OpExtInstImport: () => 'glsl',
  OpTypeBool: () => 'bool',
  OpTypeFloat: (bits) => `float${bits === '32' ? '' : bits}`,
  OpTypeInt: (bits, signed) => `${signed === '1' ? 'int' : 'uint'}${bits === '32' ? '' : bits}`,
  OpTypeVector: (scalar, rows) => `${scalar}x${rows}`,
  OpTypeMatrix: (column, columns) => `${column}x${columns}`,
  OpTypePointer: (_, target) => `${target}_ptr`,
  OpConstant: (type, value) => `${type}_${value}`,
  OpConstantComposite: (type, ...parts) => [type, ...parts.map((part) => part.split('_')[1])].join('_'),
};

/**
 * The module's lines before its function, and those of the function's body. Types and constants are called `%floatx4`
 * and `%int_1`, the load of an input is left out and called by the input's name, and other results count from `%0`.
 */
export function emitText(body, { optimize = true, version = '1.3', ...context } = {}) {
  const names = new Map();
  const named = (text) => text.replaceAll(/%\d+/g, (id) => names.get(id) ?? id);
  const lines = linesOf(disassemble(emitModule(shaderOf(body, context), { version, findsIdioms: optimize }))).filter(
    (line) => {
      const [id, , op, ...operands] = named(line).replaceAll('%', '').split(' ');
      const loadsInput = op === 'OpLoad' && operands[1] in inputs;
      const name = loadsInput ? operands[1] : namers[op]?.(...operands);
      if (name) names.set(`%${id}`, `%${name}`);
      return !loadsInput;
    },
  );
  const start = lines.findIndex((line) => line.includes('= OpFunction '));
  const code = lines.slice(start + 2, -1);
  const results = [...code, ...lines].flatMap((line) => /^%\d+/.exec(line) ?? []).filter((id) => !names.has(id));
  const entry = /^%\d+/.exec(lines[start + 1])[0];
  [...new Set(results)].forEach((id, index) => names.set(id, id === entry ? '%entry' : `%${index}`));
  return { declarations: lines.slice(0, start).map(named), code: code.map(named) };
}

/** Compares the function's body, without its final return. */
export function expectCode(body, expected, context) {
  const { code } = emitText(body, context);
  expect(code.join('\n').replace(/\nOpReturn$/, '')).toBe(linesOf(expected).join('\n'));
}

/** The body's opcodes without `Op`, and for an extended instruction its name. */
export function opcodesOf(body, context) {
  const opcodes = emitText(body, context).code.map((line) => /Op(?:ExtInst %\w+ %glsl )?(\w+)/.exec(line)[1]);
  return opcodes.slice(0, -1).join(' ');
}

/** What follows the opcode in each declaration that starts with `start`, such as `OpCapability`. */
export function declared(start, { declarations }) {
  return declarations.flatMap((line) => (line.startsWith(`${start} `) ? line.slice(start.length + 1) : []));
}
