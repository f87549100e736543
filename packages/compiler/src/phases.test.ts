import { expect, it, vi } from 'vitest';
import { cacheKey, compile } from './index.js';

const sources = [{ name: 'a.frag', text: 'void main() {}' }];

/** Its second phase changes in place what its first one made, and its third has nothing to print. */
function toyTarget(print) {
  const generate = ({ stage }, phase) => {
    const words = phase('toy-select', () => ['b', 'a'], { stage, print });
    phase('toy-sort', () => words.sort(), { stage, print });
    const code = phase('toy-encode', () => new Uint8Array(words.length));
    return { stage, code, statistics: {}, launch: null, assembly: () => '' };
  };
  return {
    name: 'toy',
    rejects: [],
    pipeline: () => [],
    compile: (shaders, _, { phase }) => shaders.map((shader) => generate(shader, phase)),
  };
}

it('gives the text as it stands after each phase that can print', () => {
  const seen = [];
  const afterPhase = ({ name, stage, print }) => seen.push([name, stage, print()]);
  compile({ sources, target: toyTarget((words) => words.join()), afterPhase });
  expect(seen).toEqual([
    ['toy-select', 'fragment', 'b,a'],
    ['toy-sort', 'fragment', 'a,b'],
  ]);
});

it('prints nothing that is not asked for, and nothing that is out of date', () => {
  const print = vi.fn();
  const phases = [];
  compile({ sources, target: toyTarget(print) });
  compile({ sources, target: toyTarget(print), afterPhase: (phase) => phases.push(phase) });
  expect(phases[0].print).toThrow(/'toy-select' leaves can be printed only until 'afterPhase' returns/);
  expect(print).not.toHaveBeenCalled();
});

it('leaves the hook out of the cache key, and checks that it is a function', () => {
  expect(cacheKey({ sources, afterPhase: () => undefined })).toBe(cacheKey({ sources }));
  expect(() => compile({ sources, afterPhase: 'rdna3-select' })).toThrow(/afterPhase/);
});
