import type { BitSize } from '@tepui/core';
import { alu, byAluOp, definePass, opcodeFeature, sought, type AluOp, type Builder, type Value } from '@tepui/nir';
import { exactly } from '@tepui/nir/math';
import { opcodeFeatures } from '../../shared/claims.js';
import { expandAlu, resize, type Expansion } from './expansion.js';
import { divisionOpcodes, hasIntegers, int64Arithmetic } from './features.js';
import * as pairs from './word-pairs.js';
import { join, split, type Pair } from './word-pairs.js';

/**
 * Does all arithmetic on 64-bit integers, and their conversions, in 32-bit halves. The 64-bit values themselves stay,
 * between `pack_64_2x32_split` and its inverses, which cost nothing where such a value is a pair of registers.
 */
export const lowerInt64 = definePass({
  name: 'lower-int64',
  summary: 'Does arithmetic on 64-bit integers, and their conversions, in 32-bit halves.',
  looksFor: [sought.bitSize(64)],
  rejects: divisionOpcodes.map((op) => opcodeFeature(op, 64)),
  removes: [int64Arithmetic],
  introduces: [
    ...opcodeFeatures('umul_high', 'uadd_carry', 'usub_borrow', 'isub', 'ubitfield_extract', 'ldexp', 'ftrunc', 'ffma'),
    ...opcodeFeatures('bcsel', 'ufind_msb'),
  ],
  run: (shader) => expandAlu(shader, (instr) => (hasIntegers(instr, 64) ? expansionOf(instr.op) : undefined)),
});

function expansionOf(op: AluOp): Expansion | undefined {
  const { reduction, result, sources } = op;
  if (op.converts) {
    const bitSize = result.bitSize as BitSize;
    const signed = (sources[0].type === 'float' ? result : sources[0]).type === 'int';
    if (result.type === 'float') return (b, x) => toFloat(b, split(b, x), signed, bitSize);
    if (sources[0].type === 'float') return (b, x) => join(b, fromFloat(b, x, signed));
    return (b, x) => convertInteger(b, x, signed, bitSize);
  }
  if (!reduction) return expansions.get(op);
  const channel = expansionOf(reduction.channel);
  return (
    channel && ((b, x, y) => b.channels(channel(b, x, y)).reduce((all, next) => b.alu(reduction.merge, all, next)))
  );
}

function convertInteger(b: Builder, x: Value, signed: boolean, bitSize: BitSize): Value {
  if (x.bitSize === 64) return bitSize === 64 ? x : resize(b, b.unpack_64_2x32_split_x(x), bitSize, signed);
  const low = x.bitSize === 1 ? b.b2i32(x) : resize(b, x, 32, signed);
  return join(b, [low, signed ? pairs.signOf(b, low) : b.int(0)]);
}

function toFloat(b: Builder, x: Pair, signed: boolean, bitSize: BitSize): Value {
  if (bitSize === 64) return b.ffma(signed ? b.i2f64(x[1]) : b.u2f64(x[1]), b.float(2 ** 32, 64), b.u2f64(x[0]));
  // Keeps the leading 32 bits, the last of them set if anything was dropped, so that there is just one rounding.
  const magnitude = signed ? pairs.absolute(b, x) : x;
  const excess = b.addConstant(b.ufind_msb(magnitude[1]), 1);
  const [leading] = pairs.shiftRight(b, magnitude, excess, false);
  const dropped = b.ine(b.ubitfield_extract(magnitude[0], b.int(0), excess), b.int(0));
  const value = b.ldexp(b.u2f32(b.ior(leading, b.b2i32(dropped))), excess);
  return b.convert(signed ? b.bcsel(b.ilt(x[1], b.int(0)), b.fneg(value), value) : value, 'float', 'float', bitSize);
}

