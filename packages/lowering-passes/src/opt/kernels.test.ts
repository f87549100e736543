/** The passes for what compute kernels do with memory. */
import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { behaviourOf, bodyOf, outlineAfter, outlineOf, runSteps, shaderOf } from '../test-support/run-pass.js';

const buffer = `%zero:32 = const 0
  %one:32 = const 1
  %four:32 = const 4
  %buffer:32 = resource_index %zero {resource=storage-buffer}`;

describe('opt-shrink-vectors', () => {
  const loadAfter = (use, access = '') => {
    const shader = shaderOf(
      `${buffer}\n%r:32x4 = load_ssbo %buffer, %zero {access=[${access}]}\n%s:32 = ${use}\nstore_deref %out, %s`,
    );
    const before = behaviourOf(shader);
    runSteps([passes.optShrinkVectors()], shader);
    expect(behaviourOf(shader)).toEqual(before);
    return bodyOf(shader).match(/:(\w+) = load_ssbo/)[1];
  };

  it.each([
    ['iadd %r.y, %r.z', '32x2'],
    ['ineg %r.w', '32'],
    ['iadd %r.x, %r.w', '32x4'],
  ])('loads for %s a value of %s', (use, shape) => expect(loadAfter(use)).toBe(shape));

  it('leaves a coherent load', () => expect(loadAfter('ineg %r.w', 'coherent')).toBe('32x4'));
});

describe('opt-partial-unroll', () => {
  const loadsAfter = (limit, step = 'load_ssbo %buffer, %at') =>
    outlineAfter(
      [passes.optPartialUnroll()],
      `b0:
      ${buffer}
      %limit:32 = ${limit}
      loop {
        %n:32 = phi b0: %zero, b1: %next
        %sum:32 = phi b0: %zero, b1: %more
        %done:1 = ige %n, %limit
        if %done {
          break
        }
        b1:
        %at:32 = imul %n, %four
        %r:32 = ${step}
        %more:32 = iadd %sum, %r
        %next:32 = iadd %n, %one
      }
      store_deref %out, %sum`,
    ).match(/imul/g).length;

  it.each([
    [40, 4],
    [39, 3],
    [38, 2],
    [37, 1],
  ])('gives a loop of %i trips %i copies', (trips, copies) => {
    expect(loadsAfter(`const ${trips}`)).toBe(copies);
  });

  it('leaves a loop of unknown length, and one that reads nothing', () => {
    expect([loadsAfter('load_subgroup_invocation'), loadsAfter('const 40', 'inot %at')]).toEqual([1, 1]);
  });
});

describe('opt-uniform-atomics', () => {
  /** On the interpreter, lanes take their turns in order, so each must see what it saw before. */
  function after(lines, stage = 'vertex') {
    const shader = Object.assign(shaderOf(`${buffer}\n%lane:32 = load_subgroup_invocation\n${lines}`), { stage });
    const before = behaviourOf(shader);
    runSteps([passes.optUniformAtomics(), passes.optDce()], shader);
    expect(behaviourOf(shader)).toEqual(before);
    return outlineOf(bodyOf(shader))
      .match(/reduce|elect|ssbo_atomic|exclusive_scan/g)
      .join(' ');
  }

  it.each(['iadd', 'imin', 'umax', 'iand', 'ior', 'ixor'])('gives each lane its own result of %s', (atomic) => {
    const lines = `%r:32 = ssbo_atomic %buffer, %four, %i {atomic=${atomic}}\nstore_deref %out, %r`;
    expect(after(lines)).toBe('reduce elect ssbo_atomic exclusive_scan');
  });

  it('needs no scan for a result that is not used', () => {
    expect(after('%r:32 = ssbo_atomic %buffer, %four, %i')).toBe('reduce elect ssbo_atomic');
  });

  it.each([
    ['at several addresses', '%at:32 = imul %lane, %four\n%r:32 = ssbo_atomic %buffer, %at, %i'],
    ['that exchanges', '%r:32 = ssbo_atomic %buffer, %four, %i {atomic=xchg}'],
    ['of one lane', '%first:1 = ieq %lane, %zero\nif %first {\n%r:32 = ssbo_atomic %buffer, %four, %i\n}'],
    ['of a fragment shader', '%r:32 = ssbo_atomic %buffer, %four, %i', 'fragment'],
  ])('leaves an atomic %s', (_, lines, stage = 'vertex') => expect(after(lines, stage)).toBe('ssbo_atomic'));
});

describe('opt-hoist', () => {
  const guarded = (n, value) =>
    `%c${n}:1 = ilt %i, %${n}\nif %c${n} {\n%r${n}:32 = ${value}\nstore_deref %out, %r${n}\n}`;
  const after = (first, second, options) =>
    outlineAfter([passes.optHoist(options)], `${buffer}\n${guarded('one', first)}\n${guarded('four', second)}`);

  it('computes once what two branches need', () => {
    expect(after('imul %i, %j', 'imul %i, %j')).toBe('resource_index imul ilt if { } ilt if { }');
  });

  it.each([
    ['what only one needs', 'imul %i, %j', 'imul %i, %i', {}],
    ['floats', 'fmul %a, %b', 'fmul %a, %b', {}],
    ['what would hold too many registers', 'imul %i, %j', 'imul %i, %j', { maxDivergent: 0 }],
  ])('leaves %s', (_, first, second, options) => {
    expect(after(first, second, options)).toMatch(/if \{ .mul \} ilt if \{ .mul \}$/);
  });
});
