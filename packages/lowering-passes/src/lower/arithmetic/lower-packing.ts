import { alu, definePass, features, opcodeFeature, type AluOp } from '@tepui/nir';
import { bitcast } from '@tepui/nir/math';
import { opcodeFeatures } from '../../shared/claims.js';
import { expandAlu, type Expansion } from './expansion.js';

const largest = (width: number, signed: boolean) => 2 ** (width - Number(signed)) - 1;

function pack(width: number, signed: boolean): Expansion {
  return (b, vector) =>
    b
      .channels(vector)
      .map((x, i) => {
        const clamped = signed ? b.fmin(b.fmax(x, b.float(-1)), b.float(1)) : b.fsat(x);
        const rounded = b.fround_even(b.fmul(clamped, b.float(largest(width, signed))));
        const field = signed ? b.iand(b.f2i32(rounded), b.int(largest(width, false))) : b.f2u32(rounded);
        return i === 0 ? field : b.ishl(field, b.int(i * width));
      })
      .reduce((word, field) => b.ior(word, field));
}

function unpack(width: number, signed: boolean): Expansion {
  return (b, word) => {
    const channels = Array.from({ length: 32 / width }, (_, i) => {
      const field = b.alu(signed ? alu.ibitfield_extract : alu.ubitfield_extract, word, b.int(i * width), b.int(width));
      const value = b.fmul(signed ? b.i2f32(field) : b.u2f32(field), b.float(1 / largest(width, signed)));
      return signed ? b.fmax(value, b.float(-1)) : value;
    });
    return b.vec(channels);
  };
}

const normalized = new Map<AluOp, Expansion>([
  [alu.pack_unorm_2x16, pack(16, false)],
  [alu.pack_snorm_2x16, pack(16, true)],
  [alu.pack_unorm_4x8, pack(8, false)],
  [alu.pack_snorm_4x8, pack(8, true)],
  [alu.unpack_unorm_2x16, unpack(16, false)],
  [alu.unpack_snorm_2x16, unpack(16, true)],
  [alu.unpack_unorm_4x8, unpack(8, false)],
  [alu.unpack_snorm_4x8, unpack(8, true)],
]);

const halves = new Map<AluOp, Expansion>([
  [alu.pack_half_2x16, (b, vector) => bitcast(b, b.vec(b.channels(vector).map((x) => b.f2f16(x))), 32)],
  [alu.unpack_half_2x16, (b, word) => b.vec(b.channels(bitcast(b, word, 16)).map((x) => b.f2f32(x)))],
]);

const chosen = (options: { normalized: boolean; half: boolean }) =>
  new Map([...(options.normalized ? normalized : []), ...(options.half ? halves : [])]);

/** Spells the packing opcodes out in scalar arithmetic, and the half-precision ones in conversions. */
export const lowerPacking = definePass({
  name: 'lower-packing',
  summary: 'Spells out the opcodes that pack floats into words, and unpack them.',
  defaults: { normalized: true, half: true },
  looksFor: (options) => [...chosen(options).keys()],
  removes: (options) => [...chosen(options).keys()].map((op) => opcodeFeature(op)),
  introduces: [features.vecs, ...opcodeFeatures('fsat', 'ibitfield_extract', 'ubitfield_extract')],
  run(shader, options) {
    const expansions = chosen(options);
    return expandAlu(shader, ({ op }) => expansions.get(op));
  },
});