function fromFloat(b: Builder, source: Value, signed: boolean): Pair {
  const x = source.bitSize === 16 ? b.f2f32(source) : source;
  const magnitude = signed ? b.fabs(x) : x;
  const words = exactly(b, (): Pair => {
    const high = b.ftrunc(b.fmul(magnitude, b.float(2 ** -32, x.bitSize)));
    return [b.f2u32(b.ffma(high, b.float(-(2 ** 32), x.bitSize), magnitude)), b.f2u32(high)];
  });
  return signed ? pairs.applySign(b, words, b.ineg(b.b2i32(b.flt(x, b.zero(1, x.bitSize))))) : words;
}

/** An expansion that works on pairs, and gives a pair or a narrow value. */
function onPairs(build: (b: Builder, ...operands: Pair[]) => Pair | Value): Expansion {
  return (b, ...sources) => {
    const result = build(b, ...sources.map((source) => split(b, source)));
    return 'kind' in result ? result : join(b, result);
  };
}

const bitwise = (op: AluOp) => onPairs((b, x, y) => [b.alu(op, x[0], y[0]), b.alu(op, x[1], y[1])]);
const asInteger = (b: Builder, condition: Value): Pair => [b.b2i32(condition), b.int(0)];

// prettier-ignore
const expansions = byAluOp<Expansion>({
  iadd: onPairs(pairs.add),
  isub: onPairs(pairs.subtract),
  ineg: onPairs((b, x) => pairs.subtract(b, [b.int(0), b.int(0)], x)),
  iabs: onPairs(pairs.absolute),
  isign: onPairs((b, [low, high]) => [b.ior(pairs.signOf(b, high), b.umin(b.ior(low, high), b.int(1))), pairs.signOf(b, high)]),
  imul: onPairs(pairs.multiply),
  imul_high: onPairs((b, x, y) => pairs.multiplyHigh(b, x, y, true)),
  umul_high: onPairs((b, x, y) => pairs.multiplyHigh(b, x, y, false)),
  uadd_carry: onPairs((b, x, y) => asInteger(b, pairs.less(b, pairs.add(b, x, y), x, false))),
  usub_borrow: onPairs((b, x, y) => asInteger(b, pairs.less(b, x, y, false))),

  ieq: onPairs(pairs.equal),
  ine: onPairs((b, x, y) => b.ior(b.ine(x[0], y[0]), b.ine(x[1], y[1]))),
  ilt: onPairs((b, x, y) => pairs.less(b, x, y, true)),
  ult: onPairs((b, x, y) => pairs.less(b, x, y, false)),
  ige: onPairs((b, x, y) => b.inot(pairs.less(b, x, y, true))),
  uge: onPairs((b, x, y) => b.inot(pairs.less(b, x, y, false))),
  imin: onPairs((b, x, y) => pairs.select(b, pairs.less(b, x, y, true), x, y)),
  umin: onPairs((b, x, y) => pairs.select(b, pairs.less(b, x, y, false), x, y)),
  imax: onPairs((b, x, y) => pairs.select(b, pairs.less(b, x, y, true), y, x)),
  umax: onPairs((b, x, y) => pairs.select(b, pairs.less(b, x, y, false), y, x)),

  inot: onPairs((b, [low, high]) => [b.inot(low), b.inot(high)]),
  iand: bitwise(alu.iand),
  ior: bitwise(alu.ior),
  ixor: bitwise(alu.ixor),
  ishl: (b, x, count) => join(b, pairs.shiftLeft(b, split(b, x), count)),
  ishr: (b, x, count) => join(b, pairs.shiftRight(b, split(b, x), count, true)),
  ushr: (b, x, count) => join(b, pairs.shiftRight(b, split(b, x), count, false)),
  bit_count: onPairs((b, [low, high]) => b.iadd(b.bit_count(low), b.bit_count(high))),
  find_lsb: onPairs(pairs.lowestBit),
  ufind_msb: onPairs(pairs.highestBit),
  ifind_msb: onPairs((b, [low, high]) => pairs.highestBit(b, [b.ixor(low, pairs.signOf(b, high)), b.ixor(high, pairs.signOf(b, high))])),
});
