import { describe, expect, it } from 'vitest';
import { compileTo, linesAfter, loopOf } from './test-support/phases.js';

describe('the end of a thread', () => {
  it('is signalled by the write of the colour, and followed by the unlocking of the scoreboard', () => {
    const [last, ...rest] = linesAfter('vc4-assemble', 'vc4_store_output %x {output=color}').slice(-3);
    expect(last).toMatch(/^mov tlb_color, r\d ; nop ; thrend$/);
    expect(rest).toEqual(['nop ; nop', 'nop ; nop ; sbdone']);
  });

  it('is never signalled by the write of depth', () => {
    expect(linesAfter('vc4-assemble', '').slice(-4, -2)).toEqual(['mov tlb_z, rb15 ; nop', 'nop ; nop ; thrend']);
  });

  it('unlocks nothing in a vertex shader', () => {
    const { vertex } = compileTo('vc4-assemble', '', { stage: 'vertex' });
    expect(vertex.slice(-3)).toEqual(['nop ; nop ; thrend', 'nop ; nop', 'nop ; nop']);
  });
});

it('does not branch in the first two instructions, which Linux would refuse', () => {
  const body = `%c:1 = ult %x, %y
    %any:1 = vote_any %c
    if %any {
      taken:
      %square:32 = fmul %w, %w
    } else {
      skipped:
    }
    %depth:32 = phi taken: %square, skipped: %zero`;
  expect(linesAfter('vc4-assemble', body).findIndex((line) => line.startsWith('brr.allcc'))).toBe(2);
});

describe('a loop', () => {
  const counting = (step) =>
    loopOf(`%i:32 = phi before: %zero, again: %next
            %next:32 = iadd %i, ${step}
            %more:1 = ult %next, %x`);

  it('branches back to its first instruction, after the one that sets the flags', () => {
    const lines = linesAfter('vc4-assemble', counting('%one'));
    const branch = lines.findIndex((line) => line.startsWith('brr'));
    expect(lines[branch - 1]).toMatch(/^sub\.setf/);
    expect(lines.slice(branch, branch + 4)).toEqual(['brr.anycs @1', 'nop ; nop', 'nop ; nop', 'nop ; nop']);
  });

  it('fills the delay slots with the work that the branch does not wait for', () => {
    const lines = linesAfter(
      'vc4-assemble',
      '%start:32 = fadd %w, %z' +
        loopOf(`%power:32 = phi before: %start, again: %depth
              %square:32 = fmul %power, %power
              %fourth:32 = fmul %square, %square
              %depth:32 = fmul %fourth, %fourth
              %more:1 = ult %x, %y`),
    );
    const branch = lines.findIndex((line) => line.startsWith('brr'));
    expect(lines.slice(branch + 1, branch + 4).filter((line) => line.includes('fmul'))).toHaveLength(3);
  });

  it('first rewinds the uniform stream to its own words, in the form that Linux accepts', () => {
    const lines = linesAfter('vc4-assemble', counting('%u4'));
    const start = Number(/@(\d+)/.exec(lines.join())[1]);
    expect(lines.slice(start, start + 2)).toEqual([
      'ldi r0, 0x4 ; nop',
      'add unif_addr, r0, unif ; nop // stream-address',
    ]);
  });

  it("finds the stream's address after its own words too, where it stands when the loop repeats", () => {
    const { uniforms } = compileTo('vc4-assemble', counting('%u4')).launch.fragment;
    expect(uniforms.map(({ kind }) => kind)).toEqual(['stream-address', 'buffer-word', 'stream-address']);
  });
});
