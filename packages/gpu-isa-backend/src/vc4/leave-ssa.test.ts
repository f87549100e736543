import { describe, expect, it } from 'vitest';
import { expectAfter, linesAfter, loopOf } from './test-support/phases.js';

const expectLeft = (body, expected) => expectAfter('vc4-leave-ssa', body, expected);

it('removes a lookup or a special function whose answer nobody reads', () => {
  expectLeft('%texel:32x4 = vc4_sample %x, %y, %zero, %zero\n%log:32 = flog2 %x', 'tlb_z = mov %z');
});

describe('a result that goes to a port', () => {
  it('is written there by the operation that computes it', () => {
    expectLeft('%depth:32 = fadd %w, %u4', 'tlb_z = fadd %w, buffer-word{offset=4}');
  });

  it('is computed first if it needs a uniform and the port takes one too', () => {
    const lines = linesAfter(
      'vc4-leave-ssa',
      `%s:32 = fadd %w, %u4
       %t:32 = fadd %w, %z
       %texel:32x4 = vc4_sample %s, %t, %zero, %zero
       %depth:32 = mov %texel.x`,
    );
    expect(lines.slice(0, 3)).toEqual([
      '%0 = fadd %w, buffer-word{offset=4}',
      'tmu0_t = fadd %w, %z with texture-config',
      'tmu0_s = mov %0 with texture-config{parameter=1}',
    ]);
  });

  it('is packed into the colour by a product, but not by a sum, which the other ALU does', () => {
    expectLeft(
      `%red:32 = fmul %w, %z
       %green:32 = fadd %w, %z
       vc4_store_output %red {output=color}
       vc4_store_output %green {output=color, component=1}`,
      `%0 = fadd %w, %z
       %1.8a = fmul %w, %z
       %1.8b = v8min %0
       tlb_z = mov %z
       tlb_color = mov %1`,
    );
  });
});

describe('a conditional move', () => {
  const choice = (name) => `%sum:32 = iadd %x, %y\n%c:1 = ieq %x, %y\n%${name}:32 = bcsel %c, %one, %sum`;

  it('overwrites the other value if nothing else reads that', () => {
    expectLeft(
      choice('depth'),
      `%0 = add x_coord, y_coord
       xor.setf x_coord, y_coord
       %0 = mov.zs 1
       tlb_z = mov %0`,
    );
  });

  it('overwrites a copy if something does', () => {
    expectLeft(
      `${choice('chosen')}\n%depth:32 = isub %chosen, %sum`,
      `%0 = add x_coord, y_coord
       xor.setf x_coord, y_coord
       %1 = mov %0
       %1 = mov.zs 1
       tlb_z = sub %1, %0`,
    );
  });
});

describe('a phi', () => {
  const counting = loopOf(`
    %i:32 = phi before: %zero, again: %next
    %next:32 = iadd %i, %one
    %more:1 = ult %next, %x`);

  it('is one variable with its sources, and costs no copy', () => {
    expectLeft(
      `${counting}\n%depth:32 = mov %next`,
      `%0 = mov 0
       b1:
       %0 = add %0, 1
       sub.setf %0, x_coord
       repeat b1 if any cs
       b2:
       tlb_z = mov %0`,
    );
  });

  it('is copied out if its old value is read after the loop', () => {
    expectLeft(
      `${counting}\n%depth:32 = mov %i`,
      `%0 = mov 0
       b1:
       %1 = mov %0
       %0 = add %1, 1
       sub.setf %0, x_coord
       repeat b1 if any cs
       b2:
       tlb_z = mov %1`,
    );
  });

  it('is set last if its old value is read after the new one is computed', () => {
    expectLeft(
      counting.replace('ult %next', 'ult %i'),
      `%0 = mov 0
       b1:
       %1 = add %0, 1
       sub.setf %0, x_coord
       %0 = mov %1
       repeat b1 if any cs
       b2:
       tlb_z = mov %z`,
    );
  });

  it('swaps with another without losing either value', () => {
    expectLeft(
      loopOf(`%p:32 = phi before: %zero, again: %q
              %q:32 = phi before: %one, again: %p
              %more:1 = ult %p, %x`),
      `%0 = mov 0
       %1 = mov 1
       b1:
       %2 = mov %1
       %1 = mov %0
       sub.setf %1, x_coord
       %0 = mov %2
       repeat b1 if any cs
       b2:
       tlb_z = mov %z`,
    );
  });
});
