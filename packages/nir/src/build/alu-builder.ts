import type { BitSize, NumberClass } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import type { NirFunction } from '../ir/control-flow.js';
import { createInstr, type AluInstr, type Value } from '../ir/instr.js';
import { chaseChannel } from '../ir/query.js';
import { identitySwizzle, swizzleChannel, swizzleOf, trimSwizzle, type Swizzle } from '../ir/swizzle.js';
import type { AluOp } from '../ops/alu-op.js';
import { alu, conversionOp, type AluName } from '../ops/alu.js';
import { encodeFloat, encodeInt } from '../ops/scalars.js';
import { Emitter } from './emitter.js';
import { bypassCopies, foldAlu } from './fold.js';

const vecOps = [alu.mov, alu.mov, alu.vec2, alu.vec3, alu.vec4];

/** The sources of an opcode with this arity. */
export type Operands<Arity extends number> = number extends Arity
  ? [a: Value, b?: Value, c?: Value, d?: Value]
  : [
      never,
      [a: Value],
      [a: Value, b: Value],
      [a: Value, b: Value, c: Value],
      [a: Value, b: Value, c: Value, d: Value],
    ][Arity];

/** Arithmetic. Constants are folded and copies bypassed as instructions are built. */
class Arithmetic extends Emitter {
  /** A scalar source of a per-channel operand serves every channel. */
  alu<Arity extends number>(op: AluOp<Arity>, ...sources: Operands<NoInfer<Arity>>): Value;
  alu(op: AluOp, a: Value, b?: Value, c?: Value, d?: Value): Value {
    const instr = createInstr('alu', op, null, op.result.components || 1, 32);
    addSource(instr, a);
    if (b) addSource(instr, b);
    if (c) addSource(instr, c);
    if (d) addSource(instr, d);
    return this.finishAlu(instr);
  }

  /** An instruction with explicit swizzles: give it each source with `setSrc`, then pass it to `finishAlu`. */
  startAlu(op: AluOp, components: number): AluInstr {
    return createInstr('alu', op, null, components, 32);
  }

  /** Inserts `instr`, unless a constant or an existing value does as well. */
  finishAlu(instr: AluInstr): Value {
    const { op } = instr;
    if (instr.srcCount !== op.arity) throw wrongArity(op);
    instr.bitSize = op.result.bitSize || instr.src(op.sizingSource).bitSize;
    bypassCopies(instr);
    const copied = op.moves ? copiedValue(instr) : undefined;
    if (copied !== undefined) return copied;
    const folded = foldAlu(instr, this.fn.shader.info);
    if (folded !== undefined) return this.constant(folded, instr.bitSize);
    instr.controls = this.controls;
    return this.insert(instr);
  }

  float(value: number, bitSize: BitSize = 32): Value {
    return this.constant([encodeFloat(value, bitSize)], bitSize);
  }

  /** Signed or unsigned: a value has no type. */
  int(value: number | bigint, bitSize: BitSize = 32): Value {
    return this.constant([encodeInt(value, bitSize)], bitSize);
  }

  bool(value: boolean): Value {
    return this.constant([value ? 1 : 0], 1);
  }

  zero(components: number, bitSize: BitSize): Value {
    if (components === 1) return this.int(0, bitSize);
    return this.constant(Array(components).fill(encodeInt(0, bitSize)), bitSize);
  }

  /** `count` channels of `value`, chosen by a packed swizzle. */
  select(value: Value, swizzle: Swizzle, count: number): Value {
    const instr = this.startAlu(alu.mov, count);
    instr.setSrc(0, value, swizzle);
    return this.finishAlu(instr);
  }

  /** The listed channels of `value`, in that order. */
  swizzle(value: Value, channels: readonly number[]): Value {
    return this.select(value, swizzleOf(channels), channels.length);
  }

  channel(value: Value, channel: number): Value {
    if (value.components === 1) return value;
    const origin = chaseChannel(value, channel);
    return origin.value.components === 1 ? origin.value : this.select(origin.value, origin.channel, 1);
  }

  channels(value: Value): Value[] {
    const channels: Value[] = [];
    for (let i = 0; i < value.components; i++) channels.push(this.channel(value, i));
    return channels;
  }

  /** `count` channels from `first` on. */
  slice(value: Value, first: number, count: number): Value {
    return this.select(value, trimSwizzle(identitySwizzle + first * 0x1111, count), count);
  }

  /** A vector with `scalar` in each of `count` channels. */
  splat(scalar: Value, count: number): Value {
    return this.select(scalar, 0, count);
  }

  /** The components of `parts`, in order, as one value. */
  vec(parts: readonly Value[]): Value {
    if (parts.length === 1) return parts[0];
    let count = 0;
    for (const part of parts) count += part.components;
    const instr = this.startAlu(vecOps[count], count);
    for (const part of parts) for (let i = 0; i < part.components; i++) instr.setSrc(instr.srcCount, part, i);
    return this.finishAlu(instr);
  }

  /** Source `index` of an ALU instruction with its swizzle applied. */
  aluSource(instr: AluInstr, index: number): Value {
    return this.select(instr.src(index), instr.swizzle(index), instr.op.sources[index].components || instr.components);
  }

