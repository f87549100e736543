import type { BitSize, NumberClass } from '@tepui/core';
import { alu, definePass, instrFeature, rewriteAlu, sought } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, Value } from '@tepui/nir';
import { conversionOp } from '@tepui/nir/unstable';
import { sourcesOf } from './expansion.js';
import { movesBits } from './features.js';

const narrowTypes = ['int8', 'int16', 'float16'] as const;
/** For `lowerBitSize`. */
export type BitSizeOptions = Record<'int8' | 'int16' | 'float16', boolean>;

function isNarrow(type: NumberClass, bitSize: BitSize, options: Partial<BitSizeOptions>): boolean {
  if (bitSize === 8) return options.int8 ?? false;
  return bitSize === 16 && ((type === 'float' ? options.float16 : options.int16) ?? false);
}

/** Whether it only widens to 32 bits, or narrows from them. Everything else is lowered to these, so they stay. */
function isResize(instr: AluInstr): boolean {
  const { converts, sources, result } = instr.op;
  return converts === true && sources[0].type === result.type && (instr.bitSize === 32 || instr.src(0).bitSize === 32);
}

function needsWidening(instr: AluInstr, options: Partial<BitSizeOptions>): boolean {
  const { op } = instr;
  const narrow =
    isNarrow(op.result.type, instr.bitSize, options) ||
    op.sources.some(({ type }, i) => isNarrow(type, instr.src(i).bitSize, options));
  return narrow && !movesBits(op) && !isResize(instr);
}

const narrowArithmetic = (type: keyof BitSizeOptions) =>
  instrFeature(`${type}-alu`, (instr) => instr.kind === 'alu' && needsWidening(instr, { [type]: true }));

const defaults: BitSizeOptions = { int8: true, int16: true, float16: false };

export const narrowArithmeticFeatures = narrowTypes.map(narrowArithmetic);

/**
 * Does 8- and 16-bit arithmetic in 32 bits, for hardware that has no narrow units. Values keep their size: each
 * operation extends its sources and truncates its result.
 */
export const lowerBitSize = definePass({
  name: 'lower-bit-size',
  summary: 'Does 8- and 16-bit arithmetic in 32 bits.',
  defaults,
  looksFor: [sought.bitSize(8), sought.bitSize(16)],
  removes: (options) => narrowTypes.filter((type) => options[type]).map(narrowArithmetic),
  run: (shader, options) =>
    rewriteAlu(shader, (b, instr) => (needsWidening(instr, options) ? widen(b, instr, options) : undefined)),
});

type Widened = (b: Builder, bitSize: number, x: Value, y: Value) => Value;

const shift =
  (op: AluOp): Widened =>
  (b, bitSize, x, count) =>
    b.alu(op, x, b.iand(count, b.int(bitSize - 1)));
const above =
  (op: AluOp): Widened =>
  (b, bitSize, x, y) =>
    b.ushr(b.alu(op, x, y), b.int(bitSize));

/** The opcodes whose meaning depends on the size. */
const sizeDependent = new Map<AluOp, Widened>([
  [alu.ishl, shift(alu.ishl)],
  [alu.ishr, shift(alu.ishr)],
  [alu.ushr, shift(alu.ushr)],
  [alu.imul_high, above(alu.imul)],
  [alu.umul_high, above(alu.imul)],
  [alu.uadd_carry, above(alu.iadd)],
]);

function widen(b: Builder, instr: AluInstr, options: BitSizeOptions): Value {
  const { op, bitSize } = instr;
  const [x, y, z, w] = sourcesOf(b, instr).map((source, i) => {
    const { type } = op.sources[i];
    return isNarrow(type, source.bitSize, options) ? b.convert(source, type, type, 32) : source;
  });
  if (!isNarrow(op.result.type, bitSize, options)) return b.alu(op, x, y, z, w);
  const wideOp = (op.converts && conversionOp(op.sources[0].type, op.result.type, 32)) || op;
  const result = sizeDependent.get(op)?.(b, bitSize, x, y) ?? b.alu(wideOp, x, y, z, w);
  return op === alu.f2f16_rtz ? b.alu(op, result) : b.convert(result, op.result.type, op.result.type, bitSize);
}
