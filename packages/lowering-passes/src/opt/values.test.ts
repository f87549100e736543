import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { expectAfter, outlineAfter } from '../test-support/run-pass.js';

const storing = (lines) => `${lines}\nstore_deref %out, %r`;
const fast = { fastMath: true };
const swept = (...steps) => [...steps, passes.optDce()];

describe('opt-copy-prop and opt-constant-folding', () => {
  it('read through moves and vectors', () => {
    const body = storing('%m:32x2 = mov %v.wy\n%w:32x2 = vec2 %a, %m.x\n%r:32 = fadd %w.y, %w.x');
    expectAfter(swept(passes.optCopyProp()), body, storing('%r:32 = fadd %v.w, %a'));
  });

  it('fold a chain in one run', () => {
    const body = storing('%k:32x2 = const 3, 4\n%s:32 = iadd %k.x, %k.y\n%r:32 = imul %s, %s');
    expectAfter(swept(passes.optConstantFolding()), body, storing('%r:32 = const 49'));
  });

  it('settle a discard on a constant', () => {
    expect(
      outlineAfter(
        passes.optConstantFolding(),
        '%c:1x2 = const false, true\n%n:1 = mov %c.x\n%y:1 = mov %c.y\nterminate_if %n\ndemote_if %y',
      ),
    ).toBe('demote');
  });
});

describe('opt-simplify', () => {
  const body = storing(
    '%one:32 = const 1.0\n%m:32x2 = vec2 %a, %one\n%p:32 = fmul %m.x, %m.y\n%s:32 = fsqrt %p\n%t:32 = fsqrt %a\n%r:32 = fmax %s, %t',
  );

  it('sees through a copy, a rule and a twin in one run', () => {
    expectAfter([passes.optSimplify()], body, storing('%r:32 = fsqrt %a'));
  });

  it('only sweeps up without its rules', () => {
    expect(outlineAfter(passes.optSimplify({ rules: false }), body)).toBe('fmul fsqrt fsqrt fmax');
  });
});

describe('opt-algebraic', () => {
  const simplify = swept(passes.optAlgebraic());

  it('matches through swizzles', () => {
    const body = '%n:32x4 = fneg %v.yzwx\n%r:32x4 = fneg %n.xxzw\nstore_deref %color, %r';
    expectAfter(simplify, body, '%r:32x4 = mov %v.yywx\nstore_deref %color, %r');
  });

  it('wants a constant to match in every channel', () => {
    expect(
      outlineAfter(simplify, '%k:32x4 = const 1.0, 1.0, 2.0, 1.0\n%r:32x4 = fmul %v, %k\nstore_deref %color, %r'),
    ).toBe('fmul');
  });

  it.each([
    ['', ''],
    ['{controls=[mediump]}', ''],
    ['{controls=[exact]}', 'fadd'],
    ['{controls=[preserveSignedZero]}', 'fadd'],
    ['{controls=[preserveNan]}', ''],
  ])('adds zero under %j', (controls, outline) => {
    expect(outlineAfter(simplify, storing(`%zero:32 = const 0\n%r:32 = fadd %zero, %a ${controls}`))).toBe(outline);
  });

  it('honours the controls of an inner instruction', () => {
    const body = (controls) => storing(`%k:32 = const 2.0\n%m:32 = fmul %a, %k ${controls}\n%r:32 = fmul %m, %k`);
    expect(outlineAfter(simplify, body(''))).toBe('fmul');
    expect(outlineAfter(simplify, body('{controls=[exact]}'))).toBe('fmul fmul');
  });

  it('uses ranges', () => {
    const body = storing('%k:32x2 = const 255, 4\n%m:32 = iand %i, %k.x\n%r:32 = idiv %m, %k.y');
    expect(outlineAfter(simplify, body)).toBe('iand ushr');
  });

  it.each([
    ['255, 255', 'ushr'],
    ['255, 127', 'ushr iand'],
  ])('drops the mask %s only if it keeps every bit that may be set, in each channel', (mask, outline) => {
    const shifted = '%n:32 = const 24\n%s:32x2 = ushr %i.xx, %n.xx';
    const body = storing(`${shifted}\n%k:32x2 = const ${mask}\n%m:32x2 = iand %k, %s\n%r:32 = imul %m.x, %m.y`);
    expect(outlineAfter(simplify, body)).toBe(`${outline} imul`);
  });

  it('fuses late, unless the product is exact or needed anyway', () => {
    const body = (controls, addend) => storing(`%m:32 = fmul %a, %b ${controls}\n%r:32 = fadd ${addend}, %m`);
    const late = swept(passes.optAlgebraicLate());
    expect(outlineAfter(late, body('', '%a'))).toBe('ffma');
    expect(outlineAfter(late, body('{controls=[exact]}', '%a'))).toBe('fmul fadd');
    expect(outlineAfter(late, body('', '%m'))).toBe('fmul fadd');
  });
});

