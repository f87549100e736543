/** Derivatives work after a discard, and a discarded lane neither writes memory nor holds a loop for ever. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage, createView, defaultSampler } from '../resources.js';
import { createRdna3Device } from './device.js';
import { compileAndRun, passOn, triangleCall, wholeScreen } from './test-support/calls.js';

/** Level N holds 10 N everywhere. */
function levels(index) {
  const image = createImage({ format: 'rgba32float', width: 8, height: 8 }, 4);
  image.levels.forEach(({ buffer }, level) => new Float32Array(buffer).fill(10 * level));
  return { set: 0, binding: 2, index, view: createView(image), sampler: { ...defaultSampler, mipFilter: 'nearest' } };
}

// Of each pair of pixels the second is odd, and is to be discarded. `x` grows by 1 from one to the next.
const header = `#version 450
  #extension GL_EXT_nonuniform_qualifier : require
  #extension GL_KHR_shader_subgroup_arithmetic : require
  layout(location = 0) out vec4 colour;
  layout(binding = 0) uniform Given { int three; int thousand; };
  layout(binding = 1) buffer Log { int written[]; };
  layout(binding = 2) uniform sampler2D pictures[2];
  float x = gl_FragCoord.x;
  int pixel = int(x), odd = pixel & 1;
  void test() { if (odd == 1) discard; }
  float slopeOrDiscard() { if (odd == 1) discard; else return dFdxFine(5.0 * x); }`;

const throughSpirv = (sources) =>
  compile({ sources, api: 'vulkan', target: 'spirv' }).shaders.map(({ code }) => ({ name: 'a.spv', bytes: code }));

