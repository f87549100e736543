import { features, parseShader } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import * as passes from '../../index.js';
import { expectAfter, outlineAfter, runSteps, shaderOf, transform } from '../../test-support/run-pass.js';

const toSsa = [passes.lowerVarsToSsa(), passes.optCopyProp(), passes.optDce()];

describe('lower-vars-to-ssa', () => {
  it('places phis after branches and at loop headers', () => {
    const body = `
      var local @x: int
      %x = deref_var @x
      %nine:32 = const 9
      store_deref %x, %j
      %c:1 = ilt %i, %j
      if %c {
        store_deref %x, %i
      }
      loop {
        %n:32 = load_deref %x
        %done:1 = ige %n, %nine
        if %done {
          break
        }
        %m:32 = iadd %n, %nine
        store_deref %x, %m
      }
      %r:32 = load_deref %x
      store_deref %out, %r`;
    expect(outlineAfter(passes.lowerVarsToSsa(), body)).toBe(
      'ilt if { } else { } phi loop { phi ige if { break } iadd }',
    );
  });

  it('merges partial writes, and indexes vectors by selects', () => {
    const body = `
      var local @x: vec2
      %x = deref_var @x
      %xy:32x2 = mov %v.xy
      %zw:32x2 = mov %v.zw
      store_deref %x, %xy {writeMask=3}
      store_deref %x, %zw {writeMask=2}
      %one:32 = const 1
      %index:32 = iand %i, %one
      %element = deref_array %x, %index
      %r:32 = load_deref %element
      store_deref %out, %r`;
    expect(outlineAfter(toSsa, body)).toBe('iand ieq bcsel');
  });

  const structure = { globals: 'struct $S {\nplain: int\ntable: [2]int\n}' };
  const indexing = (use) => `
    var local @s: $S
    %s = deref_var @s
    %plain = deref_struct %s, 0
    %table = deref_struct %s, 1
    %one:32 = const 1
    %index:32 = iand %i, %one
    %second = deref_array %table, %one
    %any = deref_array %table, %index
    store_deref %plain, %j
    store_deref %second, %i
    %p:32 = load_deref %plain
    %e:32 = load_deref ${use}
    %r:32 = iadd %p, %e
    store_deref %out, %r`;

  it('promotes one field while another is indexed', () => {
    expect(outlineAfter(toSsa, indexing('%any'), structure)).toBe('iand store_deref load_deref iadd');
  });

  it('is not held back by an index that nothing uses', () => {
    expect(outlineAfter(toSsa, indexing('%second'), structure)).toBe('iadd');
  });
});

describe('lower-indirect-derefs', () => {
  const table = (length, stored) => `
    var local @t: [${length}]int {initializer=[${Array.from({ length }, (_, n) => n * n + 1).join(', ')}]}
    %t = deref_var @t
    %length:32 = const ${length}
    %index:32 = umod %i, %length
    %other:32 = umod %j, %length
    %from = deref_array %t, %index
    %to = deref_array %t, %other
    ${stored ? 'store_deref %to, %i' : ''}
    %r:32 = load_deref %from
    store_deref %out, %r`;
  const staysInMemory = (body, options) => {
    const shader = shaderOf(body);
    transform([passes.lowerVariableInitializers(), passes.lowerIndirectDerefs(options), ...toSsa], shader);
    return features.derefs.local.presentIn(shader);
  };

  it.each([2, 4, 5, 7, 8])('selects among %i elements', (length) => {
    expect(staysInMemory(table(length, true))).toBe(false);
  });

  it('leaves a large array, unless it holds only constants', () => {
    expect(staysInMemory(table(9, true), { maxScalars: 8 })).toBe(true);
    expect(staysInMemory(table(9, false), { maxScalars: 8 })).toBe(false);
  });
});

describe('lower-var-copies', () => {
  const copy = (type) => `
    var local @from: ${type}
    var local @to: ${type}
    %from = deref_var @from
    %to = deref_var @to
    %one:32 = const 1
    %written = deref_array %from, %one
    store_deref %written, %v {writeMask=15}
    copy_deref %to, %from
    %read = deref_array %to, %one
    %r:32x4 = load_deref %read
    store_deref %color, %r`;

  it('copies a column at a time', () => {
    expect(outlineAfter(passes.lowerVarCopies(), copy('mat2x4'))).toBe(
      'store_deref load_deref store_deref load_deref store_deref load_deref',
    );
  });

  it('copies a large array in a loop', () => {
    expect(outlineAfter(passes.lowerVarCopies(), copy('[300]vec4'))).toContain(
      'loop { phi load_deref store_deref iadd',
    );
  });
});

describe('remove-dead-variables', () => {
  it('removes what is only written, but no output', () => {
    const body = 'var local @x: int\n%x = deref_var @x\nstore_deref %x, %i\nstore_deref %out, %i';
    expectAfter(passes.removeDeadVariables(), body, 'store_deref %out, %i');
  });
});

describe('functions', () => {
  const functions = `
    function @raise(@p: int) {
      var local @step: int {initializer=[2]}
      %p = deref_var @p
      %step = deref_var @step
      %calls = deref_var @calls
      %limit:32 = const 5
      loop {
        %x:32 = load_deref %p
        %s:32 = load_deref %step
        %high:1 = ige %x, %limit
        if %high {
          return
        }
        %y:32 = iadd %x, %s
        store_deref %p, %y
        store_deref %step, %limit
        %n:32 = load_deref %calls
        %m:32 = iadd %n, %y
        store_deref %calls, %m
      }
    }`;

  it('become one, with initializers run at each call', () => {
    const body = `
      var local @x: int
      %x = deref_var @x
      store_deref %x, %i
      call @raise, %x
      store_deref %x, %j
      call @raise, %x
      %calls = deref_var @calls
      %r:32 = load_deref %calls
      store_deref %out, %r`;
    const outline = outlineAfter(passes.prepare(), body, {
      functions,
      globals: 'var private @calls: int {initializer=[3]}',
    });
    expect(outline).not.toMatch(/call|return|deref/);
  });

  const calling = (lines) =>
    parseShader(`nir 1\nshader compute vulkan\nfunction @main() {\ncall @f0\n}\n${lines.join('\n')}`);

  it('may not recurse', () => {
    expect(() => runSteps(passes.inlineFunctions(), calling(['function @f0() {\ncall @f0\n}']))).toThrow(
      "'f0' is recursive",
    );
  });

  it('may not multiply without bound', () => {
    const doubling = Array.from({ length: 40 }, (_, n) => `function @f${n}() {\ncall @f${n + 1}\ncall @f${n + 1}\n}`);
    expect(() => runSteps(passes.inlineFunctions(), calling([...doubling, 'function @f40() {\n}']))).toThrow(
      'inlining makes more than',
    );
  });
});
