/** Every NIR opcode at every size, on the scalar and the vector unit, against the interpreter. */
import { arrayType, layOut, numericType, structType } from '@tepui/core';
import { alu, Builder, createVariable, intrinsics, printShader, Shader } from '@tepui/nir';
import { expect, test } from 'vitest';
import { runBothWays } from './test-support/differential.js';
import { invocations, wordsPerLane } from './test-support/random-program.js';

const sizes = { f: [16, 32, 64], i: [8, 16, 32, 64], u: [8, 16, 32, 64], b: [1] };
/** No source language has these. */
const neverOnDoubles = /^f(exp2|log2|pow|sin|cos)$/;
/** A target may round these differently, so they are compared by the nearest eighth. */
const estimates = /^f(div|rcp|rsq|sqrt|exp2|log2|pow|sin|cos)$|^unpack_[su]norm/;

/** Small multiples of 1/4 keep most arithmetic exact. Counts and divisors stay where the result is defined. */
function operand(b, op, index, bitSize, random) {
  const kind = op.sources[index].type;
  // Neither a NaN nor a denormal float.
  if (op.name.startsWith('widen'))
    return b.convert(b.ior(b.iand(random(), b.int(0xbfbf)), b.int(0x100)), 'uint', 'uint', bitSize);
  if (kind === 'bool') return b.ilt(random(), b.int(0));
  if (kind === 'float') {
    const positive =
      /^(frsq|fsqrt|flog2|fpow|f2u\d+)$/.test(op.name) ||
      (/^f(div|rcp|mod|rem)$/.test(op.name) && index === op.sources.length - 1);
    const steps = positive ? b.ior(b.ushr(random(), b.int(29)), b.int(1)) : b.ishr(random(), b.int(28));
    const value = /^f(mod|rem)$/.test(op.name) && index === 1 ? b.float(0.5) : b.fmul(b.i2f32(steps), b.float(0.25));
    return b.convert(value, 'float', 'float', bitSize);
  }
  if ((op.name.includes('bitfield') && index >= op.sources.length - 2 && op.sources.length > 1) || op === alu.ldexp) {
    return b.ushr(random(), b.int(op === alu.ldexp ? 29 : 28));
  }
  const whole =
    bitSize === 64 ? b.pack_64_2x32_split(random(), random()) : b.convert(random(), 'uint', 'uint', bitSize);
  return /div|mod|rem/.test(op.name) && index === 1 ? b.ior(b.ishr(whole, b.int(3)), b.int(2, bitSize)) : whole;
}

function wordsOf(b, op, result) {
  let value = result;
  if (op.result.type[0] === 'f') {
    value = b.convert(result, 'float', 'float', 32);
    // Zeros and NaNs of any sign become 0.
    value = estimates.test(op.name)
      ? b.f2i32(b.ffloor(b.ffma(value, b.float(8), b.float(0.47))))
      : b.bcsel(b.flt(b.float(0), b.fabs(value)), value, b.float(0));
  }
  if (value.bitSize === 64) return [b.unpack_64_2x32_split_x(value), b.unpack_64_2x32_split_y(value)];
  return [value.bitSize === 1 ? b.b2i32(value) : b.convert(value, 'uint', 'uint', 32)];
}

function programFor(ops) {
  const shader = new Shader('compute', { api: 'vulkan', workgroupSize: [invocations, 1, 1] });
  const block = (length) =>
    layOut(structType('Data', [{ name: 'words', type: arrayType(numericType('uint'), length) }]), 'std430').type;
  shader.addVariable(createVariable('data', block(0), 'ssbo', { set: 0, binding: 0 }));
  shader.addVariable(createVariable('constants', block(256), 'ubo', { set: 0, binding: 1 }));
  const b = new Builder(shader.entry);
  const handle = (binding, resource) => b.intrinsic(intrinsics.resource_index, [b.int(0)], { binding, resource });
  const lane = b.channel(b.systemValue('local_invocation_id'), 0);
  let next = 0;
  const constantAt = (index) =>
    b.intrinsic(intrinsics.load_ubo, [handle(1, 'uniform-buffer'), b.mulConstant(index, 4)]);
  const uniform = () => constantAt(b.int((next += 7) % 200));
  const varying = () => constantAt(b.addConstant(lane, (next += 7) % 200));

  ops.forEach((op, slot) => {
    let digest = b.int(0);
    const open = op.sources[op.sizingSource];
    for (const size of open ? sizes[open.type[0]] : [32]) {
      if (size === 64 && neverOnDoubles.test(op.name)) continue;
      for (const random of [uniform, varying]) {
        const sources = op.sources.map(({ components, bitSize }, i) =>
          b.vec(Array.from({ length: components || 1 }, () => operand(b, op, i, bitSize || size, random))),
        );
        const words = b.channels(b.alu(op, ...sources)).flatMap((channel) => wordsOf(b, op, channel));
        digest = words.reduce((sum, word) => b.iadd(b.mulConstant(sum, 31), word), digest);
      }
    }
    const offset = b.addConstant(b.mulConstant(lane, 4 * wordsPerLane), 4 * slot);
    b.intrinsic(intrinsics.store_ssbo, [digest, handle(0, 'storage-buffer'), offset]);
  });
  return { name: 'opcodes.nir', text: printShader(shader) };
}

const all = Object.values(alu);
const groupSize = 40;

test.each(Array.from({ length: Math.ceil(all.length / groupSize) }, (_, group) => group))(
  'group %i of the opcodes',
  (group) => {
    const ops = all.slice(group * groupSize, (group + 1) * groupSize);
    const { expected, actual } = runBothWays(programFor(ops), { optimize: false });
    const [wanted, got] = [expected.split(','), actual.split(',')];
    const wrong = ops.filter((_, slot) => wanted.some((word, i) => i % wordsPerLane === slot && word !== got[i]));
    expect(wrong.map(({ name }) => name)).toEqual([]);
  },
);
