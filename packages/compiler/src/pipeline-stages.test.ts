/** What Vulkan gives for each stage of a pipeline: a module, an entry point, and specialization data. */
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { cacheKey, compile } from './index.js';

describe('specialization from raw bytes', () => {
  const text = `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 1) in;
    layout(constant_id = 0) const bool on = false;
    layout(constant_id = 1) const float f = 1;
    layout(constant_id = 2) const int16_t count = 1s;
    layout(constant_id = 3) const uint64_t wide = 0ul;
    layout(binding = 0) buffer B { uint64_t w; uint a, b, c; };
    shared int sized[int(count)];
    void main() { w = wide; a = uint(on); b = floatBitsToUint(f); c = sized.length(); }`;
  const data = Uint8Array.of(9, 0, 1, 0, 0, 0x34, 0x12, 0xc0, 0xff, 5, 0, 1, 2, 3, 4, 5, 6, 7, 0xf8);
  const entry = (constantID, offset, size) => ({ constantID, offset, size });
  const options = (...mapEntries) => ({
    sources: [{ name: 'a.comp', text, specialization: { mapEntries, data } }],
    target: 'nir',
  });

  it('keeps every bit, at any offset', () => {
    const { shaders, warnings } = compile(options(entry(0, 1, 4), entry(1, 5, 4), entry(2, 9, 2), entry(3, 11, 8)));
    const words = new Uint32Array(5);
    new Interpreter(shaders[0].nir, { buffer: () => new Uint8Array(words.buffer) }).dispatch([1, 1, 1]);
    expect([...words]).toEqual([0x04030201, 0xf8070605, 1, 0xffc01234, 5]);
    expect(warnings).toEqual([]);
  });

  it.each([
    [[entry(1, 0, 8)], 'specialization constant 1 (float f) has 4 bytes, but is given 8'],
    [[entry(1, 16, 4)], 'sources[0].specialization.mapEntries[0] must be within the 19 bytes of the data'],
    [[entry(1, 0, 4), entry(1, 4, 4)], 'mapEntries[1] must be the only one with the id 1'],
    [[{ constantId: 1, offset: 0, size: 4 }], "did you mean 'constantID'?"],
  ])('refuses %j', (entries, message) => {
    expect(() => compile(options(...entries))).toThrow(message);
  });

  it('only warns of an id that no constant has', () => {
    expect(compile(options(entry(8, 0, 3))).warnings).toMatchObject([{ message: expect.stringContaining('id 8') }]);
  });

  it('is part of the cache key', () => {
    const withData = (byte) => ({ ...options(), specialization: { mapEntries: [], data: Uint8Array.of(byte) } });
    expect(cacheKey(withData(1))).not.toBe(cacheKey(withData(2)));
  });
});

describe("a source's entry point", () => {
  const body = (name) => `%${name} = OpFunction %void None %fn %${name}_ = OpLabel OpReturn OpFunctionEnd`;
  const text = `OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %a "first" OpEntryPoint Vertex %b "second" OpEntryPoint Fragment %c "third"
    OpExecutionMode %c OriginUpperLeft
    %void = OpTypeVoid %fn = OpTypeFunction %void ${['a', 'b', 'c'].map(body).join(' ')}`;

  it('lets one module give several stages', () => {
    const sources = ['second', 'third'].map((entryPoint) => ({ name: 'all.spvasm', text, entryPoint }));
    const { shaders } = compile({ sources, entryPoint: 'first', target: 'spirv' });
    expect(shaders.map((shader) => /OpEntryPoint (\w+) \S+ "(\w+)"/.exec(shader.assembly()).slice(1))).toEqual([
      ['Vertex', 'second'],
      ['Fragment', 'third'],
    ]);
  });

  it('is refused for GLSL', () => {
    const sources = [{ name: 'a.vert', text: 'void main() {} void other() {}', entryPoint: 'other' }];
    expect(() => compile({ sources })).toThrow("a GLSL shader starts at 'main', and not at 'other'");
  });
});
