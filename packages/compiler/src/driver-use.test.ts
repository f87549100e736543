/** What a driver does around `compile()`: variants, cache keys and plug-ins. */
import { insertAfter } from '@tepui/core';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import { inlineUniforms, lowerIo, optDce } from '@tepui/lowering-passes';
import { alu, defineAluOp, definePass, printShader, rewriteAlu } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { cacheKey, compile } from './index.js';

const text = `#version 450
  layout(binding = 0, row_major) uniform State { bool fog; mat2 turn; };
  layout(push_constant) uniform Push { float scale; };
  layout(location = 0) in vec2 at;
  layout(location = 0) out vec4 color;
  void main() { color = vec4(turn[1] * scale, fog ? exp(at) : at); }`;
const sources = [{ name: 'a.frag', text }];

describe('variants', () => {
  const [{ nir }] = compile({ sources, passes: 'prepare', stopAt: 'nir' }).shaders;
  const variant = (uniforms) => {
    const passes = insertAfter(rdna3.pipeline({}, { optimize: true }), 'lower-resources', inlineUniforms({ uniforms }));
    return compile({ sources: [{ name: 'a', nir }], passes, stopAt: 'nir', validate: true }).shaders[0].assembly();
  };

  it('fixes uniforms, and leaves the original as it was', () => {
    const before = printShader(nir);
    expect(variant({ fog: [true] })).toContain('fexp2');
    const plain = variant({ 'State.fog': [false], turn: [1, 2, 3, 4], scale: [2.5] });
    expect(plain).not.toMatch(/fexp2|load_ubo|load_push_constant/);
    expect(plain).toMatch(/const 7\.5[^]*10\.0/);
    expect(printShader(nir)).toBe(before);
  });

  it('refuses a wrong name or size', () => {
    expect(() => variant({ fig: [1] })).toThrow("no uniforms called 'fig'");
    expect(() => variant({ turn: [1] })).toThrow("'turn' (mat2) does not hold 1 scalars");
  });
});

describe('cacheKey', () => {
  const including = (header) => ({
    sources: [{ name: 'a.frag', text: '#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include "h"' }],
    include: () => ({ name: 'h', text: header }),
  });

  it('ignores what cannot change the result', () => {
    const same = { defines: { B: '2', A: '1' }, validate: true, target: 'rdna3', api: undefined };
    const asBytes = [{ bytes: new TextEncoder().encode(text), name: 'a.frag' }];
    expect(cacheKey({ ...same, sources: asBytes })).toBe(cacheKey({ sources, defines: { A: '1', B: '2' } }));
  });

  it('tells apart all that can', () => {
    const changes = [
      {},
      { sources: [{ name: 'a.frag', text: `${text} ` }] },
      { target: 'spirv' },
      { optimize: false },
      { targetOptions: { robustBufferAccess: true } },
      { specialization: { 0: 0 } },
      { specialization: { 0: -0 } },
      { passes: 'prepare' },
      { passes: [optDce()] },
      { passes: [lowerIo()] },
      { passes: [lowerIo({ modes: ['input'] })] },
      { plugins: [{ name: 'p', version: '1' }] },
      { plugins: [{ name: 'p', version: '2' }] },
      including('int a;'),
      including('int b;'),
    ];
    expect(new Set(changes.map((change) => cacheKey({ sources, ...change }))).size).toBe(changes.length);
  });

  it('wants a salt for what it cannot see into', () => {
    const options = { sources, passes: [lowerIo({ typeSize: () => 1 })] };
    expect(() => cacheKey(options)).toThrow("needs a salt to stand for the callback 'typeSize'");
    expect(cacheKey(options, 'a')).not.toBe(cacheKey(options, 'b'));
  });
});

it("takes a plug-in's passes and opcodes", () => {
  const exp2Approximate = defineAluOp('exp2_approximate', 'f -> f', (a) => 2 ** a);
  const approximate = definePass({
    name: 'approximate',
    summary: '',
    run: (shader) =>
      rewriteAlu(shader, (b, instr) =>
        instr.op === alu.fexp2 ? b.alu(exp2Approximate, b.aluSource(instr, 0)) : undefined,
      ),
  });
  const options = { plugins: [{ name: 'team', passes: [approximate], opcodes: [exp2Approximate] }], stopAt: 'nir' };
  const nir = compile({ ...options, sources, passes: 'prepare, approximate' }).shaders[0].assembly();
  expect(nir).toContain('exp2_approximate');
  expect(compile({ ...options, sources: [{ name: 'a.nir', text: nir }], passes: '' }).shaders[0].assembly()).toBe(nir);
});

describe("the rdna3 target's options", () => {
  it("finds a descriptor where the driver's callback says", () => {
    const locateDescriptor = (b, { binding, setAddress }) => ({
      address: setAddress(3),
      offset: b.int(0x400 + binding),
    });
    const [shader] = compile({ sources, targetOptions: { locateDescriptor }, validate: true }).shaders;
    expect(shader.assembly()).toMatch(/s_load_b128 .*, 0x400\n/);
    expect(shader.launch.userSgprs.filter(({ kind }) => kind === 'descriptor-set')).toEqual([
      { kind: 'descriptor-set', index: 3 },
    ]);
  });

  it('sends each view to its layer under multiview', () => {
    const vertex = [{ name: 'a.vert', text: '#version 450\nvoid main() { gl_Position = vec4(1); }' }];
    const assembly = (multiview) =>
      compile({ sources: vertex, targetOptions: { multiview }, validate: true }).shaders[0].assembly();
    expect(assembly(true)).toMatch(/exp pos1 off, off, v\d+, off/);
    expect(assembly(false)).not.toContain('exp pos1');
  });
});
