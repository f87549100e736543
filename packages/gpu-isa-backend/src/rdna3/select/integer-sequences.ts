/** The integer operations that take more than a table row. */
import type { AluInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { modifiers } from '../ssa/instr.js';
import { byOpcode } from './alu-table.js';
import type { Builder, ScalarOpcode, VectorOpcode } from './builder.js';
import type { Selection } from './selection.js';

/** Returns undefined for a size that it does not handle. */
export type Sequence = (s: Selection, instr: AluInstr) => Operand | readonly Operand[] | undefined;

/** A source of up to 32 bits, extended to 32. */
export function extended(s: Selection, instr: AluInstr, index: number, signed: boolean): Operand {
  const { bitSize } = instr.src(index);
  const word = s.source(instr, index);
  if (bitSize === 32) return word;
  return signed ? s.fields.signed(word, 0, bitSize) : s.fields.unsigned(word, 0, bitSize);
}

/** A sequence on words. */
const onWords =
  (signed: boolean, build: (s: Selection, words: Operand[], bitSize: number) => Operand): Sequence =>
  (s, instr) => {
    const { bitSize } = instr.src(0);
    if (bitSize === 64) return undefined;
    return build(
      s,
      instr.sources().map((_, i) => extended(s, instr, i, signed)),
      bitSize,
    );
  };

const unary = (b: Builder, scalar: ScalarOpcode, vector: VectorOpcode, x: Operand): Operand =>
  b.alu(b.isScalar(x) ? scalar : vector, x);
const subtract = (b: Builder, x: Operand, y: Operand): Operand => b.either(op.s_sub_u32, op.v_sub_nc_u32, x, y);

function below({ b, booleans }: Selection, x: Operand, y: Operand): Operand {
  return b.isScalar(x) && b.isScalar(y) ? booleans.fromTest(op.s_cmp_lt_u32, x, y) : b.alu(op.v_cmp_lt_u32, x, y);
}

const asInteger = (s: Selection, condition: Operand): Operand =>
  s.booleans.select(condition, s.b.constant(1), s.b.zero);

const multiplyHigh = (signed: boolean): Sequence =>
  onWords(signed, ({ b }, [x, y], bitSize) => {
    if (bitSize < 32) return b.field(b.either(op.s_mul_i32, op.v_mul_lo_u32, x, y), bitSize, bitSize);
    return signed ? b.either(op.s_mul_hi_i32, op.v_mul_hi_i32, x, y) : b.either(op.s_mul_hi_u32, op.v_mul_hi_u32, x, y);
  });

/** The hardware counts from the top, and gives -1 if it finds nothing. */
const highestBit = (signed: boolean): Sequence =>
  onWords(signed, (s, [x]) => {
    const { b } = s;
    const leading = signed ? unary(b, op.s_cls_i32, op.v_cls_i32, x) : unary(b, op.s_clz_i32_u32, op.v_clz_i32_u32, x);
    return b.either(
      op.s_max_i32,
      op.v_max_i32,
      b.constant(-1),
      b.either(op.s_xor_b32, op.v_xor_b32, b.constant(31), leading),
    );
  });

/** The hardware takes a count modulo 32, where NIR's may be 32. */
function unlessWhole(s: Selection, count: Operand, whole: Operand, part: () => Operand): Operand {
  const bits = s.b.bitsOf(count);
  if (bits !== undefined) return bits < 32 ? part() : whole;
  return s.booleans.select(below(s, count, s.b.constant(32)), part(), whole);
}

const extractField = (signed: boolean): Sequence =>
  onWords(signed, (s, [x, offset, count]) =>
    unlessWhole(s, count, x, () => {
      const [low, width] = [s.b.bitsOf(offset), s.b.bitsOf(count)];
      if (low !== undefined && low >= 0 && width && width > 0 && low + width <= 32)
        return signed ? s.fields.signed(x, low, width) : s.fields.unsigned(x, low, width);
      return s.b.alu(signed ? op.v_bfe_i32 : op.v_bfe_u32, x, offset, count);
    }),
  );

/** `signs` has a bit for each factor whose bytes are signed. `combine` may later put an addend in place of the zero. */
const dotOfBytes = (signs: number): Sequence =>
  onWords(false, ({ b }, [x, y]) => {
    const sum = b.alu(signs === 0 ? op.v_dot4_u32_u8 : op.v_dot4_i32_iu8, x, y, b.zero);
    b.last.data = modifiers(signs, 0);
    return sum;
  });

export const integerSequences = byOpcode<Sequence>({
  udot_4x8: dotOfBytes(0),
  sudot_4x8: dotOfBytes(1),
  sdot_4x8: dotOfBytes(3),
  inot: onWords(false, ({ b }, [x]) => unary(b, op.s_not_b32, op.v_not_b32, x)),
  ineg: onWords(true, ({ b }, [x]) => subtract(b, b.zero, x)),
  iabs: onWords(true, ({ b }, [x]) =>
    b.isScalar(x) ? b.alu(op.s_abs_i32, x) : b.alu(op.v_max_i32, x, subtract(b, b.zero, x)),
  ),
  isign: onWords(true, ({ b }, [x]) =>
    b.either(op.s_min_i32, op.v_min_i32, b.constant(1), b.either(op.s_max_i32, op.v_max_i32, b.constant(-1), x)),
  ),
  imul_high: multiplyHigh(true),
  umul_high: multiplyHigh(false),
  uadd_carry: onWords(false, (s, [x, y], bitSize) => {
    const sum = s.b.either(op.s_add_u32, op.v_add_nc_u32, x, y);
    return bitSize < 32 ? s.b.field(sum, bitSize, 1) : asInteger(s, below(s, sum, x));
  }),
  usub_borrow: onWords(false, (s, [x, y]) => asInteger(s, below(s, x, y))),
  bit_count: onWords(false, ({ b }, [x]) =>
    b.isScalar(x) ? b.alu(op.s_bcnt1_i32_b32, x) : b.alu(op.v_bcnt_u32_b32, x, b.zero),
  ),
  find_lsb: onWords(false, ({ b }, [x]) => unary(b, op.s_ctz_i32_b32, op.v_ctz_i32_b32, x)),
  ufind_msb: highestBit(false),
  ifind_msb: highestBit(true),
  bitfield_reverse: onWords(false, ({ b }, [x]) => unary(b, op.s_brev_b32, op.v_bfrev_b32, x)),
  ubitfield_extract: extractField(false),
  ibitfield_extract: extractField(true),
  bitfield_insert: onWords(false, (s, [base, insert, offset, count]) =>
    unlessWhole(s, count, insert, () => {
      const { b } = s;
      const mask = b.either(op.s_bfm_b32, op.v_bfm_b32, count, offset);
      return b.alu(op.v_bfi_b32, mask, b.either(op.s_lshl_b32, op.v_lshlrev_b32, insert, offset), base);
    }),
  ),

  pack_64_2x32_split: (s, instr) => [s.source(instr, 0), s.source(instr, 1)],
  unpack_64_2x32_split_x: (s, instr) => s.sourceWords(instr, 0)[0],
  unpack_64_2x32_split_y: (s, instr) => s.sourceWords(instr, 0)[1],
  pack_32_2x16_split: (s, instr) => packHalves(s, s.source(instr, 0), s.source(instr, 1)),
  unpack_32_2x16_split_x: (s, instr) => s.source(instr, 0),
  unpack_32_2x16_split_y: (s, instr) => s.fields.unsigned(s.source(instr, 0), 16, 16),
});

export function packHalves({ b, fields }: Selection, low: Operand, high: Operand): Operand {
  if (b.isScalar(low) && b.isScalar(high)) return b.alu(op.s_pack_ll_b32_b16, low, high);
  const [x, y] = [low, high].map((half) => {
    const { word, low: position, width } = fields.of(half);
    return position === 16 && width === 16 ? { word, bytes: 0x0302 } : { word: half, bytes: 0x0100 };
  });
  return b.alu(op.v_perm_b32, y.word, x.word, b.constant(x.bytes | ((y.bytes + 0x0404) << 16)));
}
