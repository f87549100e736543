/** Specialization constants, and the expressions over them that size arrays and workgroups. */
import { CompileError } from '@tepui/core';
import type { NumericType, SpecConstantReflection, SpecExpression, Type } from '@tepui/core';
import { allNumericTypes, flatLength } from '@tepui/core/unstable';
import { alu, byAluOp, encodeInt, type AluName, type AluOp } from '@tepui/nir';
import { encodeScalar } from '@tepui/nir/unstable';
import { enumValue } from '@tepui/spirv';
import { coreOps, logicalOps } from '../instructions/opcodes.js';
import type { ModuleBuilder } from './module-builder.js';
import type { Node } from './node.js';
import { literalWords, shapeOf, type Types } from './types.js';

const keyOf = (id: number, { bitSize }: NumericType, bits: number | bigint) => `${id} ${bitSize} ${bits}`;

/** The opcodes that choose an operand, and the comparison under which it is the first. */
const choosingOps = byAluOp<AluOp>({ imin: alu.ilt, umin: alu.ult, imax: alu.ige, umax: alu.uge });
/** For each unsigned change of size, the signed one. */
const signedResizes = byAluOp<AluOp>({ u2u8: alu.i2i8, u2u16: alu.i2i16, u2u32: alu.i2i32, u2u64: alu.i2i64 });

/** An opcode that SPIR-V 1.3 lacks on specialization constants, in terms of those that it has. */
function expanded(given: AluOp, { bitSize, operands }: SpecExpression & { kind: 'op' }): SpecExpression | undefined {
  const apply = ({ name, result }: AluOp, ...operands: SpecExpression[]): SpecExpression => ({
    kind: 'op',
    op: name,
    bitSize: result.bitSize || bitSize,
    operands,
  });
  const [x, y] = operands;
  const comparison = choosingOps.get(given);
  if (comparison) return apply(alu.bcsel, apply(comparison, x, y), x, y);
  if (given === alu.iabs) return apply(alu.imax, x, apply(alu.ineg, x));
  const resize = signedResizes.get(given);
  if (!resize) return undefined;
  const signed = apply(resize, x);
  return x.bitSize > bitSize
    ? signed
    : apply(alu.iand, signed, { kind: 'literal', bitSize, value: encodeInt(2 ** x.bitSize - 1, bitSize) });
}

/** The product of the lengths of an array of arrays, if specialization decides any of them. */
export function flatSpecLength(type: Type): SpecExpression | undefined {
  if (type.kind !== 'array') return undefined;
  const inner = flatSpecLength(type.element);
  if (type.element.kind !== 'array' || !(inner ?? type.specLength)) return type.specLength;
  const fixed = (value: number): SpecExpression => ({ kind: 'literal', bitSize: 32, value });
  const operands = [type.specLength ?? fixed(type.length), inner ?? fixed(flatLength(type.element))];
  return { kind: 'op', op: 'imul', bitSize: 32, operands };
}

export class SpecConstants {
  /** By id and default: a constant may share its id with the workgroup size, and each keeps its own default. */
  private readonly known = new Map<string, Node>();
  private readonly translated = new Map<SpecExpression, Node>();

  constructor(
    private readonly module: ModuleBuilder,
    private readonly types: Types,
    declared: readonly SpecConstantReflection[],
  ) {
    for (const { id, name, type, value } of declared) {
      const shape = allNumericTypes().find((candidate) => candidate.name === type);
      if (!shape) continue;
      const number =
        shape.class === 'bool'
          ? /true|1/.test(value)
          : shape.class === 'int' || shape.class === 'uint'
            ? BigInt(value)
            : Number(value);
      const bits = encodeScalar(number, shape.class, shape.bitSize);
      module.name(this.constant(id, shape, bits), name);
    }
  }

  /** The class of `shape` serves if the shader's information does not list it. */
  constant(id: number, shape: NumericType, bits: number | bigint): Node {
    return this.known.get(keyOf(id, shape, bits)) ?? this.declare(id, shape, bits);
  }

  /** Its type is boolean, or an integer of either sign. */
  expression(expression: SpecExpression): Node {
    const node = this.translated.get(expression) ?? this.translate(expression);
    this.translated.set(expression, node);
    return node;
  }

  /** A scalar or a vector of unsigned integers. */
  vector(components: readonly SpecExpression[], annotate?: (node: Node) => void): Node {
    const scalars = components.map((component) => this.unsigned(this.expression(component)));
    if (scalars.length === 1) return scalars[0];
    const type = this.types.numeric(shapeOf('uint', components[0].bitSize, scalars.length));
    return this.module.unique('SpecConstantComposite', type, scalars, annotate ? 'annotated' : '', annotate);
  }

  private translate(expression: SpecExpression): Node {
    const shape = shapeOf('uint', expression.bitSize);
    if (expression.kind === 'literal') return this.types.constant(shape, [expression.value]);
    if (expression.kind === 'constant') return this.constant(expression.id, shape, expression.value);
    const given: AluOp = alu[expression.op as AluName];
    const simpler = expanded(given, expression);
    if (simpler) return this.expression(simpler);
    const operands = expression.operands.map((operand) => this.expression(operand));
    const [zero, one] = [this.types.splat(shape, 0), this.types.splat(shape, 1)];
    const isInteger = given.result.type !== 'float' && given.sources[0].type !== 'float';
    if (isInteger && given.converts) {
      return given.sources[0].type === 'bool'
        ? this.operation('Select', shape, [operands[0], one, zero])
        : this.operation('SConvert', shape, operands);
    }
    const op = given === alu.bcsel ? 'Select' : (operands[0].shape.class === 'bool' ? logicalOps : coreOps).get(given);
    if (!op || !isInteger)
      throw CompileError.of('unsupported', `SPIR-V has no '${given.name}' on specialization constants`);
    const needsSameSign = ['Select', 'UDiv', 'UMod'].includes(op);
    return this.operation(op, shape, needsSameSign ? operands.map((operand) => this.unsigned(operand)) : operands);
  }

  private unsigned(node: Node): Node {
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
    this.known.set(keyOf(id, shape, bits), node);
    return node;
  }
}
