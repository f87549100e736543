import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { outlineAfter } from '../test-support/run-pass.js';

/** A loop over `%n` from 0, that sums into `%s`. `body` defines `%t`, the next sum. */
const counting = (limit, body, { step = 'iadd %n, %one', hint = '' } = {}) =>
  `
  b0:
  %zero:32 = const 0
  %one:32 = const 1
  %limit:32 = ${limit}
  loop ${hint} {
    %n:32 = phi b0: %zero, b1: %m
    %s:32 = phi b0: %j, b1: %t
    %done:1 = ige %n, %limit
    if %done {
      break
    }
    ${body}
    ${body.includes('b1:') ? '' : 'b1:'}
    %m:32 = ${step}
  }
  store_deref %out, %s`.replace(/(}\n)((?:\s*%.*\n)*)\s*b1:/, '$1b1:\n$2');

const diamond = (thenBody, elseBody) => `
  %c:1 = ilt %i, %j
  if %c {
    b0:
    ${thenBody}
  } else {
    b1:
    ${elseBody}
  }
  %r:32 = phi b0: %x, b1: %y
  store_deref %out, %r`;

describe('opt-dce', () => {
  it('removes a cycle of phis, and the loop around it', () => {
    const body = counting('mov %i', '%t:32 = imul %s, %s');
    expect(outlineAfter(passes.optDce(), body)).toContain('imul');
    expect(outlineAfter(passes.optDce(), body.replace('%out, %s', '%out, %n'))).toBe(
      'mov loop { phi ige if { break } iadd }',
    );
    expect(outlineAfter(passes.optDce(), body.replace('%out, %s', '%out, %i'))).toBe('');
  });
});

describe('opt-dead-cf', () => {
  it('takes a constant branch, with more control flow after it', () => {
    const body = `%k:1 = const false\nif %k {\nterminate\n} else {\ndemote_if %k\n}\n${diamond('%x:32 = ineg %i', '%y:32 = inot %i')}`;
    expect(outlineAfter(passes.optDeadCf(), body)).toBe('demote_if ilt if { ineg } else { inot } phi');
  });

  it('drops what follows a jump that is now certain', () => {
    const body = counting('mov %i', '%k:1 = const true\nif %k {\nbreak\n}\nb1:\n%t:32 = imul %s, %s');
    expect(outlineAfter(passes.optDeadCf(), body)).toBe('mov loop { ige if { break } break }');
  });
});

describe('opt-remove-phis', () => {
  it('computes once what both branches compute', () => {
    const steps = [passes.optRemovePhis(), passes.optDce()];
    expect(outlineAfter(steps, diamond('%x:32 = iadd %i, %j', '%y:32 = iadd %j, %i'))).toBe('iadd');
  });

  it('does so where each branch has a constant of its own, and they agree in the channel that is read', () => {
    const body = diamond('%k:32x2 = const 1, 7\n%x:32 = iadd %i, %k.y', '%l:32x2 = const 2, 7\n%y:32 = iadd %i, %l.y');
    expect(outlineAfter([passes.optRemovePhis(), passes.optDce()], body)).toBe('iadd');
  });

  it('keeps a phi of an undefined value and one that does not dominate it', () => {
    expect(outlineAfter(passes.optRemovePhis(), diamond('%x:32 = ineg %i', '%y:32 = undef'))).toContain('phi');
  });
});

describe('opt-peephole-select', () => {
  const short = diamond('%x:32 = ineg %i', '%y:32 = inot %j');

  it('flattens up to its limit', () => {
    expect(outlineAfter(passes.optPeepholeSelect(), short)).toBe('ilt ineg inot bcsel');
    expect(outlineAfter(passes.optPeepholeSelect({ limit: 1 }), short)).toContain('if');
  });

  it('does not run a load whose index the branch may guard, or a derivative', () => {
    expect(
      outlineAfter(passes.optPeepholeSelect(), diamond('%x:32 = load_push_constant %i', '%y:32 = inot %j')),
    ).toContain('if');
    expect(outlineAfter(passes.optPeepholeSelect(), diamond('%x:32 = ddx %a', '%y:32 = inot %j'))).toContain('if');
  });

  it('makes a discard conditional', () => {
    expect(outlineAfter(passes.optPeepholeSelect(), '%c:1 = ilt %i, %j\nif %c {\n} else {\nterminate\n}')).toBe(
      'ilt inot terminate_if',
    );
  });
});

