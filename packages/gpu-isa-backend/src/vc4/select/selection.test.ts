import { describe, expect, it } from 'vitest';
import { expectAfter, linesAfter, loopOf } from '../test-support/phases.js';

const select = (body, context) => linesAfter('vc4-select', body, context);
const expectSelected = (body, expected, context) => expectAfter('vc4-select', body, expected, context);

describe('arithmetic', () => {
  it.each([
    ['fabs %x', 'fmaxabs x_coord'],
    ['fneg %x', 'xor x_coord, 0x80000000'],
    ['ishr %x, %y', 'asr x_coord, y_coord'],
    ['ushr %x, %y', 'shr x_coord, y_coord'],
    ['fmul %x, %u4', 'fmul x_coord, buffer-word{offset=4}'],
  ])('takes %s as %s', (nir, operation) => {
    expect(select(`%depth:32 = ${nir}`)).toEqual([`%0 = ${operation}`, 'tlb_z = mov %0']);
  });

  it.each(['%x, %minus', '%minus, %x'])('subtracts in place of adding a negation, in fadd %s', (operands) => {
    expect(select(`%minus:32 = fneg %y\n%depth:32 = fadd ${operands}`)).toContain('%1 = fsub x_coord, y_coord');
  });

  it('sends a special function to the SFU, and takes its answer from r4', () => {
    expectSelected(
      '%depth:32 = flog2 %x',
      `sfu_log, ^0 = mov x_coord
       %0 = mov r4 after ^0
       tlb_z = mov %0`,
    );
  });

  it('rotates through r3, since only an accumulator can be rotated', () => {
    expectSelected(
      '%depth:32 = vc4_rotate %x {lanes=2}',
      `r3, ^0 = mov x_coord
       %0 = v8min r3 >> 2 after ^0
       tlb_z = mov %0`,
    );
  });

  it('names an opcode that the QPU lacks', () => {
    expect(() => select('%depth:32 = bit_count %x')).toThrow(/no instruction for 'bit_count'/);
  });
});

describe('a choice', () => {
  it.each([
    ['flt', 'fmax.setf y_coord, x_coord', 'cs'],
    ['fge', 'fmax.setf y_coord, x_coord', 'cc'],
    ['ilt', 'max.setf y_coord, x_coord', 'cs'],
    ['ult', 'sub.setf x_coord, y_coord', 'cs'],
    ['ine', 'xor.setf x_coord, y_coord', 'zc'],
  ])('by %s sets the flags with %s, and moves if %s', (comparison, test, condition) => {
    expectSelected(
      `%c:1 = ${comparison} %x, %y
       %depth:32 = bcsel %c, %one, %zero`,
      `^0 = ${test}
       %0 = mov.${condition} 1 else 0 after ^0
       tlb_z = mov %0`,
    );
  });

  it('sets the flags once for a comparison and its negation', () => {
    expectSelected(
      `%same:1 = ieq %x, %y
       %differ:1 = inot %same
       %first:32 = bcsel %same, %one, %zero
       %depth:32 = bcsel %differ, %x, %first`,
      `^0 = xor.setf x_coord, y_coord
       %0 = mov.zs 1 else 0 after ^0
       %1 = mov.zc x_coord else %0 after ^0
       tlb_z = mov %1`,
    );
  });

  it('compares again once another comparison has taken the flags', () => {
    const lines = select(`
      %same:1 = ieq %x, %y
      %less:1 = ult %x, %y
      %first:32 = bcsel %same, %one, %zero
      %second:32 = bcsel %less, %x, %first
      %depth:32 = bcsel %same, %y, %second`);
    expect(lines.join().match(/\w+(?=\.setf)/g)).toEqual(['xor', 'sub', 'xor']);
  });

  it('turns the condition round, so as to overwrite the newer of its values', () => {
    const lines = select('%sum:32 = iadd %x, %y\n%c:1 = ieq %x, %y\n%depth:32 = bcsel %c, %sum, %w');
    expect(lines).toContain('%1 = mov.zc %w else %0 after ^0');
  });
});

describe('a loop', () => {
  const counting = loopOf(`
    %i:32 = phi before: %zero, again: %depth
    %depth:32 = iadd %i, %one
    %more:1 = ult %depth, %x`);

  it('has its phis in registers, and repeats while any lane wants to', () => {
    expectSelected(
      counting,
      `%0 = mov 0
       b1:
       %1 = phi %0, %2
       %2 = add %1, 1
       ^0 = sub.setf %2, x_coord
       nop after ^0
       repeat b1 if any cs
       b2:
       tlb_z = mov %2`,
    );
  });

  it('reads a varying before it starts, since each can be read only once', () => {
    const lines = select(`%v:32 = vc4_load_input\n${counting.replace('%depth, %x', '%depth, %v')}`);
    expect(lines.slice(0, lines.indexOf('b1:'))).toContain('%1 = fmul vary, %w');
  });

  it('is the only branch that selection takes', () => {
    expect(() => select('%c:1 = ieq %x, %y\nif %c {\nterminate\n}')).toThrow(/cannot run this control flow/);
  });
});

describe('the TMUs', () => {
  it('start a lookup with s, which goes last, and take a configuration word with each write', () => {
    expectSelected(
      `%texel:32x4 = vc4_sample %x, %y, %zero, %w {binding=2, level=bias}
       %depth:32 = mov %texel.y`,
      `tmu0_t, ^0 = mov y_coord with texture-config{binding=2}
       tmu0_b, ^1 = mov %w with texture-config{binding=2, parameter=1} after ^0
       tmu0_s, ^2 = mov x_coord with texture-config{binding=2, parameter=2} after ^1
       ^3 = ldtmu0 after ^2
       %0 = mov r4.8a after ^3
       %1 = mov r4.8b after ^3
       %2 = mov r4.8c after ^3
       %3 = mov r4.8d after ^3
       tlb_z = mov %1`,
    );
  });

  const indexed = `
    %buffer:32 = vc4_load_uniform {kind=buffer-address}
    %pointer:32 = iadd %x, %buffer
    %depth:32 = vc4_load_memory %pointer`;

  it("read memory at an offset that is clamped to the block's last word, and through the second TMU", () => {
    expectSelected(
      indexed,
      `%0 = max x_coord, 0
       %1 = min %0, 60
       tmu1_s, ^0 = add %1, buffer-address
       ^1 = ldtmu1 after ^0
       %2 = mov r4 after ^1
       tlb_z = mov %2`,
      { resources: [{ set: 0, binding: 0, block: { size: 64, members: [] } }] },
    );
  });

  it('leave the bound to the driver where the size is not known', () => {
    expect(select(indexed)).toContain('%1 = min %0, buffer-size');
  });

  it('read from no address but that of a buffer', () => {
    expect(() => select('%depth:32 = vc4_load_memory %x')).toThrow(/only at an offset from a buffer's address/);
  });
});
