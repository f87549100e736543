import { blocksOf } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { computeModule, put, run, translate } from '../test-support/modules.js';
import { randomFlow } from '../test-support/random-flow.js';

function seeded(seed) {
  let state = seed;
  return (bound) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 8) % bound;
}

describe('control flow', () => {
  it('takes the path that the graph does, in random functions', () => {
    for (let seed = 1; seed <= 120; seed++) {
      const { code, declarations, walk } = randomFlow(seeded(seed), 14);
      const shader = translate(computeModule(code, { declarations }));
      for (const input of [1, 77, 123456]) expect(run(shader, input), `seed ${seed}`).toEqual(walk(input));
    }
  });

  it('swaps phis at once, in a loop of one block', () => {
    const body = `OpBranch %loop
      %loop = OpLabel
        %a = OpPhi %uint %c1 %entry %b %loop
        %b = OpPhi %uint %c2 %entry %a %loop
        %i = OpPhi %uint %c0 %entry %next %loop
        %next = OpIAdd %uint %i %c1 %again = OpULessThan %bool %next %seed
        OpLoopMerge %done %loop None OpBranchConditional %again %loop %done
      %done = OpLabel ${put('%a', '%b')} OpReturn`;
    const shader = translate(computeModule(body));
    expect([run(shader, 3), run(shader, 4)]).toEqual([
      [1, 2],
      [2, 1],
    ]);
  });

  it('switches on 64 bits', () => {
    const body = `%wide = OpUConvert %ulong %seed %high = OpShiftLeftLogical %ulong %wide %thirtyTwo
      OpSelectionMerge %done None OpSwitch %high %done 2 %low 8589934592 %hit
      %low = OpLabel ${put('%c1')} OpBranch %done
      %hit = OpLabel ${put('%c2')} OpBranch %done
      %done = OpLabel OpReturn`;
    const declarations = '%ulong = OpTypeInt 64 0 %thirtyTwo = OpConstant %uint 32';
    expect(run(translate(computeModule(body, { declarations })), 2)).toEqual([2]);
  });

  it('keeps nesting shallow after thousands of conditional continues', () => {
    const tests = Array.from(
      { length: 3000 },
      (_, i) => `%t${i} = OpLabel OpBranchConditional %zero %latch %t${i + 1}`,
    );
    const body = `%zero = OpIEqual %bool %seed %c0 OpBranch %loop
      %loop = OpLabel OpLoopMerge %done %latch None OpBranch %t0
      ${tests.join('\n')}
      %t3000 = OpLabel ${put('%c1')} OpBranch %latch
      %latch = OpLabel ${put('%c2')} OpBranchConditional %false %loop %done
      %done = OpLabel OpReturn`;
    const shader = translate(computeModule(body, { declarations: '%false = OpConstantFalse %bool' }));
    const depthOf = ({ list: { owner } }) => (owner.kind === 'function' ? 0 : 1 + depthOf(owner.prev));
    expect(Math.max(...blocksOf(shader.entry.body).map(depthOf))).toBeLessThan(32);
    expect([run(shader, 0), run(shader, 1)]).toEqual([[2], [1, 2]]);
  });

  it('refuses a cycle that no loop declares', () => {
    const body = 'OpBranch %a %a = OpLabel OpBranch %b %b = OpLabel OpBranch %a';
    expect(() => translate(computeModule(body))).toThrow(/word \d+: error: control flow is not structured/);
  });
});
