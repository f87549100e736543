import { alu, Builder, defineAluOp } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { expectAfter, outlineAfter, shaderOf, transform } from '../test-support/run-pass.js';

describe('lower-alu-to-scalar', () => {
  const split = passes.lowerAluToScalar();

  it('reads each channel before any is replaced, as a swap needs', () => {
    expectAfter(
      split,
      '%r:32x2 = fadd %v.yx, %v.xw\n%w:32x4 = vec4 %r.x, %r.y, %r.y, %r.x\nstore_deref %color, %w',
      `%x:32 = fadd %v.y, %v.x
       %y:32 = fadd %v.x, %v.w
       %w:32x4 = vec4 %x, %y, %y, %x
       store_deref %color, %w`,
    );
  });

  const dot = (controls) => `%d:32 = fdot4 %v, %v.wzyx ${controls}\n%s:32 = fsat %d\nstore_deref %out, %s`;
  const terms = (controls) =>
    ['%p0:32 = fmul %v.x, %v.w', '%p1:32 = fmul %v.y, %v.z', '%l:32 = fadd %p0, %p1', '%p2:32 = fmul %v.z, %v.y']
      .concat('%h:32 = fadd %l, %p2', '%p3:32 = fmul %v.w, %v.x', '%d:32 = fadd %h, %p3')
      .map((line) => `${line} ${controls}`)
      .join('\n');

  it.each(['', '{controls=[exact]}'])(
    'adds the terms of a reduction in order, and keeps its controls %j',
    (controls) => {
      expectAfter(split, dot(controls), `${terms(controls)}\n%s:32 = fsat %d\nstore_deref %out, %s`);
    },
  );

  it('computes only the channels that are used', () => {
    expectAfter(
      split,
      '%p:32x4 = fmul %v, %v.wzyx\n%r:32x4 = fsqrt %p\n%z:32 = mov %r.z\nstore_deref %out, %z',
      '%p:32 = fmul %v.z, %v.y\n%r:32 = fsqrt %p\nstore_deref %out, %r',
    );
  });

  it('reduces into any channel of a vector', () => {
    const body =
      '%e:1 = bany_fnequal3 %v.xyz, %v.zyx\n%f:32 = b2f32 %e\n%w:32x4 = vec4 %a, %a, %f, %a\nstore_deref %color, %w';
    expect(outlineAfter(split, body)).toBe('fneu fneu ior fneu ior b2f32 vec4');
  });

  it('selects with a condition for each channel', () => {
    const body = '%c:1x4 = flt %v, %a.xxxx\n%w:32x4 = bcsel %c, %v, %v.wzyx\nstore_deref %color, %w';
    expect(outlineAfter([split, passes.optDce()], body)).toBe('flt flt flt flt bcsel bcsel bcsel bcsel vec4');
  });

  it('leaves operands of a fixed size whole', () => {
    expect(outlineAfter(split, '%p:32 = pack_half_2x16 %v.zw\nstore_deref %out, %p')).toBe('pack_half_2x16');

    const affine = defineAluOp('affine', 'f fx2 -> f', (x, scale, bias) => x * scale + bias);
    const shader = shaderOf('store_deref %color, %v');
    const store = shader.entry.body.last.last;
    const b = new Builder(shader.entry).before(store);
    store.setSrc(1, b.alu(affine, store.src(1), b.swizzle(store.src(1), [3, 1])));
    expect(transform(split, shader).match(/affine %\d+\.[xyzw], %\d+\.wy$/gm)).toHaveLength(4);
  });

  it('asks its filter', () => {
    const body = '%n:32x4 = fneg %v\n%w:32x4 = fabs %n\nstore_deref %color, %w';
    const onlyAbs = passes.lowerAluToScalar({ filter: ({ op }) => op === alu.fabs });
    expect(outlineAfter(onlyAbs, body)).toBe('fneg fabs fabs fabs fabs vec4');
  });
});

describe('phis', () => {
  const loop = `
    b0:
    %zero:32 = const 0
    %one:32 = const 1
    loop {
      %n:32 = phi b0: %zero, b1: %m
      %w:32x4 = phi b0: %v, b1: %turned
      %turned:32x4 = mov %w.yzwx
      %m:32 = iadd %n, %one
      %done:1 = ige %n, %i
      if %done {
        break
      }
      b1:
    }
    store_deref %color, %turned`;

  it('are split by lower-phis-to-scalar, and then read each other in parallel', () => {
    const outline = outlineAfter([passes.lowerPhisToScalar(), passes.optCopyProp(), passes.optDce()], loop);
    expect(outline).toContain('loop { phi phi phi phi phi ');
  });

  it('carry values out of loops after convert-to-lcssa, and stay scalar once they are', () => {
    expect(outlineAfter(passes.convertToLcssa(), loop)).toMatch(/break } } phi$/);
    expect(outlineAfter([passes.lowerPhisToScalar(), passes.convertToLcssa()], loop)).toMatch(
      /} phi phi phi phi vec4$/,
    );
  });
});

describe('lower-alu', () => {
  const body = '%two:32 = const 2.0\n%r:32x4 = fmod %v, %two.xxxx\nstore_deref %color, %r';

  it('expands what an expansion makes too', () => {
    expect(outlineAfter([passes.lowerAlu({ ops: ['fmod', 'fdiv@32'] }), passes.optDce()], body)).toBe(
      'fmul ffloor fmul fneg fadd',
    );
  });

  it('leaves other sizes', () => {
    expect(outlineAfter(passes.lowerAlu({ ops: ['fmod@64'] }), body)).toBe('fmod');
  });

  it('is not undone by opt-algebraic', () => {
    const steps = [passes.lowerAlu({ ops: ['fsat'] }), passes.optAlgebraic()];
    expect(outlineAfter(steps, '%r:32 = fsat %a\nstore_deref %out, %r')).toBe('fmax fmin');
  });

  it('names what it knows', () => {
    expect(() => passes.lowerAlu({ ops: ['fadd'] })).toThrow("cannot expand 'fadd'");
  });
});
