import { constantBits, decodeFloat, forEachInstr, intrinsics, parseShader, rewriteIntrinsics } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { blendIntrinsics, cleanUp, logicOps, lowerBlend } from '../../index.js';
import { runSteps } from '../../test-support/run-pass.js';

const shaderOf = (body) =>
  parseShader(`nir 1\nshader fragment vulkan\nfunction @main() {\n%zero:32 = const 0\n${body}\n}`);
const writing = (name, color, index = 0) =>
  `%${name}:32x4 = const ${color}\nstore_output %${name}, %zero {writeMask=15, location=0, index=${index}}`;

/** The one colour that is stored, with the destination and the constants put in and folded. `destination` may be absent. */
function result(target, source, destination, { integers = false } = {}) {
  const shader = shaderOf(`${writing('first', source)}\n${writing('second', '0.5, 0.25, 0.0, 1.0', 1)}`);
  runSteps(lowerBlend({ targets: [target] }), shader);
  rewriteIntrinsics(shader, (b, { op }) => {
    if (op === blendIntrinsics.loadConstants) return b.vec([2, 0.5, 0, 0.25].map((it) => b.float(it)));
    if (op !== blendIntrinsics.loadDestination) return undefined;
    return b.vec(destination.map((it) => (integers ? b.int(it) : b.float(it))));
  });
  const stored = [];
  forEachInstr(runSteps(cleanUp(), shader).entry, (instr) => {
    if (instr.op === intrinsics.store_output) stored.push(...[0, 1, 2, 3].map((i) => constantBits(instr.src(0), i)));
  });
  return stored.map((bits) => (integers ? bits | 0 : Number(decodeFloat(bits, 32).toFixed(3))));
}

const blending = (op, source, destination) => {
  const equation = { op, source, destination };
  return { blend: { color: equation, alpha: equation } };
};
const source = '2.0, 0.0, 0.5, 0.25';
const destination = [0.2, 0.4, 0.6, 0.8];

describe('lower-blend', () => {
  it.each([
    [blending('add', 'src-alpha', 'one-minus-src-alpha'), [0.4, 0.3, 0.575, 0.663]],
    [{ ...blending('add', 'one', 'one'), kind: 'float' }, [2.2, 0.4, 1.1, 1.05]],
    [blending('reverse-subtract', 'constant-color', 'one'), [-0.8, 0.4, 0.6, 0.738]],
    [blending('subtract', 'zero', 'src1-color'), [-0.1, -0.1, 0, -0.8]],
    [blending('add', 'src-alpha-saturate', 'zero'), [0.2, 0, 0.1, 0.25]],
    [blending('min', 'zero', 'zero'), [0.2, 0, 0.5, 0.25]],
    [{ ...blending('add', 'zero', 'dst-alpha'), bits: [5, 6, 5, 0] }, [0.2, 0.4, 0.6, 0.25]],
    [{ ...blending('add', 'src-alpha', 'one'), kind: 'srgb' }, [0.569, 0.4, 0.696, 0.863]],
    [{ ...blending('add', 'one', 'one'), logicOp: 'copy', writeMask: 0b0110 }, [0.2, 0, 0.5, 0.8]],
    [{ logicOp: 'xor', bits: [2, 4, 4, 4] }, [0.667, 0.4, 0.067, 0.533]],
    [{ logicOp: 'invert', kind: 'snorm' }, [-0.205, -0.409, -0.606, -0.811]],
    [{ writeMask: 0 }, []],
  ])('gives for %j the colour %j', (target, expected) => {
    const actual = result(target, source, destination);
    expect(actual).toHaveLength(expected.length);
    actual.forEach((value, i) => expect(value).toBeCloseTo(expected[i], 2));
  });

  it.each(logicOps)("gives the truth table of '%s' in an integer target", (logicOp) => {
    const [table] = result({ logicOp, kind: 'uint', bits: [4] }, '3, 0, 0, 0', [5, 0, 0, 0], { integers: true });
    expect(table).toBe(logicOps.indexOf(logicOp));
  });

  it('does not read a target that is only overwritten', () => {
    expect(result(blending('add', 'src-alpha', 'zero'), '1.0, 0.5, 0.0, 0.5')).toEqual([0.5, 0.25, 0, 0.25]);
  });

  it('refuses a colour that is written in a branch, and a factor that does not exist', () => {
    const branch = shaderOf(`%front:1 = load_front_facing\nif %front {\n${writing('color', source)}\n}`);
    expect(() => runSteps(lowerBlend({ targets: [{}] }), branch)).toThrow('outside branches and loops');
    expect(() => result(blending('add', 'src', 'one'), source)).toThrow('targets[0].blend.color.source must be');
  });
});
