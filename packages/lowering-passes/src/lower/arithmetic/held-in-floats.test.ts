import { describe, expect, it } from 'vitest';
import { cleanUp, lowerBoolToFloat, lowerIntToFloat, optDce } from '../../index.js';
import { bodyOf, outlineAfter, runSteps, shaderOf } from '../../test-support/run-pass.js';

/** `%x` and `%y` are integers from -128 to 127, and `%d` is a divisor. They come from bits, and so stay integers. */
const operands = `
  %byte:32 = const 8
  %zero:32 = const 0
  %one:32 = const 1
  %three:32 = const 3
  %x:32 = ibitfield_extract %i, %zero, %byte
  %y:32 = ibitfield_extract %j, %zero, %byte
  %d:32 = ior %y, %one
  %ux:32 = ubitfield_extract %i, %zero, %byte
  %ud:32 = ubitfield_extract %d, %zero, %byte`;

const countedLoop = `
  b0:
  %none:32 = const 0
  %step:32 = const 1
  %five:32 = const 5
  %false:1 = const false
  loop {
    b1:
    %n:32 = phi b0: %none, b2: %next
    %odd:1 = phi b0: %false, b2: %even
    %sum:32 = phi b0: %a, b2: %more
    %done:1 = ige %n, %five
    if %done {
      break
    }
    b2:
    %next:32 = iadd %n, %step
    %even:1 = inot %odd
    %term:32 = i2f32 %next
    %chosen:32 = bcsel %odd, %term, %b
    %more:32 = fadd %sum, %chosen
  }
  store_deref %out, %sum`;

describe('lower-int-to-float', () => {
  // prettier-ignore
  it.each([
    'iadd %x, %y', 'isub %x, %y', 'imul %x, %y', 'ineg %x', 'iabs %x', 'isign %x', 'inot %x', 'imin %x, %y',
    'imax %x, %y', 'umin %x, %y', 'umax %x, %y', 'idiv %x, %d', 'irem %x, %d', 'imod %x, %d', 'udiv %ux, %ud',
    'umod %ux, %ud', 'ishl %x, %three', 'ishr %x, %three', 'ushr %ux, %three', 'iand %x, %three',
  ])('does %s on floats', (instr) => {
    const outline = outlineAfter([lowerIntToFloat(), optDce()], `${operands}\n%r:32 = ${instr}\nstore_deref %out, %r`);
    expect(outline.split(' ')).not.toContain(instr.split(' ')[0]);
    expect(outline).toMatch(/i2f32.* f2i32$/);
  });

  it.each(['ilt', 'ige', 'ult', 'uge', 'ieq', 'ine'])('compares by %s on floats', (op) => {
    const body = `${operands}\n%c:1 = ${op} %x, %y\n%r:32 = b2i32 %c\nstore_deref %out, %r`;
    expect(outlineAfter([lowerIntToFloat(), optDce()], body)).toMatch(/b2f32 f2i32$/);
  });

  it('counts a loop in floats, and leaves its float phi alone', () => {
    expect(outlineAfter([lowerIntToFloat(), optDce()], countedLoop)).toBe(
      'loop { phi phi phi fge if { break } fadd inot bcsel fadd }',
    );
  });

  it('leaves a select alone that mixes the bits of floats with integers', () => {
    const body = `${operands}\n%c:1 = flt %a, %b\n%f:32 = fmul %a, %b\n%r:32 = bcsel %c, %f, %x\nstore_deref %out, %r`;
    expect(outlineAfter([lowerIntToFloat(), optDce()], body)).toBe('ibitfield_extract flt fmul bcsel');
  });
});

describe('lower-bool-to-float', () => {
  const lowered = (body) => outlineAfter([lowerBoolToFloat(), optDce()], body);

  it.each([
    ['iand', 'fmul'],
    ['ior', 'fmax'],
    ['ixor', 'sne'],
    ['ieq', 'seq'],
  ])('does %s by %s', (op, replacement) => {
    const body = `%p:1 = flt %a, %b\n%q:1 = fge %v.x, %b\n%c:1 = ${op} %p, %q\n%r:32 = bcsel %c, %i, %j`;
    expect(lowered(`${body}\nstore_deref %out, %r`)).toBe(`slt sge ${replacement} fcsel`);
  });

  it('compares whole vectors by a dot product', () => {
    const body = '%c:1 = ball_fequal2 %v.xy, %v.xz\n%r:32 = b2f32 %c\nstore_deref %out, %r';
    expect(lowered(body)).toMatch(/sne fdot2 seq$/);
  });

  it('converts what it cannot compute, and tests the float for an intrinsic', () => {
    expect(lowered('%f:1 = load_front_facing\n%back:1 = inot %f\nterminate_if %back\nstore_deref %out, %a')).toBe(
      'load_front_facing b2f32 seq fneu terminate_if',
    );
  });

  it('leaves a loop with nothing but floats, after lower-int-to-float', () => {
    const steps = [lowerIntToFloat(), lowerBoolToFloat(), ...cleanUp()];
    expect(outlineAfter(steps, countedLoop)).toBe('loop { phi phi phi sge fneu if { break } fadd seq fcsel fadd }');
    const shader = runSteps(steps, shaderOf(countedLoop));
    expect(bodyOf(shader)).toBe(bodyOf(runSteps(steps.slice(0, 2), shader)));
  });
});
