/** The scalar ALU. */
import {
  byOpcode,
  byOpcodes,
  countBits,
  EXEC,
  has,
  NULL,
  op,
  Property,
  Relation,
  SCC,
  type Instruction,
  type Opcode,
} from '../../isa/index.js';
import { stop } from '../error.js';
import type { Action, Wave } from '../wave.js';
import {
  bitMask,
  extractSigned,
  extractUnsigned,
  leadingSigns,
  leadingZeros,
  multiplyHigh,
  reverseBits,
  signExtend,
  trailingZeros,
  wholeQuads,
} from './bits.js';
import { Source } from './source.js';

/** Sources are signed words. The result may be out of range, so that `carry` and `overflow` can judge it. */
type Operation = (a: number, b: number, scc: number, old: number) => number;
type Condition = (result: number, a: number, b: number) => boolean;

const nonZero: Condition = (result) => (result | 0) !== 0;
const carry: Condition = (result) => result !== result >>> 0;
const overflow: Condition = (result) => result !== (result | 0);
const u = (value: number): number => value >>> 0;

const bothSizes = <Stem extends string>(...stems: Stem[]) =>
  stems.flatMap((stem) => [`${stem}_b32`, `${stem}_b64`] as const);

/** These work on each word alone. One that writes `exec` has that as its second source. */
const logic = byOpcodes<Operation>([
  [['s_and_b32', 's_and_b64', ...bothSizes('s_and_saveexec')], (a, b) => a & b],
  [['s_or_b32', 's_or_b64', ...bothSizes('s_or_saveexec')], (a, b) => a | b],
  [['s_xor_b32', 's_xor_b64', ...bothSizes('s_xor_saveexec')], (a, b) => a ^ b],
  [['s_nand_b32', 's_nand_b64', ...bothSizes('s_nand_saveexec')], (a, b) => ~(a & b)],
  [['s_nor_b32', 's_nor_b64', ...bothSizes('s_nor_saveexec')], (a, b) => ~(a | b)],
  [['s_xnor_b32', 's_xnor_b64', ...bothSizes('s_xnor_saveexec')], (a, b) => ~(a ^ b)],
  [bothSizes('s_and_not0_saveexec', 's_and_not0_wrexec'), (a, b) => ~a & b],
  [bothSizes('s_or_not0_saveexec'), (a, b) => ~a | b],
  [bothSizes('s_and_not1', 's_and_not1_saveexec', 's_and_not1_wrexec'), (a, b) => a & ~b],
  [bothSizes('s_or_not1', 's_or_not1_saveexec'), (a, b) => a | ~b],
  [bothSizes('s_wqm'), wholeQuads],
  [['s_mov_b32', 's_mov_b64'], (a) => a],
  [['s_not_b32', 's_not_b64'], (a) => ~a],
  [['s_cselect_b32', 's_cselect_b64'], (a, b, scc) => (scc ? a : b)],
]);