  /** The component at an index that need not be constant. */
  extract(vector: Value, index: Value): Value {
    return this.channels(vector).reduce((chosen, channel, i) =>
      this.choose(this.alu(alu.ieq, index, this.int(i, index.bitSize)), channel, chosen),
    );
  }

  /** `vector` with `scalar` at an index that need not be constant. */
  insertAt(vector: Value, index: Value, scalar: Value): Value {
    const isAt = (i: number) => this.alu(alu.ieq, index, this.int(i, index.bitSize));
    return this.vec(this.channels(vector).map((channel, i) => this.choose(isAt(i), scalar, channel)));
  }

  /** The dot product, at any number of components. */
  fdot(a: Value, b: Value): Value {
    return this.alu([alu.fmul, alu.fdot2, alu.fdot3, alu.fdot4][a.components - 1], a, b);
  }

  /** Whether all components are equal; `anyUnequal` is its opposite. */
  allEqual(a: Value, b: Value, type: NumberClass): Value {
    const floats = [alu.feq, alu.ball_fequal2, alu.ball_fequal3, alu.ball_fequal4];
    const integers = [alu.ieq, alu.ball_iequal2, alu.ball_iequal3, alu.ball_iequal4];
    return this.alu((type === 'float' ? floats : integers)[a.components - 1], a, b);
  }

  anyUnequal(a: Value, b: Value, type: NumberClass): Value {
    const floats = [alu.fneu, alu.bany_fnequal2, alu.bany_fnequal3, alu.bany_fnequal4];
    const integers = [alu.ine, alu.bany_inequal2, alu.bany_inequal3, alu.bany_inequal4];
    return this.alu((type === 'float' ? floats : integers)[a.components - 1], a, b);
  }

  /** Converts by value, as a GLSL constructor does. */
  convert(value: Value, from: NumberClass, to: NumberClass, bitSize: BitSize): Value {
    if (isSmallFloat(from))
      return from === to ? value : this.convert(this.alu(alu[`widen_${from}`], value), 'float', to, bitSize);
    if (isSmallFloat(to))
      return this.alu(alu[`f2${to}`], from === 'float' ? value : this.convert(value, from, 'float', 32));
    if (to === 'bool') {
      if (from === 'bool') return value;
      return this.alu(from === 'float' ? alu.fneu : alu.ine, value, this.zero(1, value.bitSize));
    }
    if (value.bitSize === bitSize && (from === 'float') === (to === 'float')) return value;
    const result = to === 'float' || from === 'float' ? to : from === 'bool' ? 'int' : from;
    const op = conversionOp(from, result, bitSize);
    if (!op) throw new RangeError(`there is no conversion from ${from} to ${bitSize}-bit ${to}`);
    return this.alu(op, value);
  }

  /** `value + amount`, which is `value` itself for 0. */
  addConstant(value: Value, amount: number): Value {
    return amount === 0 ? value : this.alu(alu.iadd, value, this.int(amount, value.bitSize));
  }

  /** `value * factor`, which is `value` itself for 1. */
  mulConstant(value: Value, factor: number): Value {
    return factor === 1 ? value : this.alu(alu.imul, value, this.int(factor, value.bitSize));
  }

  private choose(condition: Value, a: Value, b: Value): Value {
    if (condition.kind === 'const') return condition.data[0] ? a : b;
    return this.alu(alu.bcsel, condition, a, b);
  }
}

const wrongArity = ({ name, arity }: AluOp) => new RangeError(`${name} takes ${arity} sources`);

function addSource(instr: AluInstr, value: Value): void {
  const { op, srcCount } = instr;
  if (srcCount === op.arity) throw wrongArity(op);
  if (op.result.components === 0 && op.sources[srcCount].components === 0 && value.components > instr.components) {
    instr.components = value.components;
  }
  instr.setSrc(srcCount, value.current(), value.components === 1 ? 0 : identitySwizzle);
}

/** The value that a `mov` or `vec` merely copies, whole and in order. */
export function copiedValue(instr: AluInstr): Value | undefined {
  if (!instr.op.moves) return undefined;
  const source = instr.src(0);
  if (source.components !== instr.components) return undefined;
  for (let channel = 0; channel < instr.components; channel++) {
    const index = instr.op === alu.mov ? 0 : channel;
    if (instr.src(index) !== source || swizzleChannel(instr.swizzle(index), channel - index) !== channel)
      return undefined;
  }
  return source;
}

/** A method for each built-in ALU opcode. */
export type OpcodeMethods = { [Name in AluName]: (...sources: Operands<(typeof alu)[Name]['arity']>) => Value };

function withOpcodeMethods(): new (fn: NirFunction) => Arithmetic & OpcodeMethods {
  class WithOpcodes extends Arithmetic {}
  for (const op of Object.values<AluOp>(alu)) {
    Object.defineProperty(WithOpcodes.prototype, op.name, {
      value(this: Arithmetic, a: Value, b?: Value, c?: Value, d?: Value) {
        return this.alu(op, a, b, c, d);
      },
    });
  }
  return WithOpcodes as new (fn: NirFunction) => Arithmetic & OpcodeMethods;
}

/** `Arithmetic`, and a method for each opcode of the table: `b.fadd(x, y)`. */
export const AluBuilder = withOpcodeMethods();
export type { Arithmetic };
