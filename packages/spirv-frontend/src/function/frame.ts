/** The state of one function's translation, and type-checked access to the current instruction's operands. */
import { isNumeric, numericType, type NumericType } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { Builder, intrinsics, type CfList, type NirFunction, type Value, type Variable } from '@tepui/nir';
import { buildSpecExpression, buildWithImmediate, cooperative, valueShape } from '@tepui/nir/unstable';
import type { Op } from '@tepui/spirv';
import { kindOf, type Kind } from '../instructions/opcodes.js';
import type { Constant, TypedConstant } from '../module/constants.js';
import type { Declarations } from '../module/declarations.js';
import type { Source } from '../module/source.js';
import { isSpecArray, type SpirvType } from '../module/types.js';
import type { Translation } from '../translation.js';
import { isValue, pointerTo, type Datum } from './data.js';
import { addressOf, compose } from './pointers.js';

/** Translates the current instruction, and returns its result if it has one. */
export type Handler = (f: Frame, op: Op) => Datum | undefined;
export type Handlers = Readonly<Partial<Record<Op, Handler>>>;

export interface Typed {
  readonly type: SpirvType;
  readonly datum: Datum;
}

export class Frame {
  readonly b: Builder;
  readonly module: Declarations;
  readonly source: Source;
  /** The lists that the builder is inside. Their values dominate it. */
  readonly openLists = new Set<CfList>();
  private readonly results = new Map<number, Typed>();
  private readonly carriers = new Map<Value, Variable>();

  constructor(
    readonly translation: Translation,
    fn: NirFunction,
  ) {
    this.b = new Builder(fn);
    this.module = translation.module;
    this.source = this.module.source;
    this.openLists.add(fn.body);
  }

  get resultType(): SpirvType {
    return this.module.type(this.source.current?.type ?? 0);
  }

  /** The result type, which must be a scalar or a vector, and of `kind` if that is given. */
  numericResult(kind?: Kind): NumericType {
    return this.numeric(this.resultType, 'the result', kind);
  }

  /** The type of an operand that must be a scalar or a vector. */
  numericOperand(index: number): NumericType {
    return this.numeric(this.typeOf(index), 'an operand', undefined);
  }

  define(id: number, type: SpirvType, datum: Datum): void {
    if (isValue(datum)) this.checkShape(datum, type);
    else if (valueShape(type.plain) && !(type.pointer && (datum.kind === 'pointer' || datum.kind === 'raw')))
      this.mismatch();
    this.results.set(id, { type, datum });
  }

  /** What an instruction of this function has given, if `id` is such a result. */
  defined(id: number): Typed | undefined {
    return this.results.get(id);
  }

  byId(id: number): Typed {
    const result = this.results.get(id);
    if (result) return result;
    const constant = this.module.constants.find(id);
    if (constant) return { type: constant.type, datum: this.build(constant) };
    const global =
      this.translation.globals.find(id) ?? this.source.invalid(`%${id} is not a value that is defined here`);
    const type = this.module.type(this.module.variables.get(id)?.type ?? 0);
    return { type, datum: pointerTo(global.storage, global.type) };
  }

  /** The type of an operand. Unlike `operand`, this builds nothing. */
  typeOf(index: number): SpirvType {
    const id = this.source.word(index);
    return (this.results.get(id) ?? this.module.constants.find(id) ?? this.byId(id)).type;
  }

  operand(index: number): Typed {
    return this.byId(this.source.word(index));
  }

  /** An operand that is a scalar or a vector, of `kind` and with `components` if those are given. */
  value(index: number, kind?: Kind, components?: number): Value {
    const { type, datum } = this.operand(index);
    const name = `%${this.source.word(index)}`;
    const { rows } = this.numeric(type, name, kind);
    if (rows !== (components ?? rows)) this.source.invalid(`${name} has ${rows} components, not ${components ?? 0}`);
    return this.leaf(datum, type);
  }

  /** `count` operands from `first` on, all of one shape. */
  alike(first: number, count: number, kind?: Kind): Value[] {
    const values = Array.from({ length: count }, (_, i) => this.value(first + i, kind));
    const [{ components, bitSize }] = values;
    const agree = values.every((value) => value.components === components && value.bitSize === bitSize);
    this.source.check(agree, 'the operands must have the same type');
    return values;
  }

