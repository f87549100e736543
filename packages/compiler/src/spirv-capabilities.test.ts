import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';
import { toSpirv } from './test-support/spirv-text.js';

/** The words that a module leaves in the buffer that all its bindings share. */
function run({ code }, words) {
  const [{ nir }] = compile({ sources: [{ name: 'a.spv', bytes: code }], target: 'nir' }).shaders;
  const data = Uint32Array.from(words);
  new Interpreter(nir, { buffer: () => new Uint8Array(data.buffer) }).dispatch([1, 1, 1]);
  return [...data];
}

describe('narrow numbers', () => {
  const stored = (members, body, extensions = ['EXT_shader_16bit_storage', 'EXT_shader_8bit_storage']) =>
    toSpirv(`layout(binding = 0, std430) buffer B { ${members} }; void main() { ${body} }`, { extensions });

  it('that are only stored need no arithmetic', () => {
    const module = stored('float16_t h; uint16_t s; uint8_t b; uint sum;', 'sum = uint(float(h)) + uint(s) + uint(b);');
    expect(module.capabilities).toEqual(['Shader', 'StorageBuffer16BitAccess', 'StorageBuffer8BitAccess']);
    expect(run(module, [0x0003_4000, 4, 0])[2]).toBe(9);
  });

  it('are swizzled, and made from constants, at 32 bits', () => {
    const module = stored('i16vec2 s; f16vec2 h; int x;', 'x = int(s.y); h = f16vec2(vec2(1.0, -2.0));');
    expect(module.capabilities).toEqual(['Shader', 'StorageBuffer16BitAccess']);
    expect(run(module, [0xfffe_0001, 0, 0])).toEqual([0xfffe_0001, 0xc000_3c00, 0xffff_fffe]);
  });

  it('need arithmetic once they are computed on', () => {
    const { capabilities } = stored('float16_t h;', 'h *= h;', ['EXT_shader_explicit_arithmetic_types']);
    expect(capabilities).toContain('Float16');
  });

  it('go between a word and bytes or half floats with no 16-bit integer', () => {
    const body = 'x = pack32(unpack8(x).wzyx); y = packFloat2x16(-unpackFloat2x16(y).yx);';
    const module = stored('uint x, y;', body, ['EXT_shader_explicit_arithmetic_types']);
    expect(module.capabilities).toEqual(['Float16', 'Shader']);
    expect(run(module, [0x0102_03f4, 0x4000_3c00])).toEqual([0xf403_0201, 0xbc00_c000]);
  });
});

describe('a move between lanes', () => {
  it.each([
    ['quad', 'subgroupQuadSwapHorizontal(x)', 'QuadSwap', 'Quad', [1, 0, 3, 2]],
    ['quad', 'subgroupQuadBroadcast(x, 2)', 'QuadBroadcast', 'Quad', [2, 2, 2, 2]],
    ['shuffle', 'subgroupShuffle(x, 3)', 'Shuffle', 'Shuffle', [3, 3, 3, 3]],
    ['shuffle_relative', 'subgroupShuffleDown(x, 2)', 'ShuffleDown', 'ShuffleRelative', [2, 3, 4, 5]],
    ['rotate', 'subgroupClusteredRotate(x, 1, 4)', 'RotateKHR', 'RotateKHR', [1, 2, 3, 0]],
  ])('of %s stays %s', (extension, call, op, capability, expected) => {
    const source = `layout(local_size_x = 8) in; layout(binding = 0) buffer B { uint v[]; };
      void main() { uint x = gl_LocalInvocationID.x; v[x] = ${call}; }`;
    const module = toSpirv(source, { extensions: [`KHR_shader_subgroup_${extension}`] });
    expect(module.capabilities).toEqual(['GroupNonUniform', `GroupNonUniform${capability}`, 'Shader']);
    expect(module.operandsOf(`OpGroupNonUniform${op}`)).toHaveLength(1);
    expect(run(module, Array(8)).slice(0, 4)).toEqual(expected);
  });
});

it('transform feedback has its capability, mode and decorations', () => {
  const source = `layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 32) out vec4 kept;
    void main() { kept = vec4(gl_VertexIndex); }`;
  const { capabilities, text } = toSpirv(source, { name: 'a.vert' });
  expect(capabilities).toContain('TransformFeedback');
  for (const words of ['Xfb\n', 'XfbBuffer 1', 'XfbStride 32', 'Offset 4']) expect(text).toContain(words);
});
