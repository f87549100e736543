import { Pipeline } from '@tepui/core';
import { cloneShader, nirIr } from '@tepui/nir';
import { asRegisterHardware } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import * as passes from '../../index.js';
import { randomShader } from '../../test-support/random-shader.js';
import { behaviourOf, runSteps, shaderOf, transform } from '../../test-support/run-pass.js';

const onHardware = (shader) => behaviourOf(asRegisterHardware(shader));
const count = (body, opcode) => body.split('\n').filter((line) => line.includes(`= ${opcode} `)).length;

/** Runs `steps` and then `trivialize-registers`, and checks the result under both meanings of registers. */
function toHardware(steps, shader) {
  const before = behaviourOf(shader);
  const body = transform([...steps, passes.trivializeRegisters()], shader);
  expect(onHardware(shader)).toEqual(before);
  return body;
}

const inRegister = (body) =>
  shaderOf(`
    %r:32 = decl_reg {components=4}
    %start:32x4 = fadd %v, %v
    store_reg %start, %r {writeMask=15}
    %old:32x4 = load_reg %r
    ${body}
    %new:32x4 = load_reg %r
    store_deref %color, %new {writeMask=15}`);

describe('a register that is its own source', () => {
  const crossed = '%x:32x4 = vec4 %old.y, %a, %old.x, %b\nstore_reg %x, %r {writeMask=15}';

  it.each([
    ['a swap', '%x:32x4 = vec4 %old.y, %old.x, %old.z, %old.w\nstore_reg %x, %r {writeMask=15}'],
    ['a gather', crossed],
    ['a masked swizzle', '%x:32x4 = fneg %old.yxzw\nstore_reg %x, %r {writeMask=3}'],
    [
      'a saturated reduction into z',
      '%d:32 = fdot4 %old, %v\n%s:32 = fsat %d\n%x:32x4 = mov %s.xxxx\nstore_reg %x, %r {writeMask=4}',
    ],
  ])('survives %s, as vectors and as scalars', (_, body) => {
    expect(toHardware([passes.lowerVecToMovs()], inRegister(body))).not.toContain('vec4');
    toHardware([passes.lowerAluToScalar(), passes.lowerVecToMovs(), passes.optDce()], inRegister(body));
  });

  it('goes wrong on hardware unless it is trivialized', () => {
    const body = '%x:32x4 = vec4 %a, %old.x, %b, %b\nstore_reg %x, %r {writeMask=15}';
    const shader = runSteps(passes.lowerVecToMovs(), inRegister(body));
    expect(onHardware(shader)).not.toEqual(behaviourOf(shader));
    toHardware([], shader);
  });
});

describe('convert-from-ssa', () => {
  const loop = (phis, step) =>
    shaderOf(`
      b0:
      %one:32 = const 1
      loop {
        %n:32 = phi b0: %one, b1: %next
        ${phis}
        %done:1 = ilt %i, %n
        if %done {
          break
        }
        b1:
        ${step}
        %next:32 = iadd %n, %one
      }
      store_deref %out, %x`);

  it('needs no move in a loop whose values do not overlap', () => {
    const body = toHardware([passes.convertFromSsa()], loop('%x:32 = phi b0: %j, b1: %y', '%y:32 = imul %x, %n'));
    expect(count(body.slice(body.indexOf('loop')), 'mov')).toBe(0);
  });

  it('swaps and rotates', () => {
    const phis = '%x:32 = phi b0: %j, b1: %y\n%y:32 = phi b0: %one, b1: %x\n%z:32 = phi b0: %i, b1: %x';
    expect(
      toHardware([passes.convertFromSsa()], loop(phis, '%sum:32 = iadd %z, %y\nstore_deref %out, %sum')),
    ).not.toContain('phi');
  });
});

it('keeps the meaning of random programs', () => {
  for (let seed = 0; seed < 60; seed++) {
    const shader = randomShader(seed);
    const before = behaviourOf(cloneShader(shader));
    const middle = [[], passes.optimize(), [passes.lowerAluToScalar()]][seed % 3];
    runSteps([...passes.prepare(), ...middle, ...passes.toRegisters()], shader);
    expect(onHardware(shader), `seed ${seed}`).toEqual(before);
  }
});

it('refuses a pass after trivialize-registers, for a target that relies on it', () => {
  const ends = {
    frontEnd: { name: 'test', ir: nirIr, mayProduce: () => false },
    target: { name: 'vec4', rejects: [passes.nontrivialRegisters] },
  };
  expect(new Pipeline(passes.toRegisters(), ends).steps).toHaveLength(6);
  expect(() => new Pipeline([...passes.toRegisters(), passes.optCopyProp()], ends)).toThrow(
    "which 'opt-copy-prop' may leave",
  );
});
