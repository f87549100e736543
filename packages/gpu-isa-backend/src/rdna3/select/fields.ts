/**
 * Bit fields of constant position. Masks, shifts and the extension of narrow values pile up on each other, as in
 * `float((word >> 8) & 255)`. So it is remembered which bits of which word a value is, and the next field is taken from
 * that word at once. What stood in between is then dead.
 */
import { alu, type AluInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import type { Block } from '../ssa/program.js';
import type { Builder } from './builder.js';
import type { Selection } from './selection.js';

/** Bits of a word, moved down to bit 0, with zeros above. */
export interface Field {
  readonly word: Operand;
  readonly low: number;
  readonly width: number;
}

export class Fields {
  private readonly known = new Map<Operand, Field>();
  /** By word, position and width. */
  private readonly made = new Map<number, { readonly value: Operand; readonly block: Block }>();

  constructor(private readonly b: Builder) {}

  /** What an operand is. Any is at least all of itself. */
  of(operand: Operand): Field {
    return this.known.get(operand) ?? { word: operand, low: 0, width: 32 };
  }

  /** Notes that only so many low bits of a value can be set. */
  noteWidth(value: Operand, width: number): Operand {
    if (width < 32) this.known.set(value, { word: value, low: 0, width });
    return value;
  }

  unsigned(operand: Operand, low: number, most: number): Operand {
    const outer = this.of(operand);
    const width = Math.min(most, outer.width - low);
    if (width <= 0) return this.b.zero;
    if (width === outer.width) return operand;
    const field = { word: outer.word, low: outer.low + low, width };
    if (this.b.bitsOf(field.word) !== undefined) return this.b.field(field.word, field.low, width);
    const key = (field.word * 32 + field.low) * 32 + width;
    const earlier = this.made.get(key);
    if (earlier?.block === this.b.block) return earlier.value;
    const value = this.extract(field);
    this.made.set(key, { value, block: this.b.block });
    this.known.set(value, field);
    return value;
  }

  signed(operand: Operand, low: number, width: number): Operand {
    const { b } = this;
    const outer = this.of(operand);
    if (low + width > outer.width) return this.unsigned(operand, low, width);
    if (width === 32) return operand;
    const start = outer.low + low;
    return start + width === 32
      ? b.either(op.s_ashr_i32, op.v_ashrrev_i32, outer.word, b.constant(start))
      : b.field(outer.word, start, width, true);
  }

  private extract({ word, low, width }: Field): Operand {
    const { b } = this;
    if (low === 0) return b.either(op.s_and_b32, op.v_and_b32, b.constant(2 ** width - 1), word);
    if (low + width < this.of(word).width) return b.field(word, low, width);
    return b.either(op.s_lshr_b32, op.v_lshrrev_b32, word, b.constant(low));
  }
}

/** Selects a mask or a right shift by a constant. */
export function selectField(s: Selection, instr: AluInstr): Operand | undefined {
  const { b, fields } = s;
  const { op: opcode, bitSize } = instr;
  if (opcode !== alu.iand && opcode !== alu.ushr && opcode !== alu.ishr) return undefined;
  const side = opcode === alu.iand && b.bitsOf(s.source(instr, 0)) !== undefined ? 0 : 1;
  const bits = b.bitsOf(s.source(instr, side));
  if (bits === undefined) return undefined;
  const operand = s.source(instr, 1 - side);
  if (opcode === alu.iand) {
    const width = 32 - Math.clz32(bits);
    if ((bits & (bits + 1)) === 0) return fields.unsigned(operand, 0, width);
    const outer = fields.of(operand);
    const word = outer.low === 0 && width <= outer.width ? outer.word : operand;
    return fields.noteWidth(b.either(op.s_and_b32, op.v_and_b32, b.constant(bits), word), width);
  }
  const count = bits & (bitSize - 1);
  if (opcode === alu.ushr) return fields.unsigned(operand, count, bitSize - count);
  // A shift up and then down is how a signed field is spelt.
  const inner = instr.src(0);
  const raised = inner.kind === 'alu' && inner.op === alu.ishl ? b.bitsOf(s.source(inner, 1)) : undefined;
  if (inner.kind !== 'alu' || raised === undefined || raised < 0 || raised > count)
    return fields.signed(operand, count, bitSize - count);
  return fields.signed(s.source(inner, 0), count - raised, bitSize - count);
}
