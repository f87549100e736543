/** A constant index is no proof that an element is there. */
import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { bodyOf, outlineOf, runSteps, shaderOf } from '../test-support/run-pass.js';

const globals = `struct $Block {
    x: uint {offset=0}
  }
  struct $Open {
    rest: [0, 4]uint {offset=0}
  }
  var ubo @single: $Block {set=0, binding=0}
  var ubo @many: [4]$Block {set=0, binding=1}
  var ubo @open: $Open {set=0, binding=2}`;

function after(pass, body, api = 'vulkan') {
  const shader = shaderOf(`%zero:32 = const 0\n%two:32 = const 2\n${body}`, { globals });
  shader.info.api = api;
  runSteps([pass], shader);
  return outlineOf(bodyOf(shader));
}

const lowered = (binding, index) => `%h:32 = resource_index ${index} {binding=${binding}}\n%r:32 = load_ubo %h, %zero`;
const usedAnyway = (binding) => `${lowered(binding, '%zero').replaceAll(/%[hr]\b/g, '$&1')}\nstore_deref %out, %r1`;
const element = (index) =>
  `%all = deref_var @many\n%one = deref_array %all, ${index}\n%x = deref_struct %one, 0\n%r:32 = load_deref %x`;

describe('opt-peephole-select', () => {
  const guarded = (load) => `b0:
    %c:1 = ilt %two, %i
    if %c {
      b1:
      ${load}
    } else {
      b2:
    }
    %p:32 = phi b1: %r, b2: %zero
    store_deref %out, %p`;
  const keepsBranch = (load, api) => after(passes.optPeepholeSelect(), guarded(load), api).includes('if {');

  it.each(['%zero', '%two', '%j'])('keeps the guard of element %s of an array of descriptors', (index) => {
    expect([keepsBranch(lowered(1, index)), keepsBranch(element(index))]).toEqual([true, true]);
  });

  it('keeps the guard of an element of an array with no size', () => {
    const load =
      '%o = deref_var @open\n%rest = deref_struct %o, 0\n%x = deref_array %rest, %two\n%r:32 = load_deref %x';
    expect(keepsBranch(load)).toBe(true);
  });

  it('needs none in OpenGL, which binds every descriptor', () => {
    const loads = [lowered(0, '%zero'), lowered(1, '%two'), element('%two')];
    expect(loads.map((load) => keepsBranch(load, 'opengl'))).toEqual([false, false, false]);
  });

  it.each([
    ['nothing else uses it', '', true],
    ['another is used anyway', usedAnyway(2), true],
    ['it is used anyway', usedAnyway(0), false],
    ['it is used only after a discard', `%gone:1 = ilt %zero, %i\nterminate_if %gone\n${usedAnyway(0)}`, true],
  ])('takes a single descriptor to be valid or not, where %s', (_, following, isKept) => {
    const single = '%all = deref_var @single\n%x = deref_struct %all, 0\n%r:32 = load_deref %x';
    for (const load of [lowered(0, '%zero'), single])
      expect(after(passes.optPeepholeSelect(), `${guarded(load)}\n${following}`).includes('if {')).toBe(isKept);
  });
});

it('opt-licm leaves such a descriptor in a loop that may not reach it', () => {
  const loop = (load) => `loop {\n%c:1 = ilt %two, %i\nif %c {\nbreak\n}\n${load}\nstore_deref %out, %r\n}`;
  expect(after(passes.optLicm(), loop(lowered(1, '%two')))).toMatch(/break \} resource_index load_ubo/);
  expect(after(passes.optLicm(), loop(lowered(0, '%zero')))).toMatch(/resource_index loop .* load_ubo/);
  const usedBefore = `${usedAnyway(0)}\n${loop(lowered(0, '%zero'))}`;
  expect(after(passes.optLicm(), usedBefore)).toMatch(/resource_index load_ubo loop/);
});

it("opt-licm takes out a load that comes before the loop's first exit", () => {
  const body = `loop {\n${lowered(0, '%zero')}\n%c:1 = ilt %r, %i\nif %c {\nbreak\n}\nstore_deref %out, %r\n}`;
  expect(after(passes.optLicm(), body)).toMatch(/resource_index load_ubo .*loop/);
});

it('opt-hoist leaves one in each branch', () => {
  const branch = (n) =>
    `%c${n}:1 = ilt %${n}, %i\nif %c${n} {\n${lowered(1, '%two').replaceAll(/%[hr]\b/g, `$&${n}`)}\nstore_deref %out, %r${n}\n}`;
  expect(after(passes.optHoist(), `${branch('zero')}\n${branch('two')}`).match(/if \{ resource_index/g)).toHaveLength(
    2,
  );
});
