/** Descriptor indices that differ between the lanes of a wave. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createImage, createView, defaultSampler } from '../resources.js';
import { createRdna3Device } from './device.js';
import { compileAndRun, passOn, triangleCall, wholeScreen } from './test-support/calls.js';

const lanes = 40;
const range = (length) => Array.from({ length }, (_, i) => i);
const pickOf = (lane) => (lane * 7) % 3;
const bytes = (words) => new Uint8Array(Int32Array.from(words).buffer);
const wordsOf = (array) => [...new Int32Array(array.buffer)];

/** Word W of descriptor D holds 100 (D + 1) + W. */
const contents = (index, length = lanes) => bytes(range(length).map((word) => 100 * (index + 1) + word));
const valueAt = (lane) => 100 * (pickOf(lane) + 1) + lane;

function picture(index) {
  const image = createImage({ format: 'r32sint', width: lanes });
  image.levels[0].set(contents(index));
  return { view: createView(image), sampler: defaultSampler };
}

const buffer = (index) => ({ buffer: contents(index) });
const texels = (index) => ({ buffer: contents(index), format: 'r32sint' });
const memoryOf = (descriptor) => wordsOf(descriptor.buffer ?? descriptor.view.image.levels[0]);

const samplers = [0, 1, 2].map((index) => ({
  set: 1,
  binding: 0,
  index,
  sampler: { ...defaultSampler, wrap: Array(3).fill(index === 1 ? 'repeat' : 'clamp-to-edge') },
}));

const header = `#version 450
  #extension GL_EXT_nonuniform_qualifier : require
  #define PICKED things[nonuniformEXT(pick)]`;

const throughSpirv = (sources) =>
  compile({ sources, api: 'vulkan', target: 'spirv' }).shaders.map(({ code }) => ({ name: 'a.spv', bytes: code }));

const runs = [
  { name: 'nir', device: createNirDevice() },
  { name: 'rdna3', device: createRdna3Device() },
  { name: 'rdna3 at -O0', device: createRdna3Device(), options: { optimize: false } },
  { name: 'rdna3, lowered early', device: createRdna3Device(), options: { passes: 'early-lowering, default' } },
  { name: 'rdna3, through SPIR-V', device: createRdna3Device(), prepare: throughSpirv },
];