describe('opt-if', () => {
  it('knows the condition inside a branch', () => {
    const body = diamond('%x:32 = b2i32 %c', '%y:32 = bcsel %c, %i, %j');
    expect(outlineAfter([passes.optIf(), passes.optAlgebraic()], body)).toBe('ilt if { } else { } phi');
  });

  it('moves a branch out when the other jumps, and puts the empty one last', () => {
    const body = '%c:1 = ilt %i, %j\nif %c {\ndemote\n} else {\nreturn\n}';
    expect(outlineAfter(passes.optIf(), body)).toBe('ilt inot if { return } demote');
  });
});

describe('opt-loop-jumps', () => {
  it('makes branches of an early return', () => {
    const body = '%c:1 = ilt %i, %j\nif %c {\nreturn\n}\nstore_deref %out, %i\ndemote';
    expect(outlineAfter([passes.lowerReturns(), passes.optLoopJumps()], body)).toBe('ilt if { } else { demote }');
  });

  it('makes a branch of a continue', () => {
    const body = `
      b0:
      %one:32 = const 1
      loop {
        %n:32 = phi b0: %one, b1: %m, b2: %twice
        %m:32 = iadd %n, %one
        %low:1 = ilt %n, %j
        if %low {
          b1:
          continue
        }
        %done:1 = ige %n, %i
        if %done {
          break
        }
        b2:
        %twice:32 = iadd %m, %m
      }
      store_deref %out, %n`;
    expect(outlineAfter(passes.optLoopJumps(), body)).toBe(
      'loop { phi iadd ilt if { } else { ige if { break } iadd } phi }',
    );
  });
});

describe('opt-loop-unroll', () => {
  const square = '%t:32 = imul %s, %s';
  const unroll = [passes.optLoopUnroll(), passes.optDce()];

  it.each([0, 1, 3])('unrolls %i trips', (trips) => {
    expect(outlineAfter(unroll, counting(`const ${trips}`, square))).toBe(Array(trips).fill('imul').join(' '));
  });

  it('follows any recurrence on constants', () => {
    expect(
      outlineAfter(unroll, counting('const 7', `${square}\n%d:32 = ishl %n, %one`, { step: 'ior %d, %one' })),
    ).toBe('imul imul imul');
  });

  it('keeps the other exits', () => {
    const body = counting('const 2', `%e:1 = ilt %i, %s\nif %e {\nbreak\n}\nb1:\n${square}`);
    expect(outlineAfter(unroll, body)).toBe('loop { ilt if { break } imul ilt if { break } imul break } phi');
  });

  it('goes by its limits and by hints', () => {
    expect(outlineAfter(unroll, counting('mov %i', square))).toContain('loop');
    expect(outlineAfter(unroll, counting('const 100', square))).toContain('loop');
    expect(outlineAfter(unroll, counting('const 100', square, { hint: 'unroll=always' }))).not.toContain('loop');
    expect(outlineAfter(unroll, counting('const 2', square, { hint: 'unroll=never' }))).toContain('loop');
  });
});

describe('code motion', () => {
  it('opt-licm takes invariant arithmetic out, but not a load that the loop may guard', () => {
    const body = counting('mov %i', '%k:32 = imul %i, %j\n%l:32 = load_push_constant %k\n%t:32 = ixor %s, %l');
    expect(outlineAfter(passes.optLicm(), body)).toBe(
      'mov imul loop { phi phi ige if { break } load_push_constant ixor iadd }',
    );
  });

  it('opt-sink leaves the source of a derivative where all lanes compute it', () => {
    const body = `%n:32 = fneg %a\n${diamond('%x:32 = ddx %n', '%y:32 = inot %j')}`;
    expect(outlineAfter(passes.optSink(), body)).toBe('fneg ilt if { ddx } else { inot } phi');
  });

  it('opt-sink moves work into the one branch that uses it', () => {
    const body = `%once:32 = ineg %i\n%both:32 = inot %i\n${diamond('%x:32 = iadd %once, %both', '%y:32 = iabs %both')}`;
    expect(outlineAfter(passes.optSink(), body)).toBe('inot ilt if { ineg iadd } else { iabs } phi');
  });
});
