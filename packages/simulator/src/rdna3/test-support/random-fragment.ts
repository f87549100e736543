/**
 * Random fragment shaders that mix derivatives, sampling, discards and stores with divergent control flow. Their floats
 * are small multiples of a quarter, so that no order of evaluation rounds, and two devices must agree exactly.
 */
import { randomChoices } from './random.js';

export const size = 8;

export const vertexShader = `#version 450
  layout(location = 0) in vec4 position;
  layout(location = 0) out vec4 ramp;
  layout(location = 1) flat out ivec2 tag;
  void main() { gl_Position = position; ramp = position.xyyx * vec4(4, 8, -4, 16); tag = ivec2(gl_VertexIndex + 2, 7); }`;

const header = `#version 450
  #extension GL_EXT_demote_to_helper_invocation : require
  layout(location = 0) in vec4 ramp;
  layout(location = 1) flat in ivec2 tag;
  layout(location = 0) out vec4 floats;
  layout(location = 1) out ivec4 ints;
  layout(binding = 0) uniform Inputs { ivec4 given[4]; };
  layout(binding = 1) buffer Log { int words[]; };
  layout(binding = 2) uniform sampler2D pictures[2];`;

export function randomFragmentShader(seed) {
  const { below, pick } = randomChoices(seed);
  const any = (...makers) => pick(makers)();

  const uniform = () => `given[${below(4)}].${pick('xyzw')}`;
  const int = (depth = 2) =>
    depth === 0
      ? pick([`i.${pick('xyzw')}`, `i.${pick('xyzw')}`, `tag.${pick('xy')}`, uniform(), `${below(9)}`, 'pixel'])
      : any(
          () => int(0),
          () => `(${int(depth - 1)} ${pick('+-*&|^')} ${int(depth - 1)})`,
          () => `(${int(depth - 1)} >> (${int(0)} & 7))`,
          () => `((${int(depth - 1)} & 255) ${pick('/%')} ((${int(0)} & 7) + 1))`,
          () => `int(${float(depth - 1)})`,
          () => `table[${int(depth - 1)} & 3]`,
          () => `(${condition(depth - 1)} ? ${int(depth - 1)} : ${int(depth - 1)})`,
        );
  const place = () => `(vec2(${int(0)} & 7, ${int(0)} & 7) + 0.5) / 8.0`;
  const float = (depth = 2) =>
    depth === 0
      ? pick([`f.${pick('xyzw')}`, `f.${pick('xyzw')}`, `ramp.${pick('xyzw')}`, `gl_FragCoord.${pick('xy')}`, '2.5'])
      : any(
          () => float(0),
          () => `(${float(depth - 1)} ${pick('+-')} ${float(depth - 1)})`,
          () => `(${float(0)} * float(${int(0)} & 3) - abs(${float(0)}))`,
          () => `${pick(['min', 'max'])}(${float(depth - 1)}, ${float(depth - 1)})`,
          () => `float(double(${float(depth - 1)}) + double(${int(0)} & 15))`,
          () => `textureLod(pictures[${below(2)}], ${place()}, float(${int(0)} & 1)).${pick('xyzw')}`,
          () => `texelFetch(pictures[${uniform()} & 1], ivec2(${int(0)} & 7, 1), 0).${pick('xyzw')}`,
        );
  const condition = (depth = 1) =>
    any(
      () => `${uniform()} > 0`,
      () => `(${int(depth)} & 3) ${pick(['==', '!=', '<'])} ${1 + below(2)}`,
      () => `${float(depth)} ${pick('<>')} ${float(0)}`,
      () => (depth === 0 ? 'flag' : `(${condition(depth - 1)} ${pick(['&&', '||', '^^'])} ${condition(depth - 1)})`),
    );
  const derivative = () =>
    any(
      () => `${pick(['dFdxFine', 'dFdyFine', 'dFdxCoarse', 'dFdyCoarse'])}(${float(1)})`,
      () => `texture(pictures[${below(2)}], gl_FragCoord.xy / ${pick(['8.0', '4.0'])} + 0.03).${pick('xyzw')}`,
    );

  // Derivatives need all of a quad: they are undefined under divergence, and once a lane has left for good.
  let quadsAreWhole = true;
  const leave = (text) => {
    quadsAreWhole = false;
    return text;
  };
  const setFloat = (value) => `f.${pick('xyzw')} = clamp(${value}, -99.0, 99.0);`;
  const block = (depth, where) => Array.from({ length: 1 + below(4) }, () => statement(depth, where)).join('\n');
  const statement = (depth, where) => {
    const diverged = { ...where, diverged: true };
    const simple = [
      () => `i.${pick('xyzw')} = ${int()};`,
      () => setFloat(float()),
      () => setFloat(quadsAreWhole && !where.diverged ? derivative() : float()),
      () =>
        any(
          () => `flag = ${condition()};`,
          () => `table[${int(0)} & 3] = ${int(1)};`,
        ),
      () =>
        any(
          () => `words[pixel] = ${int(1)};`,
          () => `atomicAdd(words[64 + (${int(0)} & 3)], ${int(1)});`,
        ),
      () => {
        const exits = where.inLoop && where.diverged ? ['break;', 'continue;'] : [];
        const exit = pick([
          ...exits,
          ...exits,
          'demote;',
          ...(where.inLoop && !where.diverged ? [] : ['discard;', 'return;']),
        ]);
        return `if ((${int(1)} & 7) == 5) ${exit === 'discard;' || exit === 'return;' ? leave(exit) : exit}`;
      },
    ];
    if (depth === 0 || below(3) > 0) return any(...simple);
    const counter = `n${depth}`;
    const loop = (limit, inner) =>
      `for (int ${counter} = 0; ${counter} < (${limit} & 3); ${counter}++) {\n${block(depth - 1, { ...inner, inLoop: true })}\n}`;
    return any(
      () => `if (${condition()}) {\n${block(depth - 1, diverged)}\n} else {\n${block(depth - 1, diverged)}\n}`,
      () => `if (${condition()}) {\n${block(depth - 1, diverged)}\n}`,
      () => `if (${uniform()} > 0) {\n${block(depth - 1, where)}\n}`,
      () => loop(int(0), diverged),
      () => loop(uniform(), diverged),
    );
  };

  return `${header}
    void main() {
      int pixel = int(gl_FragCoord.x) + ${size} * int(gl_FragCoord.y);
      ivec4 i = ivec4(pixel, tag.x, pixel * 7 >> 2, given[0].x);
      vec4 f = ramp;
      bool flag = false;
      int table[4] = int[](1, pixel, 3, 4);
      floats = f;
      ints = i;
      ${block(3, {})}
      ${block(3, {})}
      ${block(2, {})}
      floats = f;
      ints = i + int(flag);
    }`;
}
