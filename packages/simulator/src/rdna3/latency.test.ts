/** How many round trips to memory a wave makes one after another, by the emulator's clock. */
import { compile } from '@tepui/compiler';
import { expect, test } from 'vitest';
import { createImage, createView } from '../resources.js';
import { createRdna3Device } from './device.js';
import { compileAndRun } from './test-support/calls.js';
import { runBothWays } from './test-support/differential.js';

const roundTrip = 320;

function run(body, targetOptions = {}) {
  const text = `#version 450
    layout(local_size_x = 32) in;
    layout(binding = 0) writeonly buffer Results { uint results[]; };
    layout(binding = 1) readonly buffer Table { uint table[]; };
    layout(push_constant) uniform Constants { uint k; };
    void main() { uint id = gl_LocalInvocationID.x; ${body} }`;
  const source = { name: 'a.comp', text };
  const { expected, actual, shader } = runBothWays(source, targetOptions);
  expect(actual).toBe(expected);

  const usage = { instructions: 0, cycles: 0 };
  const descriptors = [0, 1].map((binding) => ({ set: 0, binding, index: 0, buffer: new Uint8Array(1024) }));
  const call = { descriptors, pushConstants: new Uint8Array(4), workgroups: [1, 1, 1] };
  compileAndRun(createRdna3Device(targetOptions, { usage }), [source], call);
  return { trips: Math.floor(usage.cycles / roundTrip), listing: shader.assembly() };
}

test.each([
  ['a load rises above a store', 'results[id] = table[id]; results[id + 32] = table[2 * id + 40];'],
  [
    'a load rises above an if',
    'uint a = table[id]; if (id > 3) results[id + 32] = a; results[id] = table[2 * id + 40];',
  ],
  [
    'both sides of an if load one variable at once',
    'uint a; if (id < 7) { results[id + 32] = 1; a = table[id]; } else a = table[2 * id + 40]; results[id] = a;',
  ],
])('%s', (_, body) => {
  expect(run(body).trips).toBe(1);
});

test('the descriptors that a branch needs are asked for before it', () => {
  const { listing } = run('if (id < k) results[id] = table[id];');
  const [before, after] = listing.split('s_cbranch_execz');
  expect(before.match(/s_load_b128/g)).toHaveLength(2);
  expect(after).not.toContain('s_load');
});

test('an element of an array is not, since the set may have been given fewer', () => {
  const text = `#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Results { uint result; } buffers[];
    layout(push_constant) uniform Constants { uint count; };
    void main() { if (count > 900) buffers[900].result = 1; }`;
  const listing = compile({ sources: [{ name: 'a.comp', text }], api: 'vulkan' }).shaders[0].assembly();
  expect(listing).toMatch(/s_cbranch[^]*s_load_b128/);
});

test('work that could fill a stall leaves registers for the loads that follow it', () => {
  const terms = (count, term) => Array.from({ length: count }, (_, i) => term(i)).join(' ');
  const body = `uint at = table[id] & 15u, sum = 0;
    ${terms(8, (i) => `sum = sum * 3 + table[at * ${i + 2}];`)}
    ${terms(30, (i) => `sum = (sum >> 1) ^ (id * ${2 * i + 101});`)}
    results[id] = sum;`;
  expect(run(body, { maxVgprs: 32 }).trips).toBe(3);
});

test('the size of an image takes no round trip', () => {
  const text = `#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Results { ivec2 size; };
    layout(binding = 1, r32ui) uniform uimage2D picture;
    void main() { size = imageSize(picture); }`;
  const usage = { instructions: 0, cycles: 0 };
  const size = new Int32Array(2);
  const descriptors = [
    { set: 0, binding: 0, index: 0, buffer: new Uint8Array(size.buffer) },
    { set: 0, binding: 1, index: 0, view: createView(createImage({ format: 'r32uint', width: 4103, height: 5 })) },
  ];
  compileAndRun(createRdna3Device({}, { usage }), [{ name: 'a.comp', text }], { descriptors, workgroups: [1, 1, 1] });
  expect([...size]).toEqual([4103, 5]);
  expect(usage.cycles).toBeLessThan(roundTrip);
});

test('a product of uniform matrices issues in pairs', () => {
  const text = `#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0) writeonly buffer Results { mat4 product; };
    layout(binding = 1) uniform Factors { mat4 a, b; };
    void main() { product = a * b; }`;
  const factors = Float32Array.from({ length: 32 }, (_, i) => (i * i) % 13);
  const product = new Float32Array(16);
  const descriptors = [product, factors].map(({ buffer }, binding) => ({
    set: 0,
    binding,
    index: 0,
    buffer: new Uint8Array(buffer),
  }));
  const { shaders } = compileAndRun(createRdna3Device(), [{ name: 'a.comp', text }], {
    descriptors,
    workgroups: [1, 1, 1],
  });
  const element = (_, i) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + factors[4 * k + (i % 4)] * factors[16 + (i & 12) + k], 0);
  expect([...product]).toEqual(Array.from({ length: 16 }, element));
  expect(shaders[0].statistics.workInstructions).toBeLessThan(64);
});