describe('opt-cse', () => {
  it('matches commuted operands, and keeps the stricter controls', () => {
    const body = storing('%x:32 = fmul %a, %b\n%y:32 = fmul %b, %a {controls=[exact]}\n%r:32 = fadd %x, %y');
    expectAfter(passes.optCse(), body, storing('%x:32 = fmul %a, %b {controls=[exact]}\n%r:32 = fadd %x, %x'));
  });

  it('compares the channels of constants that are read', () => {
    const constants = '%k:32x2 = const 3, 4\n%l:32x2 = const 4, 5';
    const body = (other) =>
      storing(`${constants}\n%x:32 = imul %i, %k.y\n%y:32 = imul ${other}, %i\n%r:32 = isub %x, %y`);
    expect(outlineAfter(passes.optCse(), body('%l.x'))).toBe('imul isub');
    expect(outlineAfter(passes.optCse(), body('%l.y'))).toBe('imul imul isub');
  });

  it('reuses only what dominates', () => {
    const body = storing(`
      %c:1 = ilt %i, %j
      if %c {
        %x:32 = isub %i, %j
        %again:1 = ilt %i, %j
        store_deref %out, %x
      }
      %r:32 = isub %i, %j`);
    expect(outlineAfter(passes.optCse(), body)).toBe('ilt if { isub } isub');
  });

  it('does not merge loads across a store', () => {
    const body = storing(
      'store_deref %out, %i\n%x:32 = load_deref %out\nstore_deref %out, %j\n%y:32 = load_deref %out\n%r:32 = isub %x, %y',
    );
    expectAfter(passes.optCse(), body, body);
  });
});

describe('opt-reassociate', () => {
  const reassociate = swept(passes.optReassociate(), passes.optCse());
  const squares = 'xyzw'
    .split('')
    .map((c) => `%${c}2:32 = fmul %v.${c}, %v.${c}`)
    .join('\n');

  it('chains a sum so that each addition has a product to fuse with', () => {
    const body = storing(
      `${squares}\n%l:32 = fadd %x2, %y2\n%h:32 = fadd %z2, %w2\n%s:32 = fadd %l, %h\n%r:32 = fadd %s, %a`,
    );
    expect(outlineAfter([...reassociate, ...swept(passes.optAlgebraicLate())], body, fast)).toBe('ffma ffma ffma ffma');
    expectAfter(reassociate, body, body);
  });

  it('multiplies shared factors once', () => {
    const scaled = (c, controls) => `%${c}1:32 = fmul %v.${c}, %a\n%${c}2:32 = fmul %${c}1, %b ${controls}`;
    const body = (controls) =>
      `${['x', 'y', 'z'].map((c) => scaled(c, controls)).join('\n')}\n%r:32x4 = vec4 %x2, %y2, %z2, %x2\nstore_deref %color, %r`;
    expect(outlineAfter(reassociate, body(''), fast)).toBe('fmul fmul fmul fmul vec4');
    expect(outlineAfter(reassociate, body('')).match(/fmul/g)).toHaveLength(6);
    expect(outlineAfter(reassociate, body('{controls=[exact]}'), fast).match(/fmul/g)).toHaveLength(6);
  });

  it('adds uniform terms first', () => {
    const start = '%zero:32 = const 0\n%u:32x2 = load_push_constant %zero';
    const expected = storing(`${start}\n%s:32 = iadd %u.x, %u.y\n%r:32 = iadd %s, %i`);
    expectAfter(reassociate, storing(`${start}\n%s:32 = iadd %u.x, %i\n%r:32 = iadd %s, %u.y`), expected);
  });
});

describe('opt-matrix-chains', () => {
  const globals = 'var input @p: mat4\nvar input @q: mat4';
  const columns = (name) =>
    [0, 1, 2, 3].map(
      (n) => `%${name}d${n} = deref_array %${name}, %k${n}\n%${name}${n}:32x4 = load_deref %${name}d${n}`,
    );
  const apply = (result, matrix, vector, controls) => [
    ...[0, 1, 2, 3].map(
      (n) => `%${result}m${n}:32x4 = fmul %${matrix}${n}, %${vector}.${'xyzw'[n].repeat(4)} ${controls}`,
    ),
    `%${result}s1:32x4 = fadd %${result}m0, %${result}m1 ${controls}`,
    `%${result}s2:32x4 = fadd %${result}s1, %${result}m2 ${controls}`,
    `%${result}:32x4 = fadd %${result}s2, %${result}m3 ${controls}`,
  ];
  const multiplications = (last, controls, first = [], fastMath = true) => {
    const lines = [
      ...[0, 1, 2, 3].map((n) => `%k${n}:32 = const ${n}`),
      '%p = deref_var @p\n%q = deref_var @q\n%one:32 = const 1.0',
      ...columns('p'),
      ...columns('q'),
      `%u:32x4 = vec4 %v.x, %v.y, %v.z, ${last}`,
      ...[0, 1, 2, 3].flatMap((n) => apply(`pq${n}`, 'p', `q${n}`, controls)),
      ...apply('r', 'pq', 'u', controls),
      '%zero:32 = const 0\n%sum:32x4 = fadd %r, %zero.xxxx {controls=[exact]}\nstore_deref %color, %sum',
    ];
    return outlineAfter(
      [...first, passes.lowerAluToScalar(), ...(first.length ? passes.cleanUp() : passes.optimize())],
      lines.join('\n'),
      { globals, fastMath },
    ).match(/fmul/g).length;
  };

  it('applies one matrix at a time', () => {
    expect(multiplications('%v.w', '')).toBe(32);
    expect(multiplications('%one', '')).toBe(28);
  });

  it('does the same on vectors', () => {
    expect(multiplications('%v.w', '', [passes.optMatrixChains()])).toBe(32);
  });

  it('does nothing without fast math', () => {
    expect(multiplications('%v.w', '', [passes.optMatrixChains()], false)).toBe(80);
  });

  it('leaves an exact product', () => {
    expect(multiplications('%v.w', '{controls=[exact]}', [passes.optMatrixChains()])).toBe(80);
    expect(multiplications('%v.w', '{controls=[exact]}')).toBe(80);
  });
});
