import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { alu, Builder, defineIntrinsic, integerRange, Shader } from '../index.js';
import { evaluateChannel } from '../ops/alu-op.js';

const unknown = defineIntrinsic('unknown', { result: [1, 32], effect: 'pure' });
const builder = (info = {}) => new Builder(new Shader('compute', { api: 'vulkan', ...info }).entry);

const word = fc.oneof(
  fc.nat(40),
  fc.constantFrom(255, 256, 0xff00, 2 ** 24, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 16, 2 ** 32 - 1),
  fc.integer({ min: 0, max: 2 ** 32 - 1 }),
);
const operations = 'iand ior ixor umin umax imin imax iadd imul udiv umod ishl ushr ishr ubitfield_extract bit_count';
const step = fc.record({
  name: fc.constantFrom(...operations.split(' ')),
  // A number is a constant, and a list picks one of the values so far.
  operands: fc.array(fc.oneof(word, fc.tuple(fc.nat(2))), { minLength: 3, maxLength: 3 }),
});

describe('integerRange', () => {
  it('holds what the opcode table computes', () => {
    const holds = (input, steps) => {
      const b = builder();
      const made = [{ value: b.intrinsic(unknown), bits: input }];
      for (const { name, operands } of steps) {
        const sources = alu[name].sources.map((_, i) =>
          Array.isArray(operands[i])
            ? made.at(-1 - (operands[i][0] % made.length))
            : { value: b.constant([operands[i]], 32), bits: operands[i] },
        );
        const value = b[name](...sources.map((source) => source.value));
        const bits = evaluateChannel(
          alu[name],
          32,
          sources.map((source) => source.bits),
        );
        const range = integerRange(value);
        if (bits > range.max || bits & ~range.bits) return false;
        made.push({ value, bits });
      }
      return true;
    };
    fc.assert(fc.property(word, fc.array(step, { minLength: 1, maxLength: 6 }), holds), { seed: 1, numRuns: 20_000 });
  });

  it('knows both the bound and the alignment of an address', () => {
    const b = builder({ workgroupSize: [64, 1, 1] });
    const address = b.iadd(b.imul(b.systemValue('local_invocation_index'), b.int(12)), b.int(16));
    expect(integerRange(address)).toEqual({ max: 63 * 12 + 16, bits: 0x3fc });
  });

  it('follows a clamp, and both sides of a branch', () => {
    const b = builder();
    const x = b.intrinsic(unknown);
    const clamp = () => b.imin(b.imax(x, b.int(0)), b.int(200));
    expect(integerRange(b.ifValue(b.ieq(x, b.int(7)), clamp, () => b.int(256)))).toEqual({ max: 256, bits: 0x1ff });
  });
});
