/** Constants, specialization constants and global undefined values. */
import {
  isNumeric,
  memberCount,
  type Bits,
  type NumericType,
  type SpecConstantReflection,
  type SpecExpression,
} from '@tepui/core';
import { containsType, isAbstract, isSmallFloat } from '@tepui/core/unstable';
import { alu, encodeInt, type AluName } from '@tepui/nir';
import { aluOpNamed, cooperative, decodeScalar } from '@tepui/nir/unstable';
import type { Instruction } from '@tepui/spirv';
import { conversionName, conversions, elementwise } from '../instructions/opcodes.js';
import type { Declarations } from './declarations.js';
import { expressionSize, literal, operation, zero } from './spec-expressions.js';
import { isSpecArray, memberOf, type SpirvType } from './types.js';

/** A vector is a list too. Undefined and null values of any size take no room. */
export type Constant = SpecExpression | readonly Constant[] | 'null' | 'undefined';

export interface TypedConstant {
  readonly type: SpirvType;
  readonly value: Constant;
}

export const mostScalarsInValue = 1 << 18;
const largestExpression = 1024;

export class Constants {
  readonly specConstants: SpecConstantReflection[] = [];
  private readonly constants = new Map<number, TypedConstant>();

  constructor(private readonly module: Declarations) {}

  /** Returns whether `instruction`, which is the current one, declared a constant. */
  read(instruction: Instruction): boolean {
    if (!/^(Spec)?Constant|^Undef$/.test(instruction.op)) return false;
    const type = this.module.type(instruction.type);
    this.constants.set(instruction.id, { type, value: this.evaluate(instruction, type) });
    return true;
  }

  find(id: number): TypedConstant | undefined {
    return this.constants.get(id);
  }

  get(id: number): TypedConstant {
    return this.constants.get(id) ?? this.module.source.invalid(`%${id} is not a constant`);
  }

  scalar(id: number): SpecExpression {
    const constant = this.get(id);
    this.module.source.check(constant.type.plain.kind === 'scalar', `%${id} is not a scalar`);
    return this.scalars(constant)[0];
  }

  /** A scalar that specialization cannot change, such as a scope. */
  number(id: number): number {
    const scalar = this.scalar(id);
    if (scalar.kind !== 'literal') return this.module.source.unsupported('a specialization constant in this place');
    return Number(scalar.value);
  }

  /** Its scalars in order, column by column. Undefined ones are zero. */
  scalars(constant: TypedConstant, into: SpecExpression[] = []): SpecExpression[] {
    const { plain } = constant.type;
    if (plain.kind === 'scalar' || plain.kind === 'pointer') {
      const { value } = constant;
      into.push(
        typeof value === 'object' && 'kind' in value ? value : zero(plain.kind === 'scalar' ? plain.bitSize : 64),
      );
    } else {
      for (const member of this.members(constant)) this.scalars(member, into);
    }
    return into;
  }

  /** Its scalars as an initializer holds them. Undefined if specialization can change one, or leave too few. */
  literals(constant: TypedConstant): Bits[] | undefined {
    if (constant.type.hasSpecLength && typeof constant.value !== 'string') return undefined;
    if (containsType(constant.type.plain, isAbstract)) return undefined;
    const scalars = this.scalars(constant);
    const bits = scalars.flatMap((scalar) => (scalar.kind === 'literal' ? [scalar.value] : []));
    return bits.length === scalars.length ? bits : undefined;
  }

  members({ type, value }: TypedConstant): TypedConstant[] {
    const { source } = this.module;
    source.limit(type.scalars, mostScalarsInValue, 'the number of scalars in a constant');
    const length =
      isSpecArray(type) && typeof value !== 'string' ? (value as readonly Constant[]).length : memberCount(type.plain);
    return Array.from({ length }, (_, i) => ({
      type: memberOf(type, i),
      value: typeof value === 'string' ? value : (value as readonly Constant[])[i],
    }));
  }

  private evaluate({ op, id, operands }: Instruction, type: SpirvType): Constant {
    const { source } = this.module;
    switch (op) {
      case 'Undef':
        return 'undefined';
      case 'ConstantNull':
        return 'null';
      case 'ConstantTrue':
      case 'ConstantFalse':
      case 'SpecConstantTrue':
      case 'SpecConstantFalse':
        source.check(type.plain.kind === 'scalar' && type.plain.class === 'bool', 'the type must be boolean');
        return this.specializable(id, type, op.endsWith('True') ? 1 : 0);
      case 'Constant':
      case 'SpecConstant': {
        if (type.plain.kind !== 'scalar' || type.plain.class === 'bool') {
          return source.invalid('the type must be a number');
        }
        const { bitSize } = type.plain;
        const bits = bitSize === 64 ? BigInt(operands[0]) | (BigInt(source.word(1)) << 32n) : operands[0];
        return this.specializable(id, type, encodeInt(bits, bitSize));
      }
      case 'ConstantComposite':
      case 'SpecConstantComposite': {
        const count = isSpecArray(type)
          ? operands.length
          : cooperative.isMatrix(type.plain)
            ? 1
            : memberCount(type.plain);
        source.check(type.plain.kind !== 'scalar' && operands.length === count, `the type has ${count} members`);
        return operands.map((member, i) => this.ofType(this.get(member), memberOf(type, i)));
      }
      case 'SpecConstantOp':
        return this.specOperation(type, operands.slice(1));
      default:
        return source.unsupported(`Op${op}`);
    }
  }

  private ofType({ type, value }: TypedConstant, expected: SpirvType): Constant {
    const same = type === expected || (isNumeric(type.plain) && type.plain === expected.plain);
    return same ? value : this.module.source.invalid('a constant has the wrong type');
  }

