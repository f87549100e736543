import { describe, expect, it } from 'vitest';
import { toSpirv } from './test-support/spirv-text.js';

const store = (type) => `layout(binding = 0) buffer B { ${type} x; }; void main() { x = ${type}(gl_WorkGroupID.x); }`;

describe('the version of SPIR-V', () => {
  it.each([
    [{}, '1.3'],
    [{ env: 'vulkan1.0' }, '1.0'],
    [{ env: 'vulkan1.2' }, '1.5'],
    [{ env: 'vulkan1.4' }, '1.6'],
    [{ env: 'vulkan1.1', spirvVersion: '1.4' }, '1.4'],
    [{ spirvVersion: '1.6' }, '1.6'],
  ])('under %j is %s', (options, version) => {
    expect(toSpirv(store('uint'), options).text).toContain(`; Version: ${version}`);
  });

  it('must be one that the environment takes', () => {
    const options = { env: 'vulkan1.2', spirvVersion: '1.6' };
    expect(() => toSpirv(store('uint'), options)).toThrow('vulkan1.2 takes SPIR-V up to 1.5, and not 1.6');
  });

  it('makes a storage buffer a BufferBlock before 1.3', () => {
    const { text } = toSpirv(store('uint'), { env: 'vulkan1.0' });
    expect(text).toContain('BufferBlock');
    expect(text).not.toContain('StorageBuffer');
  });

  it.each([
    ['1.0', ['"SPV_KHR_8bit_storage"', '"SPV_KHR_storage_buffer_storage_class"']],
    ['1.3', ['"SPV_KHR_8bit_storage"']],
    ['1.5', []],
  ])('names only the extensions that %s lacks', (spirvVersion, expected) => {
    const { operandsOf } = toSpirv(store('uint8_t'), { spirvVersion, extensions: ['EXT_shader_8bit_storage'] });
    expect(operandsOf('OpExtension').sort()).toEqual(expected);
  });

  it.each([
    ['1.3', 1],
    ['1.4', 2],
  ])('lists in the interface of %s %i variables', (spirvVersion, count) => {
    const [entryPoint] = toSpirv(store('uint'), { spirvVersion }).operandsOf('OpEntryPoint');
    expect(entryPoint.split('"main" ')[1].split(' ')).toHaveLength(count);
  });

  it.each([
    ['1.5', 'OpKill'],
    ['1.6', 'OpTerminateInvocation'],
  ])('discards in %s by %s', (spirvVersion, op) => {
    expect(toSpirv('void main() { discard; }', { name: 'a.frag', spirvVersion }).text).toContain(op);
  });

  it('refuses subgroup operations for Vulkan 1.0, at their line', () => {
    const source = 'layout(binding = 0) buffer B { bool x; };\nvoid main() { x = subgroupElect(); }';
    expect(() => toSpirv(source, { env: 'vulkan1.0', extensions: ['KHR_shader_subgroup_basic'] })).toThrow(
      /a\.comp:4:.*subgroup operations in SPIR-V 1\.0/,
    );
  });
});

describe('debugInfo', () => {
  const source = 'layout(binding = 0) buffer B { uint x, y; };\nvoid main() {\n  x += 2u;\n  y *= 3u;\n}';
  const linesOf = ({ operandsOf }) => operandsOf('OpLine').map((operands) => Number(operands.split(' ')[1]));

  it('is off by default', () => {
    expect(toSpirv(source).text).not.toMatch(/OpLine|OpSource|OpString/);
  });

  it('gives the file, its text and its lines, which a module keeps in turn', () => {
    const module = toSpirv(source, { debugInfo: true });
    expect(module.operandsOf('OpString')).toEqual(['"a.comp"']);
    expect(module.text).toMatch(/OpSource GLSL 460 %\w+ "#version 460[^"]*y \*= 3u/);
    expect(linesOf(module)).toEqual([4, 5]);
    expect(linesOf(toSpirv(module.code, { name: 'a.spv', debugInfo: true }))).toEqual([4, 5]);
  });

  it('continues a text that one instruction cannot hold', () => {
    const module = toSpirv(`${source} // ${'€'.repeat(100_000)}`, { debugInfo: true });
    expect(module.operandsOf('OpSourceContinued')).toHaveLength(1);
    expect(module.text.match(/€/g)).toHaveLength(100_000);
  });
});

it('embeds the source even if no instruction comes from it', () => {
  expect(toSpirv('void main() {} // kept', { debugInfo: true }).text).toMatch(/OpSource GLSL 460 [^]*\/\/ kept/);
});

it.each([
  ['ARB_shader_group_vote', 'x = uint(anyInvocationARB(x > 1) == allInvocationsEqual(x > 2));', ['SubgroupVoteKHR']],
  [
    'ARB_shader_ballot',
    'x = readInvocationARB(uvec2(x, gl_SubGroupSizeARB), x).y + readFirstInvocationARB(x);',
    ['SubgroupBallotKHR'],
  ],
  ['ARB_shader_ballot', 'x = uint(ballotARB(x > 1) & gl_SubGroupLtMaskARB);', ['Int64', 'SubgroupBallotKHR']],
])('gives GL_%s its own extension, which Vulkan 1.0 can have', (extension, body, needed) => {
  const source = `layout(binding = 0) buffer B { uint x; }; void main() { ${body} }`;
  for (const env of ['vulkan1.0', 'vulkan1.3']) {
    const { code, capabilities } = toSpirv(source, { extensions: [extension, 'ARB_gpu_shader_int64'], env });
    expect(capabilities).toEqual([...needed, 'Shader'].sort());
    expect(toSpirv(code, { name: 'a.spv', env }).capabilities).toEqual(capabilities);
  }
});

it("keeps the core votes, which a driver may lack there, out of an OpenGL program's vertex shader", () => {
  const source = 'in vec4 p; void main() { gl_Position = anyInvocationARB(p.x > 0) ? p : -p; }';
  const options = { name: 'a.vert', extensions: ['ARB_shader_group_vote'], options: { api: 'opengl' } };
  expect(toSpirv(source, options).capabilities).toEqual(['Shader', 'SubgroupVoteKHR']);
});
