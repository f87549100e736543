/** Specialization constants, and the expressions over them that size arrays and workgroups. */
import {
  allNumericTypes,
  CompileError,
  type NumericType,
  type SpecConstantReflection,
  type SpecExpression,
} from '@tepui/core';
import { alu, encodeScalar, type AluName } from '@tepui/nir';
import { enumValue } from '@tepui/spirv';
import { coreOps, logicalOps } from '../instructions/opcodes.js';
import type { ModuleBuilder } from './module-builder.js';
import type { Node } from './node.js';
import { literalWords, shapeOf, type Types } from './types.js';

export class SpecConstants {
  private readonly byId = new Map<number, Node>();

  constructor(
    private readonly module: ModuleBuilder,
    private readonly types: Types,
    declared: readonly SpecConstantReflection[],
  ) {
    for (const { id, name, type, value } of declared) {
      const shape = allNumericTypes().find((candidate) => candidate.name === type);
      if (!shape || this.byId.has(id)) continue;
      const number =
        shape.class === 'bool' ? /true|1/.test(value) : shape.class === 'float' ? Number(value) : BigInt(value);
      const bits = encodeScalar(number, shape.class, shape.bitSize);
      module.name(this.declare(id, shape, bits), name);
    }
  }

  /** `shape` and `bits` serve if the shader's information does not list it. */
  constant(id: number, shape: NumericType, bits: number | bigint): Node {
    return this.byId.get(id) ?? this.declare(id, shape, bits);
  }

  /** Its type is boolean, or an integer of either sign. */
  expression(expression: SpecExpression): Node {
    const shape = shapeOf('uint', expression.bitSize);
    if (expression.kind === 'literal') return this.types.constant(shape, [expression.value]);
    if (expression.kind === 'constant') return this.constant(expression.id, shape, expression.value);
    const name = expression.op as AluName;
    const operands = expression.operands.map((operand) => this.expression(operand));
    const [zero, one] = [this.types.splat(shape, 0), this.types.splat(shape, 1)];
    if (name.startsWith('b2i')) return this.operation('Select', shape, [operands[0], one, zero]);
    if (/^[iu]2[iu]/.test(name)) return this.operation(name.startsWith('i') ? 'SConvert' : 'UConvert', shape, operands);
    const op = name === 'bcsel' ? 'Select' : (operands[0].shape.class === 'bool' ? logicalOps : coreOps)[name];
    if (!op || alu[name].sources[0].type === 'float') {
      throw CompileError.of('unsupported', `SPIR-V has no '${name}' on specialization constants`);
    }
    const needsSameSign = ['Select', 'UDiv', 'UMod'].includes(op);
    return this.operation(op, shape, needsSameSign ? operands.map((operand) => this.unsigned(operand)) : operands);
  }

  unsigned(node: Node): Node {
    if (node.shape.class !== 'int') return node;
    const shape = shapeOf('uint', node.shape.bitSize);
    return this.operation('IAdd', shape, [node, this.types.splat(shape, 0)]);
  }

  private operation(op: Node['op'], shape: NumericType, operands: Node[]): Node {
    return this.module.unique('SpecConstantOp', this.types.numeric(shape), [enumValue('Op', op), ...operands]);
  }

  private declare(id: number, shape: NumericType, bits: number | bigint): Node {
    const type = this.types.numeric(shape);
    const node =
      shape.class === 'bool'
        ? this.module.global(bits ? 'SpecConstantTrue' : 'SpecConstantFalse', type)
        : this.module.global('SpecConstant', type, literalWords(bits, shape));
    this.module.decorate(this.module.keep(node), 'SpecId', id);
    this.byId.set(id, node);
    return node;
  }
}