  /** An integer operand of any width, as 32 bits. */
  word(index: number, components = 1): Value {
    return this.b.convert(this.value(index, 'integer', components), 'uint', 'uint', 32);
  }

  /** The operand of a scope, of memory semantics, and of the like. */
  constant(index: number): number {
    return this.module.constants.number(this.source.word(index));
  }

  /** An instruction that holds the constant operand `index` as a number, though specialization may change it. */
  withImmediate(
    name: Parameters<typeof buildWithImmediate>[1],
    index: number,
    build: (immediate: number) => Value,
  ): Value {
    const operand = buildSpecExpression(this.b, this.module.constants.scalar(this.source.word(index)));
    return buildWithImmediate(this.b, name, operand, build);
  }

  /** `datum` as a NIR value that can be used at the cursor. */
  leaf(datum: Datum, type: SpirvType): Value {
    const value = datum.kind === 'pointer' ? addressOf(this, datum) : datum;
    if (!isValue(value)) return this.mismatch();
    this.checkShape(value, type);
    return this.available(value);
  }

  /**
   * A value that dominates its use in SPIR-V may not do so in NIR, where exits have become flags. It then travels in a
   * variable.
   */
  available(value: Value): Value {
    if (this.openLists.has(value.block.list)) return value;
    if (value.kind === 'const') return this.b.constant(value.data, value.bitSize);
    let carrier = this.carriers.get(value);
    if (!carrier) {
      const base = baseTypeOf(value.bitSize === 1 ? 'bool' : 'uint', value.bitSize);
      carrier = this.b.local('carried', numericType(base, value.components));
      new Builder(this.b.fn).after(value).storeVar(carrier, value);
      this.carriers.set(value, carrier);
    }
    return this.b.loadVar(carrier);
  }

  build(constant: TypedConstant): Datum {
    const { b, module } = this;
    const { type, value } = constant;
    const shape = valueShape(type.plain);
    if (!shape) {
      if (cooperative.isMatrix(type.plain) || cooperative.isTensor(type.plain))
        return this.cooperativeConstant(constant);
      if (type.members.length === 0 && type.plain.kind !== 'struct') this.source.unsupported('a constant of this type');
      if (isSpecArray(type) && typeof value === 'string') return this.blank(constant);
      return compose(
        this,
        type,
        module.constants.members(constant).map((member) => this.build(member)),
      );
    }
    if (value === 'undefined') return b.undef(shape.components, shape.bitSize);
    const scalars = module.constants.scalars(constant);
    const bits = scalars.flatMap((scalar) => (scalar.kind === 'literal' ? [scalar.value] : []));
    if (bits.length === scalars.length) return b.constant(bits, shape.bitSize);
    return b.vec(scalars.map((scalar) => buildSpecExpression(b, scalar)));
  }

  mismatch(): never {
    return this.source.invalid('the types of the operands and the result do not agree');
  }

  /** The constant of a matrix gives one scalar for all of its elements. */
  private cooperativeConstant({ type, value }: TypedConstant): Datum {
    const { b } = this;
    const variable = b.local('constant', type.plain);
    if (value !== 'undefined' && type.members.length === 0)
      b.intrinsic(intrinsics.tensor_create, [b.derefVar(variable)]);
    else if (value !== 'undefined') {
      const scalar = { type: type.members[0], value: value === 'null' ? value : (value as readonly Constant[])[0] };
      b.intrinsic(intrinsics.cmat_fill, [b.derefVar(variable), this.leaf(this.build(scalar), scalar.type)]);
    }
    return { kind: 'snapshot', pointer: pointerTo(variable, type) };
  }

  /** A null or undefined array of any length. */
  private blank(constant: TypedConstant): Datum {
    const variable = this.b.local('blank', constant.type.plain);
    if (constant.value === 'null') variable.initializer = this.module.constants.literals(constant);
    return { kind: 'snapshot', pointer: pointerTo(variable, constant.type) };
  }

  private checkShape(value: Value, type: SpirvType): void {
    const shape = valueShape(type.plain);
    if (shape?.components !== value.components || shape.bitSize !== value.bitSize) this.mismatch();
  }

  private numeric({ plain }: SpirvType, name: string, kind: Kind | undefined): NumericType {
    if (isNumeric(plain) && plain.columns === 1 && (!kind || kindOf(plain.class) === kind)) return plain;
    return this.source.invalid(`${name} must be a scalar or a vector${kind ? ` of ${kind}s` : ''}`);
  }
}