describe.each([
  { name: 'nir', device: createNirDevice() },
  { name: 'rdna3', device: createRdna3Device() },
  { name: 'rdna3 at -O0', device: createRdna3Device(), options: { optimize: false } },
  { name: 'rdna3, through SPIR-V', device: createRdna3Device(), prepare: throughSpirv },
])('on $name', ({ device, options, prepare = (sources) => sources }) => {
  /** Draws four pixels. Returns the `r` of each, or 0, and what each wrote to memory at the end. */
  function run(body) {
    const main = `void main() { float r = 0.0; ${body} written[pixel] = 1; colour = vec4(r); }`;
    const sources = [
      { name: 'a.vert', text: `#version 450\n${passOn}` },
      { name: 'a.frag', text: `${header}\n${main}` },
    ];
    const written = new Int32Array(4);
    const buffers = [Int32Array.of(3, 1000, 0, 0), written].map(({ buffer }, binding) => {
      return { set: 0, binding, index: 0, buffer: new Uint8Array(buffer) };
    });
    const target = createImage({ format: 'r32float', width: 4 });
    const call = triangleCall([target], { attributes: [wholeScreen], descriptors: [...buffers, levels(0), levels(1)] });
    compileAndRun(device, prepare(sources), call, options);
    return { reds: [...new Float32Array(target.levels[0].buffer)], written: [...written] };
  }

  // prettier-ignore
  test.each([
    ['before a loop', 'test(); r = dFdxFine(5.0 * x); for (int i = 0; i < three; i++) r += 1.0;', 8],
    ['after a loop', 'test(); float y = 0.0; for (int i = 0; i < three; i++) y += x; r = dFdxFine(y);', 3],
    ['in a loop', 'test(); for (int i = 0; i < three; i++) r += dFdxFine(x * i);', 3],
    ['in a long loop', 'test(); for (int i = 0; i < thousand; i++) r += dFdxFine(x + i);', 1000],
    ['in the loop that discards', 'for (int i = 0; i < three; i++) { if (i == 1) test(); r += dFdxFine(x * i); }', 3],
    ['in nested loops', 'for (int i = 0; i < three; i++) for (int j = 0; j < three; j++) { test(); r += dFdxFine(x + r); }', 9],
    ['after a loop that is longer for the discarded', 'test(); float y = 0.0; for (int i = 0; i < three + 20 * odd; i++) y += 1.0; r = dFdxFine(y);', 20],
    ['in the other branch', 'if (odd == 1) discard; else r = dFdxFine(5.0 * x);', 5],
    ['in the first branch', 'if (odd == 0) { for (int i = 0; i < three; i++) r += dFdxFine(x + r); } else discard;', 3],
    ['in a function', 'r = slopeOrDiscard();', 5],
    ['after a return that follows it', 'if (odd == 1) { discard; return; } r = dFdxFine(5.0 * x);', 5],
    ['after a break that follows it', 'for (int i = 0; i < three; i++) { if (odd == 1) { discard; break; } r += dFdxFine(x * i); }', 3],
    ['after a write, which the discarded skip', 'test(); written[pixel] = 9; r = float(atomicAdd(written[pixel], 1)); r += dFdxFine(x);', 10],
    ['of a sample', 'test(); for (int i = 0; i < three; i++) r += texture(pictures[0], vec2(x / 2.0 + i, 0)).x;', 60],
    ['of a sample with its own descriptor', 'test(); r = texture(pictures[nonuniformEXT(pixel / 2 & 1)], vec2(x / 2.0, 0)).x;', 20],
  ])('a derivative works %s', (_, body, r) => {
    expect(run(body)).toEqual({ reds: [r, 0, r, 0], written: [1, 0, 1, 0] });
  });

  // prettier-ignore
  test.each([
    ['that only the discard leaves', 'for (int i = 0; ; i++) { test(); if (odd == 0 && i == three) break; }'],
    ['that the discard guards', 'test(); for (int i = odd; i != 2 * three; i += 2) r = 0.0 * i;'],
    ['in a branch of its own', 'if (odd == 1) { test(); while (three == 3) written[pixel] = 7; }'],
    ['that waits for its own atomic', 'test(); if (odd == 1) while (atomicAdd(written[pixel], 1) != 77) {}'],
  ])('a discarded lane does not hold a loop %s', (_, body) => {
    const { reds, written } = run(`${body} r += 2.0 + min(abs(dFdyFine(x)), 0.0);`);
    expect({ reds, written }).toEqual({ reds: [2, 0, 2, 0], written: [1, 0, 1, 0] });
  });

  test.each([
    'if (three == 3) discard; for (int i = 1; i != 0; i += 2) r += dFdxFine(x + r);',
    'for (int i = 0; i != -1; i += 2) { if (i > three) discard; r += dFdxFine(x + r); }',
  ])('a uniform loop ends once all lanes are discarded: %s', (body) => {
    expect(run(body)).toEqual({ reds: [0, 0, 0, 0], written: [0, 0, 0, 0] });
  });

  test.each(['r = 1.0;', 'r = dFdxFine(x);'])('a lane that is discarded after %s takes no part in a sum', (first) => {
    expect(run(`${first} test(); r += subgroupAdd(float(odd));`).reds).toEqual([1, 0, 1, 0]);
  });

  test('a discarded lane does not hold a loop that follows the last derivative', () => {
    const body = `test(); r = dFdxFine(x); for (int i = odd; i != 2 * three; i += 2) r += 1.0;
      r += textureLod(pictures[nonuniformEXT(pixel / 2 & 1)], vec2(0), 1.0).x;`;
    expect(run(body).reds).toEqual([14, 0, 14, 0]);
  });
});

test.each([
  ['test(); colour = vec4(dFdx(x));', 'OpDPdx OpKill'],
  ['colour = vec4(dFdx(x)); test();', 'OpDPdx OpKill'],
  ['test(); colour = vec4(x);', 'OpKill'],
  ['test(); colour = vec4(dFdx(x)); while (colour.x < three) colour *= x;', 'OpDPdx OpKill OpLoopMerge'],
])('SPIR-V output kills after the last derivative, and needs no demotion: %s', (body, expected) => {
  const sources = [{ name: 'a.frag', text: `${header}\nvoid main() { ${body} }` }];
  const [shader] = compile({ sources, api: 'vulkan', target: 'spirv', validate: true }).shaders;
  expect(
    shader
      .assembly()
      .match(/OpDPdx|OpKill|OpLoopMerge|Demote/g)
      .join(' '),
  ).toBe(expected);
});
