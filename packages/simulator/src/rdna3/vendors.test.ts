/** Vendors' subgroup operations, whose portable meanings rely on which lanes are active. */
import { expect, it } from 'vitest';
import { dispatchOn, spirvRoutes } from './test-support/every-route.js';

const lanes = Array.from({ length: 32 }, (_, lane) => lane);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

it.each(spirvRoutes)('a partition and a swizzle see only their own lanes on $name', (route) => {
  const text = `#extension GL_NV_shader_subgroup_partitioned : require
    #extension GL_AMD_shader_ballot : require
    layout(local_size_x = 32) in; layout(binding = 0) buffer Out { uint r[]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      if (i % 7 == 0) return;
      uvec4 peers = subgroupPartitionNV(i % 3);
      r[i] = subgroupPartitionedExclusiveAddNV(i, peers) * 100 + swizzleInvocationsAMD(i, uvec4(1, 2, 3, 0));
    }`;
  const words = new Uint32Array(32);
  dispatchOn(route, text, [words]);
  const expected = lanes.map((i) => {
    const next = (i & ~3) | ((i + 1) & 3);
    const before = lanes.filter((other) => other < i && other % 7 !== 0 && other % 3 === i % 3);
    return i % 7 === 0 ? 0 : sum(before) * 100 + (next % 7 === 0 ? 0 : next);
  });
  expect([...words]).toEqual(expected);
});
