/** Subgroups of each size, on the interpreter and on RDNA3, against values worked out here. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { createNirDevice } from '../nir/device.js';
import { createRdna3Device } from './device.js';
import { compileAndRun } from './test-support/calls.js';

const invocations = 160;
const extensions = ['basic', 'vote', 'ballot', 'shuffle', 'shuffle_relative', 'arithmetic', 'clustered', 'rotate']
  .map((part) => `#extension GL_KHR_shader_subgroup_${part} : enable`)
  .join('\n');

const input = (i) => Math.imul(i + 3, 0x9e3779b1) >>> 12;
const isActive = (i) => i % 5 !== 1 && (i < 64 || i > 100);

function source(expression, width = invocations) {
  const text = `#version 450\n${extensions}
    layout(local_size_x = ${width}) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() {
      uint i = gl_LocalInvocationIndex, own = gl_SubgroupInvocationID, x = data[i];
      data[i] = 0;
      if (i % 5 != 1 && (i < 64 || i > 100)) data[i] = uint(${expression});
    }`;
  return { name: 'a.comp', text };
}

const sum = (lanes) => lanes.reduce((total, i) => total + input(i), 0);
const isOdd = (i) => input(i) % 2 === 1;

/** Each gets the invocation, the active ones of its subgroup, and the size. Undefined stands for any result. */
// prettier-ignore
const cases = {
  'gl_SubgroupSize * 65536 + gl_NumSubgroups * 256 + gl_SubgroupID': (i, _, size) => size * 65536 + Math.ceil(invocations / size) * 256 + Math.floor(i / size),
  'subgroupAdd(x)': (_, group) => sum(group),
  'subgroupInclusiveAdd(x)': (i, group) => sum(group.filter((other) => other <= i)),
  'subgroupExclusiveAdd(x)': (i, group) => sum(group.filter((other) => other < i)),
  'subgroupExclusiveMul(x | 1)': (i, group) => group.filter((other) => other < i).reduce((all, other) => Math.imul(all, input(other) | 1), 1),
  'subgroupMax(float(x))': (_, group) => Math.max(...group.map(input)),
  'subgroupClusteredAdd(x, 8)': (i, group) => sum(group.filter((other) => other >> 3 === i >> 3)),
  'subgroupBallotBitCount(subgroupBallot(x % 2 == 1))': (_, group) => group.filter(isOdd).length,
  'subgroupBallotExclusiveBitCount(subgroupBallot(true))': (i, group) => group.indexOf(i),
  'subgroupBallotFindMSB(subgroupBallot(true))': (_, group, size) => group.at(-1) % size,
  'subgroupBallotBitCount(gl_SubgroupGtMask)': (i, _, size) => size - 1 - (i % size),
  'subgroupElect()': (i, group) => +(i === group[0]),
  'subgroupAny(i == 127)': (_, group) => +group.includes(127),
  'subgroupAllEqual(i < 60)': (_, group) => +group.every((other) => other < 60 === group[0] < 60),
  'subgroupBroadcastFirst(x)': (_, group) => input(group[0]),
  'subgroupShuffle(x, gl_SubgroupSize - 1)': (i, group, size) => read(group, i | (size - 1)),
  'subgroupShuffle(x, x % gl_SubgroupSize)': (i, group, size) => read(group, i - (i % size) + (input(i) % size)),
  'subgroupShuffleXor(x, gl_SubgroupSize / 2)': (i, group, size) => read(group, i ^ (size / 2)),
  'subgroupShuffleXor(x, 5)': (i, group) => read(group, i ^ 5),
  'subgroupShuffleUp(x, 3)': (i, group) => read(group, i - 3),
  'subgroupRotate(x, 7)': (i, group, size) => read(group, i - (i % size) + ((i + 7) % size)),
};
const read = (group, lane) => (group.includes(lane) ? input(lane) : undefined);

describe.each([
  ['nir', 8, createNirDevice],
  ['nir', 64, createNirDevice],
  ['nir', 128, createNirDevice],
  ['rdna3', 32, () => createRdna3Device({ waveSize: 64 })],
  ['rdna3', 64, createRdna3Device],
])('%s with subgroups of %i', (_, subgroupSize, device) => {
  test.each(Object.entries(cases))('%s', (expression, meaning) => {
    const data = Uint32Array.from({ length: invocations }, (_, i) => input(i));
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(data.buffer) }];
    compileAndRun(device(), [{ ...source(expression), subgroupSize }], { descriptors, workgroups: [1, 1, 1] });
    const active = [...data.keys()].filter(isActive);
    const groupOf = (i) => active.filter((other) => Math.floor(other / subgroupSize) === Math.floor(i / subgroupSize));
    const expected = data.map((got, i) => (isActive(i) ? (meaning(i, groupOf(i), subgroupSize) ?? got) : 0));
    expect(data).toEqual(expected);
  });
});

describe('the choice of a size', () => {
  const launches = (sources, waveSize) =>
    compile({ sources, api: 'vulkan', targetOptions: { waveSize } }).shaders.map(({ launch }) => launch);

  test('is for each stage, and reaches the registers', () => {
    const stages = ['vert', 'frag'].map((stage) => ({ name: `a.${stage}`, text: '#version 450\nvoid main() {}' }));
    const [vertex, fragment] = launches(stages, { fragment: 64 });
    expect([vertex.waveSize, fragment.waveSize, fragment.registers.SPI_PS_IN_CONTROL]).toEqual([32, 64, 0]);
    const [{ vgprs, registers }] = launches([source('subgroupAdd(x) + subgroupMin(x) * x')], 64);
    expect(vgprs).toBeGreaterThan(4);
    expect(registers.PGM_RSRC1 & 63).toBe(Math.ceil(vgprs / 4) - 1);
  });

  test('keeps subgroups full where the pipeline asks for that', () => {
    const full = (width, more) => [{ ...source('x', width), fullSubgroups: true, ...more }];
    expect([128, 96].map((width) => launches(full(width), 64)[0].waveSize)).toEqual([64, 32]);
    expect(launches(full(96, { subgroupSize: 64 }))[0].waveSize).toBe(64);
    expect(launches(full(48), 64)[0].waveSize).toBe(32);
  });

  test('is refused if the chip lacks it', () => {
    expect(() => launches([{ ...source('x'), subgroupSize: 16 }])).toThrow('has 32 or 64 invocations, not 16');
    expect(() => launches([source('x')], { compute: 16 })).toThrow('waveSize.compute must be one of 32, 64');
  });
});
