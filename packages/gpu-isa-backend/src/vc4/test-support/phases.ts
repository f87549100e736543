/** Text tests of the code generator: lowered NIR in, and the machine IR after a named phase out. */
import { parseShader } from '@tepui/nir';
import { expect } from 'vitest';
import { vc4 } from '../target.js';

/** What a body may use without defining it. The pixel's x is a port of file A, and its y one of file B. */
const given = {
  x: 'vc4_load_register {name=x_coord}',
  y: 'vc4_load_register {name=y_coord}',
  w: 'vc4_load_register {name=w}',
  z: 'vc4_load_register {name=z}',
  u4: 'vc4_load_uniform {offset=4}',
  u8: 'vc4_load_uniform {offset=8}',
  zero: 'const 0',
  one: 'const 1',
};

/** A shader of one function. If the body defines `%depth`, the shader writes that as its depth. */
export function shaderOf(body, stage = 'fragment') {
  const uses = (name) => new RegExp(`%${name}\\b`).test(body);
  const prologue = Object.entries(given).flatMap(([name, definition]) =>
    uses(name) ? `%${name}:32 = ${definition}` : [],
  );
  const epilogue = uses('depth') ? ['vc4_store_output %depth {output=depth}'] : [];
  const lines = ['nir 1', `shader ${stage} opengl`, 'function @main() {', ...prologue, body, ...epilogue, '}'];
  return parseShader(lines.join('\n'), { opcodes: vc4.opcodes });
}

/** The lines of each program after a phase, by the program's name, and how a driver would start them. */
export function compileTo(phaseName, body, { stage, options = {}, resources = [] } = {}) {
  let text;
  const phase = (name, run, output) => {
    const result = run();
    if (name === phaseName) text = output.print(result);
    return result;
  };
  const [{ launch }] = vc4.compile([shaderOf(body, stage)], options, { reflection: { resources }, phase });
  const programs = text.split('\n\n').map((program) => {
    const [heading, ...lines] = linesOf(program);
    return [heading.slice(0, -1), tidy(lines)];
  });
  return { ...Object.fromEntries(programs), launch };
}

/** A fragment shader's lines after a phase. */
export const linesAfter = (phase, body, context) => compileTo(phase, body, context).fragment;

export function expectAfter(phase, body, expected, context) {
  expect(linesAfter(phase, body, context).join('\n')).toBe(linesOf(expected).join('\n'));
}

export function linesOf(text) {
  const lines = text.trim().split('\n');
  return lines.map((line) => line.trim().replaceAll(/ +/g, ' '));
}

/**
 * Leaves out what would be the same in every test: the first block's label, and the payload, whose values are called
 * `%w` and `%z`. Other values and tokens are numbered from 0 as they appear.
 */
function tidy(lines) {
  const names = new Map();
  const counts = { '%': 0, '^': 0 };
  const rename = (name) => {
    if (!names.has(name)) names.set(name, `${name[0]}${counts[name[0]]++}`);
    return names.get(name);
  };
  return lines.flatMap((line) => {
    const [, value, file] = /^(%\d+) = payload-([ab])$/.exec(line) ?? [];
    if (value) names.set(value, file === 'a' ? '%w' : '%z');
    return value || line === 'b0:' ? [] : line.replaceAll(/[%^]\d+/g, rename);
  });
}

/** A loop in the form that `vc4-lower-control-flow` leaves. Phis come from `before:` and `again:`, and it repeats while `%more`. */
export const loopOf = (body) => `
  before:
  loop {
    ${body}
    %any:1 = vote_any %more
    if %any {
    } else {
      break
    }
    again:
  }`;
