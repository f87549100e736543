import type { BitSize } from '@tepui/core';
import { constantBits, decodeFloat, decodeInt, swizzleChannel } from '@tepui/nir';
import type { AluInstr, AluOp, Builder, ConstInstr, Swizzle, Value } from '@tepui/nir';
import { identitySwizzle, ownBitSize, trimSwizzle } from '@tepui/nir/unstable';
import { mergeControls } from '../../shared/equivalence.js';
import { needsStableRounding } from '../../shared/stable-rounding.js';
import type { Condition, Rule, Term } from './rule.js';

/** Matches rules against instructions, and builds the replacement for the last match. */
export class Matcher {
  private readonly values: Value[] = [];
  private readonly swizzles: Swizzle[] = [];
  /** A bit for each variable that is bound. */
  private bound = 0;
  private order = 0;
  private channels = 1;
  private controls = 0;
  private mayRound = false;

  constructor(private readonly isUsedOnce: (value: Value) => boolean) {}

  matches({ pattern, conditions, orders, forbiddenBy, mayRound }: Rule, instr: AluInstr): boolean {
    if (!hasShape(pattern, instr)) return false;
    this.channels = instr.components;
    this.mayRound = mayRound;
    for (this.order = 0; this.order < orders; this.order++) {
      this.bound = 0;
      this.controls = instr.controls;
      const fits = this.match(pattern, instr, identitySwizzle) && (this.controls & forbiddenBy) === 0;
      if (fits && this.satisfies(conditions)) return true;
    }
    return false;
  }

  /** Whether each instruction that `term` would make, at a result size of `bitSize`, passes `test`. */
  makesOnly(term: Term, bitSize: BitSize, test: (op: AluOp, bitSize: BitSize) => boolean): boolean {
    const { op } = term;
    if (!op || term.isConstant) return true;
    const own = this.ownSize(term, op, bitSize);
    if (!test(op, own)) return false;
    for (let i = 0; i < term.operands.length; i++) {
      if (!this.makesOnly(term.operands[i], op.sources[i].bitSize || own, test)) return false;
    }
    return true;
  }

  build(b: Builder, term: Term, bitSize: BitSize): Value {
    b.controls = this.controls;
    if (term.kind === 'variable') return b.select(this.values[term.value], this.swizzles[term.value], this.channels);
    const { op } = term;
    if (!op) return b.splat(this.literal(b, term, bitSize), this.channels);
    const own = this.ownSize(term, op, bitSize);
    const instr = b.startAlu(op, this.channels);
    for (let i = 0; i < term.operands.length; i++) {
      const operand = term.operands[i];
      const size = op.sources[i].bitSize || own;
      if (operand.kind === 'variable') instr.setSrc(i, this.values[operand.value], this.swizzles[operand.value]);
      else if (operand.op) instr.setSrc(i, this.build(b, operand, size));
      else instr.setSrc(i, this.literal(b, operand, size), 0);
    }
    return b.finishAlu(instr);
  }

  private literal(b: Builder, { kind, value }: Term, bitSize: BitSize): Value {
    return kind === 'float' ? b.float(value, bitSize) : b.int(value, bitSize);
  }

  private ownSize(term: Term, op: AluOp, resultSize: BitSize): BitSize {
    return op.result.bitSize === 0 || op.sizingSource < 0 ? resultSize : this.operandSize(term, op) || 32;
  }

  /** The size that the open operands of an operation have, or 0 if they are all literals. */
  private operandSize(term: Term, op: AluOp): BitSize | 0 {
    for (const [i, operand] of term.operands.entries()) {
      if (op.sources[i].bitSize !== 0) continue;
      if (operand.kind === 'variable') return this.values[operand.value].bitSize;
      const size = operand.op && (operand.op.result.bitSize || this.operandSize(operand, operand.op));
      if (size) return size;
    }
    return 0;
  }

  private match(term: Term, value: Value, swizzle: Swizzle): boolean {
    if (term.kind === 'variable') return this.bind(term, value, trimSwizzle(swizzle, this.channels));
    if (term.kind !== 'op') return this.isLiteral(term, value, swizzle);
    if (value.kind !== 'alu' || value.op !== term.op) return false;
    if (term.bitSize !== 0 && ownBitSize(value) !== term.bitSize) return false;
    const isSwapped = (this.order & term.value) !== 0;
    for (let i = 0; i < term.operands.length; i++) {
      const source = isSwapped && i < 2 ? 1 - i : i;
      if (!this.match(term.operands[i], value.src(source), this.through(value.swizzle(source), swizzle))) return false;
    }
    this.controls = mergeControls(this.controls, value.controls);
    return !term.usedOnce || (this.mayRound && needsStableRounding(value.block.fn.shader)) || this.isUsedOnce(value);
  }

  private through(inner: Swizzle, outer: Swizzle): Swizzle {
    let swizzle = 0;
    for (let i = 0; i < this.channels; i++) swizzle |= swizzleChannel(inner, swizzleChannel(outer, i)) << (i * 4);
    return swizzle;
  }

  private bind({ value: slot, isConstant, bitSize }: Term, value: Value, swizzle: Swizzle): boolean {
    if (this.bound & (1 << slot)) return this.values[slot] === value && this.swizzles[slot] === swizzle;
    if ((isConstant && value.kind !== 'const') || (bitSize !== 0 && value.bitSize !== bitSize)) return false;
    this.bound |= 1 << slot;
    this.values[slot] = value;
    this.swizzles[slot] = swizzle;
    return true;
  }

  private satisfies(conditions: readonly Condition[]): boolean {
    const { values, swizzles } = this;
    for (const { predicate, variable, other } of conditions) {
      for (let i = 0; i < this.channels; i++) {
        const constant = other < 0 ? 0 : constantBits(values[other], swizzleChannel(swizzles[other], i));
        if (!predicate(values[variable], swizzleChannel(swizzles[variable], i), constant ?? 0)) return false;
      }
    }
    return true;
  }

  private isLiteral(term: Term, value: Value, swizzle: Swizzle): boolean {
    if (value.kind !== 'const' || (term.bitSize !== 0 && value.bitSize !== term.bitSize)) return false;
    for (let i = 0; i < this.channels; i++) if (!spells(term, value, swizzleChannel(swizzle, i))) return false;
    return true;
  }
}

/** Whether a channel of a constant is the literal. */
function spells({ kind, value }: Term, { data, bitSize }: ConstInstr, channel: number): boolean {
  const bits = data[channel];
  if (kind === 'float') return bitSize >= 16 && Object.is(decodeFloat(bits, bitSize), value);
  return Object.is(Number(value < 0 ? decodeInt(bits, bitSize) : bits), value);
}

/** For a vector that depends on the swizzles, so it is left to the full match. */
const mayStandFor = (term: Term, constant: ConstInstr): boolean =>
  term.kind === 'variable' || constant.components > 1 || spells(term, constant, 0);

/** A first look, at opcodes and constants alone. It turns most rules away without trying each order. */
function hasShape(term: Term, value: Value): boolean {
  const { op, operands, value: commutes } = term;
  if (op === null) return !term.isConstant || (value.kind === 'const' && mayStandFor(term, value));
  if (value.kind !== 'alu' || value.op !== op) return false;
  for (let i = 2; i < operands.length; i++) if (!hasShape(operands[i], value.src(i))) return false;
  const first = value.src(0);
  if (operands.length === 1) return hasShape(operands[0], first);
  const second = value.src(1);
  if (hasShape(operands[0], first) && hasShape(operands[1], second)) return true;
  return commutes !== 0 && hasShape(operands[0], second) && hasShape(operands[1], first);
}
