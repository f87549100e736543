/** What the optimiser must leave alone around an instruction that runs other shaders, or that moves a ray query on. */
import { parseShader, printShader } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';
import { meshLayout, source, structure, trace } from './test-support/ray-sources.js';

/** The words of the optimised code that match `pattern`, in order. */
function survivors(given, target, pattern) {
  const text = compile({ sources: [given], api: 'vulkan', target, validate: true }).shaders[0].assembly();
  if (target === 'nir') expect(printShader(parseShader(text))).toBe(text);
  return text.match(pattern).join(' ');
}

const payload = 'layout(location = 0) rayPayloadEXT int p;';
const buffer = 'layout(binding = 1) buffer B { int x, y; };';

describe('across a trace', () => {
  it('a payload is stored before, and loaded afresh', () => {
    const given = source('rgen', structure + payload + buffer, `p = 1; ${trace(0)} x = p; p = 1; ${trace(0)} y = p;`);
    const round = 'store_deref trace_ray load_deref';
    expect(survivors(given, 'nir', /\w+_deref|trace_ray/g)).toBe(`${round} ${round}`);
  });

  it('a buffer may change, though the shader itself writes none', () => {
    const given = source('rgen', structure + payload + buffer, `p = x; ${trace(0)} p = x;`);
    expect(survivors(given, 'nir', /load_ssbo|trace_ray/g)).toBe('load_ssbo trace_ray load_ssbo');
  });

  it.each([
    ['', 'Volatile OpLoad OpTraceRay OpLoad'],
    ['#pragma use_vulkan_memory_model\n', 'OpLoad Volatile OpTraceRay OpLoad Volatile'],
  ])('an invocation may move to another lane (%#)', (pragma, expected) => {
    const body = `p = int(gl_SubgroupInvocationID); ${trace(0, 'accelerationStructureEXT(uvec2(8, 0))')} p = int(gl_SubgroupInvocationID);`;
    const given = source('rgen', pragma + payload, body, 'KHR_shader_subgroup_basic');
    expect(survivors(given, 'spirv', /Volatile|OpLoad|OpTraceRay|Int64/g)).toBe(expected);
  });
});

it('reads the end of the ray again after a report, but not its start', () => {
  const report = 'reportIntersectionEXT(gl_RayTminEXT + gl_RayTmaxEXT, 0);';
  expect(survivors(source('rint', '', report + report), 'nir', /load_ray_t_m..|report/g)).toBe(
    'load_ray_t_min load_ray_t_max report load_ray_t_max report',
  );
});

it('asks a ray query again once it has moved on, and drops a question whose answer is not used', () => {
  const ask = 'rayQueryGetIntersectionPrimitiveIndexEXT(q, true)';
  const body = `rayQueryEXT q; x = ${ask}; rayQueryProceedEXT(q); ${ask}; y = ${ask};`;
  expect(survivors(source('comp', buffer, body), 'nir', /ray_query_\w+/g)).toBe(
    'ray_query_load ray_query_proceed ray_query_load',
  );
});

it('ends a block where a called function ends the invocation', () => {
  const given = source('rahit', `${buffer} void f() { ignoreIntersectionEXT; }`, 'if (x > 0) { f(); y = 1; } y = 2;');
  expect(survivors(given, 'spirv', /OpIgnore\w+|OpStore/g)).toBe('OpIgnoreIntersectionKHR OpStore');
});

it("never reads a mesh's output in order to write a part of it", () => {
  const given = source('mesh', meshLayout, 'gl_MeshVerticesEXT[0].gl_Position.xy = vec2(1);');
  expect(survivors(given, 'spirv', /OpLoad|OpStore/g)).toBe('OpStore OpStore');
});

it('refuses NIR that uses the memory or the intrinsics of another stage', () => {
  const parse = (stage, text) => parseShader(`nir 1\nshader ${stage} vulkan\n${text}`);
  expect(() => parse('miss', 'function @main() {\nterminate_ray\n}')).toThrow('the miss stage has no terminate_ray');
  expect(() => parse('miss', 'var hit-attribute @a: vec2\nfunction @main() {\n}')).toThrow(
    'the miss stage has no variables of mode hit-attribute',
  );
});
