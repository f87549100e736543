import { layOut, scalarCount } from '@tepui/core';
import { cloneShader, parseShader, printShader } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { cleanUp, lowerAtomicCounters, lowerAtomicsToSsbo, lowerExplicitIo, lowerIo } from '../index.js';
import { lowerResources, lowerSystemValues, lowerComputeSystemValues, specialize } from '../index.js';
import { behaviourOf, bodyOf, runSteps, shaderOf, transform } from '../test-support/run-pass.js';

const inStage = (header, globals, body) =>
  parseShader(`nir 1\nshader ${header}\n${globals}\nfunction @main() {\n${body}\n}`);
const lowered = (steps, shader) => bodyOf(runSteps([steps, cleanUp()].flat(), shader));

describe('lower-explicit-io', () => {
  const globals = `
    struct $Block {
      flag: bool {offset=0}
      m: mat3x2<16, row> {offset=16}
      tail: [0, 12]uint {offset=52}
    }
    var ssbo @block: $Block {set=0, binding=0}`;
  const inBlock = (body) =>
    shaderOf(`%block = deref_var @block\n%one:32 = const 1\n%bit:32 = iand %i, %one\n${body}`, { globals });

  it('gathers the column of a row-major matrix, and scatters only what is written', () => {
    const shader = inBlock(`
      %m = deref_struct %block, 1
      %column = deref_array %m, %bit
      %x:32x2 = load_deref %column
      %y:32 = mov %x.y
      store_deref %out, %y
      %two:32 = const 2
      %last = deref_array %m, %two
      %k:32x2 = const 7, 9
      store_deref %last, %k {writeMask=2}`);
    const body = transform([lowerExplicitIo(), lowerResources()], shader);
    expect(body.match(/load_ssbo|store_ssbo/g)).toEqual(['load_ssbo', 'load_ssbo', 'store_ssbo']);
    expect(behaviourOf(shader).buffer[40]).toBe(9);
  });

  it('keeps a boolean in a word', () => {
    const shader = inBlock('%f = deref_struct %block, 0\n%x:1 = load_deref %f\n%y:1 = inot %x\nstore_deref %f, %y');
    expect(transform(lowerExplicitIo(), shader)).toMatch(/:32 = load_ssbo[^]*ine[^]*b2i32[^]*store_ssbo/);
  });

  it.each([
    [52, 17],
    [300, 0],
  ])('measures an unsized array at offset %i with its own stride', (offset, length) => {
    const body = '%s = deref_var @block\n%t = deref_struct %s, 2\n%n:32 = deref_array_length %t\nstore_deref %out, %n';
    const shader = shaderOf(body, { globals: globals.replace('52', offset) });
    expect(transform(lowerExplicitIo(), shader)).toContain('get_ssbo_size');
    expect(behaviourOf(shader).outputs[0][0]).toEqual([length]);
  });

  it('puts locals in scratch memory, tightly packed', () => {
    const shader = inBlock(`
      var local @table: [2]vec3
      %t = deref_var @table
      %e = deref_array %t, %bit
      %x:32x3 = mov %v.zyx
      store_deref %e, %x
      %c = deref_array %e, %one
      %y:32 = load_deref %c
      store_deref %out, %y`);
    expect(transform(lowerExplicitIo({ modes: ['local'] }), shader)).toContain('{base=4}');
    expect(shader.info.scratchSize).toBe(24);
  });
});