describe.each(runs)('on $name', ({ device, options, prepare = (sources) => sources }) => {
  function dispatch(declaration, make, body) {
    const text = `${header}
      layout(local_size_x = ${lanes}) in;
      layout(binding = 0) buffer Results { int results[]; };
      layout(binding = 1) ${declaration};
      layout(set = 1, binding = 0) uniform sampler states[3];
      int fetch(isampler2D given, int x) { return texelFetch(given, ivec2(x, 0), 0).x; }
      void swap(inout int a, inout int b) { int old = a; a = b; b = old; }
      void main() { int lane = int(gl_LocalInvocationIndex), pick = lane * 7 % 3; ${body} }`;
    const results = new Uint8Array(4 * lanes);
    const things = range(3).map((index) => ({ set: 0, binding: 1, index, ...make(index) }));
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: results }, ...things, ...samplers];
    compileAndRun(device, prepare([{ name: 'a.comp', text }]), { descriptors, workgroups: [1, 1, 1] }, options);
    return { results: wordsOf(results), things: things.map(memoryOf) };
  }

  const storage = 'buffer Thing { int words[]; } things[3]';
  const image = 'layout(r32i) uniform iimage2D things[3]';
  const imageBuffer = 'layout(r32i) uniform iimageBuffer things[3]';

  // In each iteration the active lanes agree on `j`, but they leave with different values of it.
  // prettier-ignore
  test.each([
    'int j = 0; while (j != pick) j++; results[lane] = AT(j);',
    'int j = 0; while (j != pick + 3) j++; results[lane] = AT(j - 3);',
    'int j = 0, last; do last = AT(j); while (j++ != pick); results[lane] = 2 * AT(j - 1) - last;',
    'int j = 0; for (;; j++) { results[lane] = AT(j); if (j == pick) break; } results[lane] = AT(j);',
    'int j = 0; for (;; j++) { if (j < pick) continue; break; } results[lane] = AT(j);',
    'int j = 0; while (j != pick) j++; for (int i = 0; i < things[0].words[0] - 98; i++) results[lane] = AT(j);',
    'for (int i = 0; i < things[0].words[0] - 98; i++) { int j = 0; while (j != pick) j++; results[lane] = AT(j); }',
    'int j = 0; while (j != pick) j++; results[lane] = AT(j == 1 ? 1 : j & 2);',
    'int j = 0; while (j != pick) j++; results[lane] = things[0].words[j] - 100 == pick ? AT(pick) : -1;',
  ])('an index that leaves a loop differs between lanes: %s', (body) => {
    const { results } = dispatch(storage, buffer, `\n#define AT(j) things[nonuniformEXT(j)].words[lane]\n${body}`);
    expect(results).toEqual(range(lanes).map(valueAt));
  });

  test.each([
    ['uniform Thing { ivec4 words[10]; } things[3]', buffer, 'PICKED.words[lane / 4][lane % 4]'],
    [storage, buffer, 'PICKED.words[lane]'],
    ['readonly buffer Thing { int words[]; } things[]', buffer, 'PICKED.words[0] + lane'],
    ['uniform isampler2D things[]', picture, 'texelFetch(PICKED, ivec2(lane, 0), 0).x'],
    ['uniform isampler2D things[3]', picture, `textureLod(PICKED, vec2(lane + 0.5) / ${lanes}.0, 0.0).x`],
    ['uniform isampler2D things[3]', picture, 'texelFetch(nonuniformEXT(things[pick]), ivec2(lane, 0), 0).x'],
    ['uniform isampler2D things[3]', picture, 'fetch(PICKED, lane)'],
    ['buffer Thing { int words[40]; } things[3]', buffer, '(PICKED.words = PICKED.words)[lane]'],
    ['uniform isamplerBuffer things[3]', texels, 'texelFetch(PICKED, lane).x'],
    [image, picture, 'imageLoad(PICKED, ivec2(lane, 0)).x'],
    [imageBuffer, texels, 'imageLoad(PICKED, lane).x'],
  ])('each lane reads its own of `%s` in case %#', (declaration, make, load) => {
    expect(dispatch(declaration, make, `results[lane] = ${load};`).results).toEqual(range(lanes).map(valueAt));
  });

  test.each([
    [storage, buffer, 'results[lane] = PICKED.words[lane]; PICKED.words[lane] = -1;'],
    [storage, buffer, 'results[lane] = atomicExchange(PICKED.words[lane], -1);'],
    [storage, buffer, 'results[lane] = -1; swap(results[lane], PICKED.words[lane]);'],
    [image, picture, 'results[lane] = imageAtomicOr(PICKED, ivec2(lane, 0), -1);'],
    [
      image,
      picture,
      'ivec2 at = ivec2(lane, 0); results[lane] = imageLoad(PICKED, at).x; imageStore(PICKED, at, ivec4(-1));',
    ],
    [imageBuffer, texels, 'results[lane] = imageAtomicExchange(PICKED, lane, -1);'],
  ])('each lane writes its own of `%s` in case %#', (declaration, make, body) => {
    expect(dispatch(declaration, make, body)).toEqual({
      results: range(lanes).map(valueAt),
      things: range(3).map((index) => wordsOf(contents(index)).map((old, lane) => (pickOf(lane) === index ? -1 : old))),
    });
  });

  test.each([
    [storage, (index) => ({ buffer: contents(index, index + 1) }), 'PICKED.words.length()'],
    [
      'uniform isamplerBuffer things[3]',
      (index) => ({ ...texels(0), buffer: contents(0, index + 1) }),
      'textureSize(PICKED)',
    ],
  ])('each lane gets the size of its own of `%s`', (declaration, make, size) => {
    const { results } = dispatch(declaration, make, `results[lane] = ${size};`);
    expect(results).toEqual(range(lanes).map((lane) => pickOf(lane) + 1));
  });

  test('a texture and a sampler diverge apart', () => {
    const combined = 'nonuniformEXT(isampler2D(things[pick], states[lane % 2]))';
    const body = `results[lane] = textureLod(${combined}, vec2(1.01, 0.5), 0.0).x;`;
    const { results } = dispatch('uniform itexture2D things[3]', picture, body);
    expect(results).toEqual(range(lanes).map((lane) => 100 * (pickOf(lane) + 1) + (lane % 2 ? 0 : lanes - 1)));
  });

  test('an index diverges inside divergent control flow', () => {
    const body = `for (int i = 0; i < lane % 4; i++) {
      if (lane != 7) results[lane] += things[nonuniformEXT((pick + i) % 3)].words[i];
    }`;
    const sum = (lane) => range(lane % 4).reduce((all, i) => all + 100 * (((pickOf(lane) + i) % 3) + 1) + i, 0);
    expect(dispatch(storage, buffer, body).results).toEqual(range(lanes).map((lane) => (lane === 7 ? 0 : sum(lane))));
  });

  test.each([
    ['between quads', 'int(gl_FragCoord.x) / 2 % 3', (x) => (x >> 1) % 3],
    ['within a quad', 'int(gl_FragCoord.x) % 3', (x) => x % 3],
  ])('the level of detail is right where textures differ %s', (_, pick, expectedPick) => {
    const descriptors = range(3).map((index) => {
      const levels = createImage({ format: 'r32sint', width: 32, height: 32 }, 6);
      levels.levels.forEach((level, number) => new Int32Array(level.buffer).fill(10 * index + number));
      return { set: 0, binding: 0, index, view: createView(levels), sampler: defaultSampler };
    });
    const text = `${header}
      layout(binding = 0) uniform isampler2D things[3];
      layout(location = 0) out int result;
      void main() { int pick = ${pick}; result = texture(PICKED, gl_FragCoord.xy / 8.0).x; }`;
    const sources = [
      { name: 'a.vert', text: `#version 450\n${passOn}` },
      { name: 'a.frag', text },
    ];
    const target = createImage({ format: 'r32sint', width: 7 });
    compileAndRun(
      device,
      prepare(sources),
      triangleCall([target], { descriptors, attributes: [wholeScreen] }),
      options,
    );
    expect(wordsOf(target.levels[0])).toEqual(range(7).map((x) => 10 * expectedPick(x) + 2));
  });
});
