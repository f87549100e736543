/** Selects scalar arithmetic. An integer operation runs on the scalar unit if its sources are there. */
import { alu, FloatControls, integerRange, swizzleChannel, useCounts, type AluInstr } from '@tepui/nir';
import { ownBitSize } from '@tepui/nir/unstable';
import { ABSENT, type Operand } from '../../machine/index.js';
import { op as isa } from '../isa/index.js';
import { Tag } from '../ssa/program.js';
import { booleanOpcodes, floatOpcodes, integerOpcodes } from './alu-table.js';
import type { Operands, VectorOpcode } from './builder.js';
import { selectConversion } from './conversions.js';
import { selectField } from './fields.js';
import { flushedIfAsked, withDenormalsScaled } from './float-mode.js';
import { floatSequences } from './float-sequences.js';
import { selectFunnelShift } from './funnel-shifts.js';
import { extended, integerSequences } from './integer-sequences.js';
import { selectPacked } from './packed.js';
import type { Selection } from './selection.js';
import { Role, selectFused } from './stable-fusion.js';

export function selectAlu(s: Selection, instr: AluInstr): Operands | undefined {
  const { op } = instr;
  if (op.moves) return selectMove(s, instr);
  const role = s.roles === undefined ? Role.free : s.roles[instr.id];
  if (role === Role.absorbed) return undefined;
  const { program } = s.b;
  const firstValue = program.valueCount;
  const result =
    role >= Role.fusesFirst
      ? selectFused(s, instr, role - Role.fusesFirst)
      : (selectFloat(s, instr) ?? select(s, instr));
  if (result === undefined) {
    throw s.unsupported(`the operation '${op.name}' at ${ownBitSize(instr)} bits`, instr, 'a pass must lower it first');
  }
  if (role !== Role.free || instr.controls & FloatControls.exact)
    for (let v = firstValue; v < program.valueCount; v++) program.tags[v] |= Tag.exact;
  return s.mindsDenormals ? flushedIfAsked(s, instr, result) : result;
}

/** It takes no instruction. */
function selectMove(s: Selection, instr: AluInstr): Operand[] {
  const words: Operand[] = [];
  for (let i = 0; i < instr.components; i++) {
    const index = instr.op === alu.mov ? 0 : i;
    if (instr.bitSize === 64) words.push(...s.sourceWords(instr, index, i - index));
    else words.push(s.source(instr, index, i - index));
  }
  return words;
}

/** For a float operation that is one instruction, as most of a shader is. */
function selectFloat(s: Selection, instr: AluInstr): Operands | undefined {
  const { bitSize } = instr.src(0);
  const opcode = floatOpcodes[instr.op.id]?.[bitSize >> 5];
  if (opcode === undefined) return undefined;
  if (bitSize === 64) return selectDouble(s, instr, opcode);
  const scaled = s.mindsDenormals ? withDenormalsScaled(s, instr, opcode) : undefined;
  if (scaled !== undefined) return scaled;
  const first = s.source(instr, 0);
  const second = instr.srcCount > 1 ? s.source(instr, 1) : ABSENT;
  const third = instr.srcCount > 2 ? s.source(instr, 2) : ABSENT;
  return s.b.alu(opcode, first, second, third);
}

function selectDouble(s: Selection, instr: AluInstr, opcode: VectorOpcode): Operands {
  return s.b.wide(opcode, ...instr.sources().map((_, i) => s.sourceWords(instr, i)));
}

/** The low bits of a product depend only on those of its factors, so a narrow one always fits. */
const fits24Bits = (instr: AluInstr, index: number): boolean =>
  integerRange(instr.src(index), swizzleChannel(instr.swizzle(index), 0)).max < 2 ** 24;

function select(s: Selection, instr: AluInstr): Operands | undefined {
  const { b, booleans } = s;
  const { op } = instr;
  const { bitSize } = instr.src(0);

  if (op === alu.bcsel) {
    const condition = s.source(instr, 0);
    if (instr.bitSize === 1) return booleans.selectBoolean(condition, s.source(instr, 1), s.source(instr, 2));
    const ifFalse = s.sourceWords(instr, 2);
    return s.sourceWords(instr, 1).map((word, i) => booleans.select(condition, word, ifFalse[i]));
  }
  const logic = bitSize === 1 && booleanOpcodes.get(op);
  if (logic) return selectChain(s, instr) ?? booleans.logic(b.masks[logic], s.source(instr, 0), s.source(instr, 1));
  if (bitSize === 1 && op === alu.inot) return booleans.not(s.source(instr, 0));

  const integer = integerOpcodes.get(op);
  if (integer && bitSize > 1 && bitSize < 64) {
    const special =
      instr.bitSize === 1 ? selectBitTest(s, instr) : (selectField(s, instr) ?? selectFunnelShift(s, instr));
    if (special !== undefined) return special;
    const [scalar, vector, extension] = integer;
    const operand = (i: number): Operand =>
      extension ? extended(s, instr, i, extension === 'signed') : s.source(instr, i);
    const x = operand(0);
    const isNarrowShift = bitSize < instr.src(1).bitSize;
    const y = isNarrowShift ? b.field(s.source(instr, 1), 0, Math.log2(bitSize)) : operand(1);
    if (instr.bitSize === 1 && b.isScalar(x) && b.isScalar(y)) return booleans.fromTest(scalar, x, y);
    // The full multiplication runs at a quarter of the rate.
    const isShort =
      op === alu.imul && !(b.isScalar(x) && b.isScalar(y)) && fits24Bits(instr, 0) && fits24Bits(instr, 1);
    return b.either(scalar, isShort ? isa.v_mul_u32_u24 : vector, x, y);
  }
  return (floatSequences.get(op) ?? integerSequences.get(op) ?? (op.converts ? selectConversion : selectPacked))(
    s,
    instr,
  );
}

/** An `&&` or `||` of a scalar comparison that nothing else needs. */
function selectChain(s: Selection, instr: AluInstr): Operand | undefined {
  if (instr.op !== alu.iand && instr.op !== alu.ior) return undefined;
  const [x, y] = [s.source(instr, 0), s.source(instr, 1)];
  const isFree = (operand: Operand, index: number): boolean =>
    s.booleans.isTest(operand) && useCounts(s.shader.entry)[instr.src(index).id] === 1;
  const [isFirstFree, isSecondFree] = [isFree(x, 0), isFree(y, 1)];
  const needsBoth = instr.op === alu.iand;
  const joined = isFirstFree && isSecondFree ? s.booleans.joinTests(needsBoth, x, y) : undefined;
  if (joined !== undefined || !(isFirstFree || isSecondFree)) return joined;
  return isSecondFree ? s.booleans.withTest(needsBoth, x, y) : s.booleans.withTest(needsBoth, y, x);
}

/** `(x & bit) == 0`, or its opposite, on the scalar unit. */
function selectBitTest(s: Selection, instr: AluInstr): Operand | undefined {
  const { b } = s;
  const masked = instr.src(0);
  const isEquality = instr.op === alu.ieq || instr.op === alu.ine;
  if (!isEquality || masked.kind !== 'alu' || masked.op !== alu.iand || s.source(instr, 1) !== b.zero) return undefined;
  const [word, bit] = [s.source(masked, 0), b.bitsOf(s.source(masked, 1))];
  if (!bit || bit & (bit - 1) || !b.isScalar(word)) return undefined;
  const test = instr.op === alu.ieq ? isa.s_bitcmp0_b32 : isa.s_bitcmp1_b32;
  return s.booleans.fromTest(test, word, b.constant(31 - Math.clz32(bit)));
}