describe('lower-io', () => {
  it('gives a per-vertex input its vertex, base, component and range', () => {
    const shader = inStage(
      'geometry vulkan',
      'var input @in: [3][2]vec2 {location=4, component=2, perVertex}\nvar output @out: vec2 {location=1}',
      `%n:32 = load_invocation_id
       %one:32 = const 1
       %0 = deref_var @in
       %1 = deref_array %0, %n
       %2 = deref_array %1, %one
       %3:32x2 = load_deref %2
       %4 = deref_var @out
       store_deref %4, %3 {writeMask=2}`,
    );
    expect(lowered(lowerIo(), shader)).toBe(
      [
        '%0:32 = load_invocation_id',
        '%1:32 = const 1',
        '%2:32x2 = load_per_vertex_input %0, %1 {base=4, range=2, component=2, location=4}',
        '%3:32 = const 0',
        'store_output %2, %3 {writeMask=2, base=1, range=1, location=1}',
      ].join('\n'),
    );
  });

  it('splits a dvec3 across two locations', () => {
    const body = '%0:64x3 = undef\n%1 = deref_var @d\nstore_deref %1, %0 {writeMask=6}';
    const shader = inStage('vertex vulkan', 'var output @d: dvec3 {location=0}', body);
    expect(lowered(lowerIo(), shader).match(/writeMask=\d+/g)).toEqual(['writeMask=12', 'writeMask=3']);
  });

  it('leaves each variable its place, through copies and text', () => {
    const shader = inStage(
      'vertex opengl',
      'var uniform @unused: vec4\nvar uniform @b: vec2\nvar uniform @a: vec3',
      '%0 = deref_var @a\n%1:32x3 = load_deref %0\n%2 = deref_var @b\n%3:32x2 = load_deref %2',
    );
    runSteps(lowerIo({ modes: ['uniform'], typeSize: scalarCount }), shader);
    const { variables } = parseShader(printShader(cloneShader(shader)));
    expect(variables.map(({ driverLocation }) => driverLocation)).toEqual([undefined, 3, 0]);
  });

  it("measures uniforms with the driver's function", () => {
    const shader = inStage(
      'vertex opengl',
      'struct $S {\na: vec3\nb: mat2\n}\nvar uniform @s: $S\nvar output @o: vec2',
      `%one:32 = const 1
       %0 = deref_var @s
       %1 = deref_struct %0, 1
       %2 = deref_array %1, %one
       %3:32x2 = load_deref %2
       %4 = deref_var @o
       store_deref %4, %3`,
    );
    const pass = lowerIo({ modes: ['uniform'], typeSize: scalarCount, driverLocation: () => 10 });
    expect(lowered(pass, shader)).toContain('%0:32 = const 5\n%1:32x2 = load_uniform %0 {base=10, range=7}');
  });

  it.each([
    ['iadd', '%x', '%1'],
    ['cmpxchg', '%x, %y', '%1, %2'],
  ])('carries every operand of a shared %s', (atomic, operands, expected) => {
    const shader = inStage(
      'compute vulkan',
      'var shared @s: ivec4',
      `%k:32 = const 12
       %x:32 = load_subgroup_id
       %y:32 = load_subgroup_size
       %three:32 = const 3
       %0 = deref_var @s
       %1 = deref_array %0, %three
       %2:32 = deref_atomic %1, ${operands} {atomic=${atomic}}`,
    );
    const pass = lowerIo({ modes: ['shared'], typeSize: (type) => layOut(type, 'std430').size });
    expect(lowered(pass, shader)).toMatch(new RegExp(`%0:32 = const 12[^]*shared_atomic %0, ${expected}( \\{|$)`));
  });
});

