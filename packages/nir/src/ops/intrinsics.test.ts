import { Access } from '@tepui/core';
import { expect, it } from 'vitest';
import { alu, Builder, byIntrinsic, defineIntrinsic, effectOf, intrinsics, Shader } from '../index.js';

const builder = () => new Builder(new Shader('compute', { api: 'vulkan' }).entry);

it('refuses the wrong number of sources as it builds', () => {
  const b = builder();
  const x = b.undef(1, 32);
  expect(() => b.ffma(x)).toThrow('ffma takes 3 sources');
  expect(() => b.alu(alu.fneg, x, x)).toThrow('fneg takes 1 sources');
  expect(() => b.intrinsic(intrinsics.load_ubo, [x])).toThrow('load_ubo takes buffer, offset, but is given 1');
  expect(() => b.intrinsic(intrinsics.elect, [x])).toThrow('elect takes no sources');
});

it.each([
  ['ubo', 'read', 0, 'pure', 1],
  ['scratch', 'read', 0, 'reads', 1],
  ['shared', 'read', 0, 'reads', 1],
  ['ssbo', 'read', Access.readonly | Access.restrict, 'pure', 1],
  ['ssbo', 'read', Access.volatile, 'writes', 1],
  ['shared', 'write', 0, 'writes', 0],
  ['shared', 'atomic', 0, 'writes', 1],
])('takes the effect of a row from its memory: %s, %s, access %d', (space, action, access, effect, components) => {
  const op = defineIntrinsic('own', { sources: ['offset'], indices: { access }, memory: { space, action } });
  const b = builder();
  const instr = b.intrinsic(op, [b.int(0)]);
  expect([effectOf(instr), instr.components]).toEqual([effect, components]);
});

it('wants a row to state its effect', () => {
  expect(() => defineIntrinsic('vague', { result: [1, 32] })).toThrow("'vague' must state its 'effect'");
});

it("does not take a plug-in's opcode for the built-in one of the same name", () => {
  const barrier = defineIntrinsic('barrier', { effect: 'writes' });
  const table = byIntrinsic({ barrier: () => 'built in', ours: () => 'ours' }, { ours: barrier });
  expect([intrinsics.barrier, barrier].map((op) => table.get(op)())).toEqual(['built in', 'ours']);
  expect(() => byIntrinsic({ barier: () => 0 })).toThrow("there is no opcode 'barier'");
});