  private specializable(id: number, { plain }: SpirvType, value: Bits): SpecExpression {
    if (plain.kind !== 'scalar') return this.module.source.invalid('the type must be a scalar');
    const specId = this.module.annotations.of(id).get('SpecId');
    if (specId === undefined) return literal(value, plain.bitSize);
    const name = this.module.annotations.name(id) ?? '';
    const decimal = String(decodeScalar(value, plain.class, plain.bitSize));
    this.specConstants.push({ id: specId, name, type: plain.name, value: decimal });
    return { kind: 'constant', bitSize: plain.bitSize, value, id: specId };
  }

  private specOperation(type: SpirvType, operands: readonly number[]): Constant {
    const { source } = this.module;
    const operand = (index: number): TypedConstant => this.get(source.word(index + 1));
    const member = (members: TypedConstant[], index: number): TypedConstant =>
      members.at(index) ?? source.invalid(`there is no member ${index}`);
    switch (source.enumerant('Op', 0)) {
      case 'CompositeExtract': {
        // Specialization may lengthen a null or undefined array past the index, and its elements are alike: take the
        // first.
        const extract = (whole: TypedConstant, index: number) =>
          member(this.members(whole), isSpecArray(whole.type) && typeof whole.value === 'string' ? 0 : index);
        const part = operands.slice(1).reduce(extract, operand(0));
        return this.ofType(part, type);
      }
      case 'CompositeInsert': {
        const insert = (whole: TypedConstant, depth: number): Constant => {
          if (depth >= operands.length) return this.ofType(operand(0), whole.type);
          if (isSpecArray(whole.type)) source.unsupported('inserting into a constant array of specializable size');
          const members = this.members(whole);
          const changed = insert(member(members, operands[depth]), depth + 1);
          return members.map(({ value }, i) => (i === operands[depth] ? changed : value));
        };
        return insert({ type, value: this.ofType(operand(1), type) }, 2);
      }
      case 'VectorShuffle': {
        source.check(type.plain.kind === 'vector' && operands.length === type.plain.rows + 2, 'wrong component count');
        const components = [...this.members(operand(0)), ...this.members(operand(1))];
        return operands
          .slice(2)
          .map((index) =>
            index === 0xffffffff ? 'undefined' : this.ofType(member(components, index), type.members[0]),
          );
      }
      case 'Select':
        return this.specSelect(type, operand(0), operand(1), operand(2));
      default:
        return this.specArithmetic(
          type,
          operands.map((id) => this.widened(this.get(id))),
        );
    }
  }

  /** Its scalars, as floats if they are small ones. */
  private widened(constant: TypedConstant): SpecExpression[] {
    const { plain } = constant.type;
    const type = isNumeric(plain) ? plain.class : 'float';
    return this.scalars(constant).map((scalar) => (isSmallFloat(type) ? operation(`widen_${type}`, scalar) : scalar));
  }

  private specSelect(type: SpirvType, condition: TypedConstant, x: TypedConstant, y: TypedConstant): Constant {
    const [xs, ys] = [x, y].map((choice) => ({ type, value: this.ofType(choice, type) }));
    if (type.plain.kind === 'scalar' || type.plain.kind === 'vector') {
      return this.specArithmetic(
        type,
        [condition, xs, ys].map((operand) => this.scalars(operand)),
      );
    }
    if (type.pointer) return this.module.source.unsupported('selecting between pointers');
    if (isSpecArray(type)) this.module.source.unsupported('selecting between constant arrays of specializable size');
    const others = this.members(ys);
    return this.members(xs).map((member, i) => this.specSelect(member.type, condition, member, others[i]));
  }

  private specArithmetic({ plain }: SpirvType, operands: SpecExpression[][]): Constant {
    const { source } = this.module;
    if (plain.kind !== 'scalar' && plain.kind !== 'vector') return source.unsupported('this type of result');
    const wrongTypes = 'the types of the operands and the result do not agree';
    const components = Array.from({ length: plain.rows }, (_, i) => {
      const scalars = operands.map((list) => list.at(list.length === 1 ? 0 : i) ?? source.invalid(wrongTypes));
      const result = this.specChannel(plain, scalars) ?? source.invalid(wrongTypes);
      source.check(result.bitSize === plain.bitSize, wrongTypes);
      source.limit(
        expressionSize(result),
        largestExpression,
        'the size of an expression over specialization constants',
      );
      return result;
    });
    return plain.kind === 'scalar' ? components[0] : components;
  }

  private specChannel({ bitSize, class: type }: NumericType, operands: SpecExpression[]): SpecExpression | undefined {
    const { source } = this.module;
    const op = source.enumerant('Op', 0);
    const [conversion, row] = [conversions[op], elementwise[op]];
    let name: string | undefined = op === 'Select' ? 'bcsel' : row?.op;
    if (conversion) name = op === 'FConvert' && isSmallFloat(type) ? `f2${type}` : conversionName(conversion, bitSize);
    if (name === undefined) return source.unsupported(`Op${op} in a specialization constant`);
    const { sources, sizingSource } = aluOpNamed(name) ?? alu.vec4;
    if (sources.length !== operands.length) return undefined;
    const sized = (row?.swapped ? operands.toReversed() : operands).map((operand, i) =>
      row?.shift && i === 1 && operand.bitSize !== 32 ? operation('u2u32', operand) : operand,
    );
    const fits = sources.every(({ type, bitSize: fixed }, i) => {
      const size = sized[i].bitSize;
      return size === (fixed || sized[sizingSource].bitSize) && (type !== 'float' || size >= 16);
    });
    return fits ? operation(name as AluName, ...sized) : undefined;
  }
}