describe('atomic counters', () => {
  // The counter is the word at byte 16, which starts at 17. Only the first of the lanes sees that.
  it.each([
    ['read', '', 17, 17],
    ['inc', '', 17, 33],
    ['pre-dec', '', 16, 1],
    ['post-dec', '', 17, 1],
    ['iadd', ', %two', 17, 49],
    ['umin', ', %two', 17, 2],
    ['umax', ', %two', 17, 17],
    ['iand', ', %two', 17, 0],
    ['ior', ', %two', 17, 19],
    ['ixor', ', %two', 17, 17],
    ['xchg', ', %two', 17, 2],
    ['cmpxchg', ', %two, %start', 17, 2],
  ])('lowers %s with its operands', (atomic, operands, returned, left) => {
    const shader = shaderOf(
      `%one:32 = const 1
       %two:32 = const 2
       %start:32 = const 17
       %0 = deref_var @c
       %1 = deref_array %0, %one
       %2 = deref_array %1, %one
       %3:32 = counter_atomic_deref %2${operands} {atomic=${atomic}}
       store_deref %out, %3`,
      { globals: 'var uniform @c: [2][2]atomic_uint {set=0, binding=0, offset=4}' },
    );
    expect(transform([lowerAtomicCounters(), lowerAtomicsToSsbo()], shader)).not.toContain('counter');
    const { outputs, buffer } = behaviourOf(shader);
    expect([outputs[0][0][0], buffer[16]]).toEqual([returned, left]);
  });
});

describe('lower-resources', () => {
  const sampling = () =>
    inStage(
      'fragment opengl',
      'struct $S {\na: sampler2D\nb: [3]sampler2D\n}\nvar uniform @s: [2]$S {set=0, binding=4}\nvar output @o: ivec2',
      `%one:32 = const 1
       %0 = deref_var @s
       %1 = deref_array %0, %one
       %2 = deref_struct %1, 1
       %3 = deref_array %2, %one
       %4:32x2 = txs texture=%3, lod=%one
       %5 = deref_var @o
       store_deref %5, %4`,
    );

  it('finds the binding and the index of a sampler in an array of structures', () => {
    expect(lowered(lowerResources(), sampling())).toContain(
      '%1:32 = const 4\n%2:32 = resource_index %1 {binding=5, resource=combined-sampler}',
    );
  });

  it('lets the driver make the handle', () => {
    const handle = (b, index, { binding }) => b.addConstant(index, binding * 100);
    expect(lowered(lowerResources({ handle }), sampling())).toContain('%1:32 = const 504\n%2:32x2 = txs texture=%1');
  });
});

it('derives the global id from what the hardware supplies', () => {
  const shader = inStage(
    'compute vulkan {workgroupSize=[8, 1, 1]}',
    'var system-value @id: uvec3 {builtin=global_invocation_id}\nvar shared @s: uvec3',
    '%0 = deref_var @id\n%1:32x3 = load_deref %0\n%2 = deref_var @s\nstore_deref %2, %1',
  );
  expect(lowered([lowerSystemValues(), lowerComputeSystemValues()], shader)).toMatch(
    /%0:32x3 = load_workgroup_id\n%1:32x3 = load_local_invocation_id\n%2:32 = const 8\n%3:32 = imul %0.x, %2\n%4:32 = iadd %1.x, %3\n%5:32x3 = vec3 %4, %0.y, %0.z/,
  );
});

describe('specialize', () => {
  const size = '{kind=constant, bitSize=32, value=4, id=1}';
  const sized = () =>
    inStage(
      `compute vulkan {specWorkgroupSize=[${size}, ${size}, {kind=literal, bitSize=32, value=1}], specConstants=[{id=2, name=f, type=float, value="0"}]}`,
      `var shared @s: [8 {kind=op, bitSize=32, op=iadd, operands=[${size}, ${size}]}]float`,
      '%0:32 = const 0\n%1:32 = load_spec_constant %0 {id=2}\n%2 = deref_var @s\n%3 = deref_array %2, %0\nstore_deref %3, %1',
    );

  it('fixes values, lengths and the workgroup size', () => {
    const shader = sized();
    expect(lowered(specialize({ values: { 1: 3, 2: 5 } }), shader)).toContain('const 5.0');
    expect([shader.variables[0].type.length, shader.info.workgroupSize]).toEqual([6, [3, 3, 1]]);
  });

  it('refuses a size that is not positive', () => {
    expect(() => runSteps(specialize({ values: { 1: 0 } }), sized())).toThrow('the workgroup size is 0');
  });
});
