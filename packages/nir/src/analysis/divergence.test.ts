import { describe, expect, it } from 'vitest';
import { divergence, forEachInstr, parseShader } from '../index.js';

/** Checks that the divergent values are those on lines that end in `// divergent`, and returns the analysis. */
function analyse(body) {
  const text = `nir 1\nshader compute vulkan\nfunction @main() {
    b0:
    %zero:32 = const 0
    %one:32 = const 1
    %lane:32 = load_subgroup_invocation // divergent
    %same:32 = load_push_constant %zero
    ${body}\n}`;
  const { entry } = parseShader(text);
  const result = divergence(entry);
  const found = [];
  forEachInstr(entry, (instr) => {
    if (instr.components > 0 && result.isDivergent(instr)) found.push(text.split('\n')[instr.location.line - 1]);
  });
  expect(found).toEqual(text.split('\n').filter((line) => line.endsWith('// divergent')));
  return { result, node: entry.body.first.next };
}

describe('divergence', () => {
  it('follows values, and stops at what all lanes agree on', () => {
    analyse(`
      %sum:32 = iadd %lane, %same // divergent
      %loaded:32 = load_push_constant %sum // divergent
      %first:32 = read_first_invocation %loaded
      %more:32 = iadd %first, %same`);
  });

  it.each(['%lane', '%same'])('merges uniform values after a branch on %s', (tested) => {
    const mark = tested === '%lane' ? '// divergent' : '';
    const { result, node } = analyse(`
      %c:1 = ieq ${tested}, %one ${mark}
      if %c {
        b1:
        %inside:32 = ineg %same
      } else {
        b2:
      }
      %merged:32 = phi b1: %inside, b2: %one ${mark}`);
    expect(result.isDivergentIf(node)).toBe(mark !== '');
  });

  it('makes a counter divergent only after a loop that lanes leave one by one', () => {
    const { result, node } = analyse(`
      loop {
        %n:32 = phi b0: %zero, b1: %m
        %c:1 = uge %n, %lane // divergent
        if %c {
          break
        }
        b1:
        %m:32 = iadd %n, %one
      }
      %after:32 = iadd %n, %one // divergent`);
    expect([result.hasDivergentBreak(node), result.hasDivergentContinue(node)]).toEqual([true, false]);
  });

  it('sees that lanes which continue miss a later break', () => {
    const { result, node } = analyse(`
      loop {
        %n:32 = phi b0: %zero, b1: %m, b2: %m
        %k:32 = phi b0: %zero, b1: %one, b2: %same // divergent
        %m:32 = iadd %n, %one
        %skip:1 = ult %n, %lane // divergent
        if %skip {
          b1:
          continue
        }
        %done:1 = uge %n, %same
        if %done {
          break
        }
        b2:
      }`);
    expect([result.hasDivergentBreak(node), result.hasDivergentContinue(node)]).toEqual([true, true]);
  });
});
