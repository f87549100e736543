import { describe, expect, it } from 'vitest';
import { expectAfter, linesAfter } from '../test-support/phases.js';

const scheduled = (body) => linesAfter('vc4-schedule', body);
const expectScheduled = (body, expected) => expectAfter('vc4-schedule', body, expected);
const distance = (lines, from, to) => {
  const [first, second] = [from, to].map((pattern) => lines.findIndex((line) => pattern.test(line)));
  expect(Math.min(first, second), lines.join('\n')).toBeGreaterThanOrEqual(0);
  return second - first;
};
const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

describe('an instruction', () => {
  it('holds a sum and a product, whose results the next can read from accumulators', () => {
    expectScheduled(
      `%sum:32 = fadd %w, %z
       %product:32 = fmul %w, %z
       %both:32 = fsub %sum, %product
       %depth:32 = f2i32 %both`,
      `fadd r0, ra15, rb15 ; fmul r1, ra15, rb15
       fsub r0, r0, r1     ; nop
       ftoi tlb_z, r0      ; nop`,
    );
  });

  it('reads only one register of each file', () => {
    const lines = scheduled('%sum:32 = fadd %w, %z\n%product:32 = fmul %x, %z\n%depth:32 = fsub %sum, %product');
    expect(distance(lines, /fadd.*ra15/, /fmul.*x_coord/)).not.toBe(0);
  });

  it('gets one of two uniforms from a copy', () => {
    expectScheduled(
      '%depth:32 = fadd %u4, %u8',
      `nop ; nop
       nop ; nop
       mov r0, unif         ; nop // buffer-word{offset=4}
       fadd tlb_z, r0, unif ; nop // buffer-word{offset=8}`,
    );
  });

  it.each([
    ['0.5', 'fadd tlb_z, ra15, 0.5 ; nop'],
    ['0.75', 'fadd tlb_z, ra15, unif ; nop // 0.75'],
  ])('takes the constant %s as a small immediate if it is one', (constant, expected) => {
    expect(scheduled(`%k:32 = const ${constant}\n%depth:32 = fadd %w, %k`).at(-1)).toBe(expected);
  });

  it("takes it from the stream if file B's read is needed for a register", () => {
    expect(scheduled('%depth:32 = iadd %z, %one').at(-1)).toBe('add tlb_z, rb15, unif ; nop // 1');
  });
});

describe('waits', () => {
  it('keep the first two instructions from the tile buffer', () => {
    expect(scheduled('')).toEqual(['nop ; nop', 'nop ; nop', 'mov tlb_z, rb15 ; nop']);
  });

  it('leave two instructions between a write to the SFU and the read of r4, and use them for other work', () => {
    const lines = scheduled(`
      %log:32 = flog2 %w
      %first:32 = fadd %x, %y
      %second:32 = fadd %first, %y
      %depth:32 = fadd %log, %second`);
    expect(distance(lines, /sfu_log/, /r4/)).toBe(3);
    expect(lines).not.toContain('nop ; nop');
  });

  it('leave one between a write of r3 and its rotation', () => {
    expect(distance(scheduled('%depth:32 = vc4_rotate %x'), /mov r3/, /r3, r3 >> 1|r3 >> 1/)).toBe(2);
  });

  it('keep a third lookup back until the first is loaded, lest the queue overflow', () => {
    const lookups = times(3, (i) => `%texel${i}:32x4 = vc4_sample %x, %y, %zero, %zero {binding=${i}}`);
    const lines = scheduled(`${lookups}\n%sum:32 = fadd %texel0.x, %texel1.x\n%depth:32 = fadd %sum, %texel2.x`);
    const events = lines.join().match(/tmu0_s|ldtmu0/g);
    expect(events.slice(0, 3)).toEqual(['tmu0_s', 'tmu0_s', 'ldtmu0']);
  });
});

describe('registers', () => {
  /** A chain of products, and then their sum from the last back to the first, so that all are live at once. */
  const allLive = (count) => `
    %p0:32 = fmul %w, %z
    ${times(count - 1, (i) => `%p${i + 1}:32 = fmul %p${i}, %p${i}`)}
    %s0:32 = mov %p${count - 1}
    ${times(count - 1, (i) => `%s${i + 1}:32 = fadd %s${i}, %p${count - 2 - i}`)}
    %depth:32 = mov %s${count - 1}`;

  it('of a file are never read by the instruction after the one that writes them', () => {
    const slots = scheduled(allLive(30)).map((line) => line.split(' ; ').map((slot) => slot.split(/,? /).slice(1)));
    const written = slots.map((each) => each.map(([to]) => to).filter((to) => /^r[ab]/.test(to)));
    const read = slots.map((each) => each.flatMap(([, ...sources]) => sources));
    expect(written.flat().length).toBeGreaterThan(20);
    expect(written.flatMap((registers, i) => registers.filter((to) => read[i + 1].includes(to)))).toEqual([]);
  });

  it('hold as many values as the two files have room for, and a shader with more is refused', () => {
    expect(scheduled(allLive(64)).at(-1)).toMatch(/fadd tlb_z/);
    expect(() => scheduled(allLive(70))).toThrow(/too few registers for this fragment shader/);
  });
});
