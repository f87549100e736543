import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createRdna3Device } from './device.js';
import { compileAndRun } from './test-support/calls.js';

const source = {
  name: 'a.comp',
  text: `#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Data { int result, seed; };
    layout(constant_id = 0) const int N = 2;
    int sum(int x[N]) { int s = 0; for (int k = 0; k < N; k++) s += x[k]; return s; }
    void main() { int a[N]; for (int k = 0; k < N; k++) a[k] = seed; result = sum(a); }`,
};
const written = () => ({ name: 'a.spv', bytes: compile({ sources: [source], target: 'spirv' }).shaders[0].code });

describe.each([createNirDevice(), createRdna3Device()])('on $name', (device) => {
  test.each([
    ['the source', () => source],
    ['our SPIR-V', written],
  ])('an array is passed at the size that is set on %s', (_, make) => {
    const words = Int32Array.of(0, 3);
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(words.buffer) }];
    compileAndRun(device, [make()], { descriptors, workgroups: [1, 1, 1] }, { specialization: { 0: 5 } });
    expect(words[0]).toBe(15);
  });
});