/** Each with what SCC becomes if the instruction writes it and that is not `nonZero`. */
const operations = byOpcode<readonly [Operation, Condition?]>({
  s_add_u32: [(a, b) => u(a) + u(b), carry],
  s_sub_u32: [(a, b) => u(a) - u(b), carry],
  s_addc_u32: [(a, b, scc) => u(a) + u(b) + scc, carry],
  s_subb_u32: [(a, b, scc) => u(a) - u(b) - scc, carry],
  s_add_i32: [(a, b) => a + b, overflow],
  s_sub_i32: [(a, b) => a - b, overflow],
  s_lshl1_add_u32: [(a, b) => u(a) * 2 + u(b), carry],
  s_lshl2_add_u32: [(a, b) => u(a) * 4 + u(b), carry],
  s_lshl3_add_u32: [(a, b) => u(a) * 8 + u(b), carry],
  s_lshl4_add_u32: [(a, b) => u(a) * 16 + u(b), carry],
  s_absdiff_i32: [(a, b) => Math.abs((a - b) | 0)],
  s_abs_i32: [Math.abs],
  s_min_i32: [(a, b) => Math.min(a, b), (_, a, b) => a < b],
  s_max_i32: [(a, b) => Math.max(a, b), (_, a, b) => a >= b],
  s_min_u32: [(a, b) => Math.min(u(a), u(b)), (_, a, b) => u(a) < u(b)],
  s_max_u32: [(a, b) => Math.max(u(a), u(b)), (_, a, b) => u(a) >= u(b)],
  s_mul_i32: [Math.imul],
  s_mul_hi_i32: [multiplyHigh],
  s_mul_hi_u32: [(a, b) => multiplyHigh(u(a), u(b))],
  s_lshl_b32: [(a, b) => a << b],
  s_lshr_b32: [(a, b) => a >>> b],
  s_ashr_i32: [(a, b) => a >> b],
  s_bfe_u32: [(a, b) => extractUnsigned(a, b, (b >> 16) & 127)],
  s_bfe_i32: [(a, b) => extractSigned(a, b, (b >> 16) & 127)],
  s_bfm_b32: [bitMask],
  s_pack_ll_b32_b16: [(a, b) => (a & 0xffff) | (b << 16)],
  s_pack_lh_b32_b16: [(a, b) => (a & 0xffff) | (b & ~0xffff)],
  s_pack_hl_b32_b16: [(a, b) => (a >>> 16) | (b << 16)],
  s_pack_hh_b32_b16: [(a, b) => (a >>> 16) | (b & ~0xffff)],
  s_brev_b32: [reverseBits],
  s_ctz_i32_b32: [trailingZeros],
  s_clz_i32_u32: [leadingZeros],
  s_cls_i32: [leadingSigns],
  s_sext_i32_i8: [(a) => signExtend(a, 8)],
  s_sext_i32_i16: [(a) => signExtend(a, 16)],
  s_bcnt0_i32_b32: [(a) => countBits(~a)],
  s_bcnt1_i32_b32: [countBits],
  s_quadmask_b32: [(a) => [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, n) => ((a >> (4 * n)) & 15 ? sum | (1 << n) : sum), 0)],
  s_cmov_b32: [(a, _, scc, old) => (scc ? a : old)],
  s_bitset0_b32: [(a, _b, _scc, old) => old & ~(1 << a)],
  s_bitset1_b32: [(a, _b, _scc, old) => old | (1 << a)],
  s_bitcmp0_b32: [(a, b) => ~(a >> b) & 1],
  s_bitcmp1_b32: [(a, b) => (a >> b) & 1],
  s_movk_i32: [(_, b) => b],
  s_cmovk_i32: [(_, b, scc, old) => (scc ? b : old)],
  s_addk_i32: [(_a, b, _scc, old) => old + b, overflow],
  s_mulk_i32: [(_a, b, _scc, old) => Math.imul(old, b)],
});

const signed = (value: bigint): bigint => BigInt.asIntN(64, value);
const binary = (value: bigint): string => value.toString(2).padStart(64, '0');
const fieldWidth = (control: bigint): number => Math.min(Number((control >> 16n) & 127n), 64);
const ones = (value: bigint): number => binary(value).replaceAll('0', '').length;

/** Sources are unsigned. */
const wideOperations = byOpcode<(a: bigint, b: bigint) => bigint | number | boolean>({
  s_lshl_b64: (a, b) => a << (b & 63n),
  s_lshr_b64: (a, b) => a >> (b & 63n),
  s_ashr_i64: (a, b) => signed(a) >> (b & 63n),
  s_bfe_u64: (a, b) => BigInt.asUintN(fieldWidth(b), a >> (b & 63n)),
  s_bfe_i64: (a, b) => BigInt.asIntN(fieldWidth(b), signed(a) >> (b & 63n)),
  s_bfm_b64: (a, b) => ((1n << (a & 63n)) - 1n) << (b & 63n),
  s_brev_b64: (a) => BigInt(`0b${Array.from(binary(a)).reverse().join('')}`),
  s_bitreplicate_b64_b32: (a) => BigInt(`0b${binary(a).replace(/./g, '$&$&')}`),
  s_ctz_i32_b64: (a) => (a === 0n ? -1 : 63 - binary(a).lastIndexOf('1')),
  s_clz_i32_u64: (a) => binary(a).indexOf('1'),
  s_cls_i32_i64: (a) => binary(a).indexOf(signed(a) < 0n ? '0' : '1'),
  s_bcnt0_i32_b64: (a) => 64 - ones(a),
  s_bcnt1_i32_b64: ones,
  s_bitcmp0_b64: (a, b) => ~(a >> (b & 63n)) & 1n,
  s_bitcmp1_b64: (a, b) => (a >> (b & 63n)) & 1n,
  s_cmp_eq_u64: (a, b) => a === b,
  s_cmp_lg_u64: (a, b) => a !== b,
});

