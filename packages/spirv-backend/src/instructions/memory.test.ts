import { describe, expect, it } from 'vitest';
import { declared, emitText, expectCode, opcodesOf } from '../test-support/emit-text.js';

/** A block of one member, and the deref `%member` of that. */
const blockOf = (mode, type) => ({
  globals: `struct $Block {\nmember: ${type} {offset=16}\n}\nvar ${mode} @block: $Block {set=1, binding=2}`,
  deref: '%block = deref_var @block\n%member = deref_struct %block, 0',
});

describe('a buffer', () => {
  it('is reached by one access chain, and declared with its layout and its binding', () => {
    const { globals, deref } = blockOf('ssbo', '[0, 8]float');
    const text = emitText(`${deref}\n%element = deref_array %member, %i\nstore_deref %element, %a`, { globals });
    expect(text.code.slice(0, 2)).toEqual(['%0 = OpAccessChain %float_ptr %block %int_0 %i', 'OpStore %0 %a']);
    expect(declared('OpDecorate %block', text)).toEqual(['DescriptorSet 1', 'Binding 2']);
    expect(declared('OpMemberDecorate %Block', text)).toEqual(['0 Offset 16']);
    expect(declared('OpDecorate', text).join()).toMatch(/ArrayStride 8/);
  });

  it.each([
    ['ubo', 1],
    ['ssbo', 2],
  ])('of mode %s that is read twice is loaded %i times', (mode, count) => {
    const { globals, deref } = blockOf(mode, 'float');
    const body = `${deref}
      %first:32 = load_deref %member
      %second:32 = load_deref %member
      %r:32 = fadd %first, %second
      store_deref %out, %r`;
    expect(opcodesOf(body, { globals }).match(/Load/g)).toHaveLength(count);
  });

  it('holds a boolean as an integer', () => {
    const { globals, deref } = blockOf('ssbo', 'bool');
    expectCode(
      `${deref}
       %flag:1 = load_deref %member
       %flipped:1 = inot %flag
       store_deref %member, %flipped`,
      `%0 = OpAccessChain %uint_ptr %block %int_0
       %1 = OpLoad %uint %0
       %2 = OpINotEqual %bool %1 %uint_0
       %3 = OpLogicalNot %bool %2
       %4 = OpSelect %uint %3 %uint_1 %uint_0
       OpStore %0 %4`,
      { globals },
    );
  });
});

describe('a store of some components', () => {
  it("merges them with the old value where the variable is the invocation's own", () => {
    expectCode(
      'store_deref %color, %v {writeMask=5}',
      `%0 = OpLoad %floatx4 %color
       %1 = OpVectorShuffle %floatx4 %v %0 0 5 2 7
       OpStore %color %1`,
    );
  });

  it('writes them one by one where another invocation may be writing the rest', () => {
    const { globals, deref } = blockOf('ssbo', 'vec4');
    expect(opcodesOf(`${deref}\nstore_deref %member, %v {writeMask=5}`, { globals })).toBe(
      'CompositeExtract AccessChain Store CompositeExtract AccessChain Store',
    );
  });
});

describe('in a compute shader', () => {
  const context = { stage: 'compute', info: '{workgroupSize=[64, 1, 1]}', globals: 'var shared @total: uint' };

  it("an atomic on shared memory has the workgroup's scope, and stays though its result is unused", () => {
    expectCode(
      `%total = deref_var @total
       %step:32 = const 5
       %old:32 = deref_atomic %total, %step {atomic=umax}`,
      '%0 = OpAtomicUMax %uint %total %uint_2 %uint_0 %uint_5',
      context,
    );
  });

  it('a barrier acquires and releases the memory that it names', () => {
    const [acquireRelease, workgroupMemory] = [0x8, 0x100];
    expectCode(
      'barrier {execution=workgroup, scope=workgroup, memory=[shared]}',
      `OpControlBarrier %uint_2 %uint_2 %uint_${acquireRelease | workgroupMemory}`,
      context,
    );
  });
});
