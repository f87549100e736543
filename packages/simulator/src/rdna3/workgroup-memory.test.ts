/** Shared blocks, and shared memory that starts as zeros. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { dispatchOn, routes, spirvRoutes } from './test-support/every-route.js';

const blocks = '#extension GL_EXT_shared_memory_block : require\n';
const nulls = '#extension GL_EXT_null_initializer : require\n';
const output = 'layout(binding = 0) buffer Out { uint r[]; };';

const build = (text, target, targetOptions) =>
  compile({ sources: [{ name: 'a.comp', text: `#version 450\n${text}` }], api: 'vulkan', target, targetOptions })
    .shaders[0];

function results(route, text, count) {
  const words = new Uint32Array(count).fill(9);
  dispatchOn(route, text, [words]);
  return [...words];
}

it.each(routes)('shared blocks overlap, each with its own layout, on $name', (route) => {
  const text = `${blocks}${output}
    shared Words { uint words[12]; };
    layout(std140) shared Spread { layout(offset = 16) uint spread[2]; };
    layout(row_major) shared Rows { mat2 m; bool flag; } rows;
    void main() {
      for (int i = 0; i < 12; i++) words[i] = uint(i);
      r[0] = spread[1];
      spread[0] = 0u;
      rows.m[1][0] = 1.0;
      atomicAdd(spread[1], 70u);
      r[1] = words[1]; r[2] = uint(rows.flag); r[3] = words[8];
    }`;
  expect(results(route, text, 4)).toEqual([8, 0x3f800000, 0, 78]);
});

describe.each(spirvRoutes)('on $name', (route) => {
  it.each(['1', '5, local_size_y = 13', '3, local_size_x_id = 0'])('a workgroup of %s clears shared memory', (size) => {
    const text = `${nulls}${output} layout(local_size_x = ${size}) in;
      struct Item { uvec3 v; uint grid[3][7]; mat2 m; };
      shared Item items[5] = {}; shared uint alone = {};
      void main() {
        uint bits = alone;
        for (int i = 0; i < 5; i++) {
          bits |= items[i].v.z | floatBitsToUint(items[i].m[1].y);
          for (int j = 0; j < 21; j++) bits |= items[i].grid[j / 7][j % 7];
        }
        r[0] = bits;
      }`;
    expect(results(route, text, 1)).toEqual([0]);
  });

  it('the zeros of a block that is never named show through another', () => {
    const text = `; Version: 1.4
      OpCapability Shader OpCapability WorkgroupMemoryExplicitLayoutKHR OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %out %zeros %view OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %Pair Block OpMemberDecorate %Pair 0 Offset 0 OpMemberDecorate %Pair 1 Offset 4
      OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 OpDecorate %zeros Aliased OpDecorate %view Aliased
      %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0 %Pair = OpTypeStruct %uint %uint
      %pShared = OpTypePointer Workgroup %Pair %pOut = OpTypePointer StorageBuffer %Pair %null = OpConstantNull %Pair
      %out = OpVariable %pOut StorageBuffer %zeros = OpVariable %pShared Workgroup %null %view = OpVariable %pShared Workgroup
      %main = OpFunction %void None %Main %entry = OpLabel OpCopyMemory %out %view OpReturn OpFunctionEnd`;
    expect(results(route, text, 2)).toEqual([0, 0]);
  });
});

it('clearing a large array takes a short loop, and SPIR-V leaves it to the driver', () => {
  const text = `${nulls}${output} layout(local_size_x = 256) in; shared uint s[8192] = {}; void main() { r[0] = s[r[1]]; }`;
  expect(build(text, 'rdna3').statistics.instructions).toBeLessThan(50);
  expect(build(text, 'spirv').assembly()).toMatch(/%s = OpVariable \S+ Workgroup %/);
  expect(build(text, 'spirv').assembly()).not.toContain('OpLoopMerge');
});

it('blocks take the room of the largest', () => {
  const text = `${blocks}${output} shared A { uint a[100]; }; shared B { uvec4 b[30]; }; void main() { a[r[0]] = 1u; r[0] = b[r[1]].x; }`;
  expect(build(text, 'rdna3').launch.ldsBytes).toBe(480);
  expect(() => build(text, 'spirv', { env: 'vulkan1.1' })).toThrow('shared blocks in SPIR-V 1.3: they need 1.4');
});

it.each([
  ['shared A { uint a; };', 'GL_EXT_shared_memory_block'],
  [`${blocks}shared A { uint a; }; shared uint b;`, "'b' must be in a block"],
  [`${blocks}shared A { uint a; } many[2];`, 'a shared block cannot be an array'],
  [`${blocks}shared A { uint a[]; };`, 'an array with no size'],
  [`${blocks}layout(binding = 0) shared A { uint a; };`, "'binding' is not allowed on a shared block"],
])('refuses %s', (declarations, message) => {
  expect(() => build(`${declarations} void main() {}`, 'rdna3')).toThrow(message);
});