function wordOperation(opcode: Opcode): readonly [Operation, Condition?] | undefined {
  if (opcode.relation !== 0) {
    const read = has(opcode, Property.signed) ? (value: number) => value : u;
    const relate = (a: number, b: number): number =>
      a < b ? Relation.less : a > b ? Relation.greater : Relation.equal;
    return [(a, b) => relate(read(a), read(b)) & opcode.relation];
  }
  const bitwise = logic.get(opcode);
  return bitwise ? [bitwise] : operations.get(opcode);
}

function finish(wave: Wave, { op: opcode, dst }: Instruction, low: number, high: number): void {
  if (opcode.dst && dst !== NULL) {
    wave.scalars[dst] = low;
    if (opcode.dst.bits === 64) wave.scalars[dst + 1] = high;
  }
  if (has(opcode, Property.writesScc)) wave.scalars[SCC] = (low | high) === 0 ? 0 : 1;
}

function wideAction(instruction: Instruction): Action {
  const [a, aHigh, b, bHigh] = [0, 1].flatMap((index) => [0, 1].map((word) => new Source(instruction, index, word)));
  const bitwise = logic.get(instruction.op);
  if (bitwise) {
    return (wave) => {
      const scc = wave.scalars[SCC];
      const low = bitwise(a.scalar(wave), b.scalar(wave), scc, 0);
      finish(wave, instruction, low, bitwise(aHigh.scalar(wave), bHigh.scalar(wave), scc, 0));
    };
  }
  const operation = wideOperations.get(instruction.op) ?? stop('the emulator does not model it');
  const join = (wave: Wave, low: Source, high: Source) =>
    (BigInt(u(high.scalar(wave))) << 32n) | BigInt(u(low.scalar(wave)));
  return (wave) => {
    const result = BigInt(operation(join(wave, a, aHigh), join(wave, b, bHigh)));
    finish(wave, instruction, Number(BigInt.asIntN(32, result)), Number(BigInt.asIntN(32, result >> 32n)));
  };
}

function execAction(instruction: Instruction): Action {
  const givesNewMask = bothSizes('s_and_not0_wrexec', 's_and_not1_wrexec').some((name) => op[name] === instruction.op);
  const operation = logic.get(instruction.op) ?? stop('the emulator does not model it');
  const [low, high] = [0, 1].map((word) => new Source(instruction, 0, word));
  const isWide = instruction.op.dst?.bits === 64;
  return (wave) => {
    const { scalars } = wave;
    const oldLow = scalars[EXEC];
    const oldHigh = scalars[EXEC + 1];
    const newLow = operation(low.scalar(wave), oldLow, 0, 0);
    const newHigh = isWide ? operation(high.scalar(wave), oldHigh, 0, 0) : 0;
    finish(wave, instruction, givesNewMask ? newLow : oldLow, givesNewMask ? newHigh : oldHigh);
    scalars[EXEC] = newLow;
    if (isWide) scalars[EXEC + 1] = newHigh;
    scalars[SCC] = (newLow | newHigh) === 0 ? 0 : 1;
  };
}

/** `nextOffset` is the byte offset of the following instruction. */
export function scalarAction(instruction: Instruction, nextOffset: number): Action {
  const { op: opcode, dst, imm } = instruction;
  if (opcode === op.s_getpc_b64) {
    return (wave) => {
      const address = wave.surroundings.codeAddress + nextOffset;
      finish(wave, instruction, address, Math.floor(address / 2 ** 32));
    };
  }
  if (has(opcode, Property.writesExec)) return execAction(instruction);
  if (opcode.dst?.bits === 64 || opcode.sources[0]?.bits === 64) return wideAction(instruction);

  const [operation, condition = nonZero] = wordOperation(opcode) ?? stop('the emulator does not model it');
  const [first, second] = [new Source(instruction, 0), new Source(instruction, 1)];
  const immediate = has(opcode, Property.signed) ? signExtend(imm, 16) : imm;
  const takesImmediate = opcode.format === 'SOPK';
  const writesScc = has(opcode, Property.writesScc);
  const target = opcode.dst ? dst : NULL;
  return (wave) => {
    const { scalars } = wave;
    const a = first.scalar(wave);
    const b = takesImmediate ? immediate : second.scalar(wave);
    const result = operation(a, b, scalars[SCC], scalars[target]);
    wave.setScalar(target, result);
    if (writesScc) scalars[SCC] = condition(result, a, b) ? 1 : 0;
  };
}
