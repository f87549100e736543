/** Range and known-bits analysis of integers, from a look at the few instructions before a value. */
import type { AluInstr, Value } from '../ir/instr.js';
import { chaseChannel } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { byAluOp } from '../ops/tables.js';

/** What is known of an integer of up to 32 bits, taken as unsigned. */
export interface IntegerRange {
  readonly max: number;
  /** The bits that may be set. */
  readonly bits: number;
}

const maxDepth = 5;
const allBits = 0xffffffff;
const maxSigned = 0x7fffffff;
const anyInteger: IntegerRange = { max: allBits, bits: allBits };

/** Tightens `max` by `bits`, and `bits` by `max`. A `max` past 32 bits, as an overflow gives, bounds nothing. */
function range(max: number, bits = allBits): IntegerRange {
  const most = Math.min(max, bits >>> 0);
  return { max: most, bits: most === 0 ? 0 : (bits & (allBits >>> Math.clz32(most))) >>> 0 };
}

const lowZeros = ({ bits }: IntegerRange): number => (bits === 0 ? 32 : 31 - Math.clz32(bits & -bits));
const bitsFrom = (position: number): number => (position < 32 ? -1 << position : 0);

type Source = (index: number) => IntegerRange;
type Rule = (source: Source, constant: (index: number) => number | undefined) => IntegerRange;

const binary =
  (combine: (a: IntegerRange, b: IntegerRange) => IntegerRange): Rule =>
  (source) =>
    combine(source(0), source(1));

const either = (a: IntegerRange, b: IntegerRange) => range(Math.max(a.max, b.max), a.bits | b.bits);
const lesser = (a: IntegerRange, b: IntegerRange) => range(Math.min(a.max, b.max), a.bits | b.bits);
const merged = binary((a, b) => range(a.max + b.max, a.bits | b.bits));
const shiftedRight = (a: IntegerRange, count: number | undefined) =>
  count === undefined ? range(a.max) : range(a.max >>> count, a.bits >>> count);

// prettier-ignore
const rules = byAluOp<Rule>({
  b2i32: () => range(1),
  bit_count: () => range(64),
  u2u32: (source) => source(0),
  bcsel: (source) => either(source(1), source(2)),

  iand: binary((a, b) => range(Math.min(a.max, b.max), a.bits & b.bits)),
  ior: merged,
  ixor: merged,
  umin: binary(lesser),
  umax: binary(either),
  imin: binary((a, b) => (Math.max(a.max, b.max) <= maxSigned ? lesser(a, b) : either(a, b))),
  imax: binary((a, b) => (Math.min(a.max, b.max) <= maxSigned ? range(Math.min(either(a, b).max, maxSigned)) : either(a, b))),

  iadd: binary((a, b) => range(a.max + b.max, bitsFrom(Math.min(lowZeros(a), lowZeros(b))))),
  imul: binary((a, b) => range(a.max * b.max, bitsFrom(lowZeros(a) + lowZeros(b)))),
  udiv: (source, constant) => range(Math.floor(source(0).max / Math.max(constant(1) ?? 1, 1))),
  umod: binary((a, b) => range(Math.min(a.max, Math.max(b.max - 1, 0)))),

  ishl(source, constant) {
    const [a, count] = [source(0), constant(1)];
    return count === undefined ? range(allBits, bitsFrom(lowZeros(a))) : range(a.max * 2 ** (count & 31), a.bits << count);
  },
  ushr: (source, constant) => shiftedRight(source(0), constant(1)),
  ishr(source, constant) {
    const a = source(0);
    return a.max <= maxSigned ? shiftedRight(a, constant(1)) : anyInteger;
  },
  ubitfield_extract: (_, constant) => range(2 ** (constant(2) ?? 32) - 1),
});

/** Bounds one component of a value of up to 32 bits. */
export function integerRange(value: Value, channel = 0): IntegerRange {
  return rangeAt(value, channel, 0);
}

function rangeAt(start: Value, startChannel: number, depth: number): IntegerRange {
  if (start.bitSize > 32) return anyInteger;
  const { value, channel } = chaseChannel(start, startChannel);
  if (value.kind === 'const') return range(Number(value.data[channel]), Number(value.data[channel]));
  if (value.bitSize < 32) return range(2 ** value.bitSize - 1);
  if (value.kind === 'intrinsic') return range(value.op.upperBound(value, channel));
  if (depth === maxDepth) return anyInteger;
  if (value.kind === 'phi' && value.srcCount === 2) {
    return either(rangeAt(value.src(0), channel, depth + 1), rangeAt(value.src(1), channel, depth + 1));
  }
  return value.kind === 'alu' ? rangeOfAlu(value, channel, depth) : anyInteger;
}

function rangeOfAlu(instr: AluInstr, channel: number, depth: number): IntegerRange {
  const rule = rules.get(instr.op);
  if (!rule) return anyInteger;
  const source: Source = (i) => rangeAt(instr.src(i), swizzleChannel(instr.swizzle(i), channel), depth + 1);
  return rule(source, (i) => (instr.src(i).kind === 'const' ? source(i).max : undefined));
}
