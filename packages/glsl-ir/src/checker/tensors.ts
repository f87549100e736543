/** `GL_ARM_tensors`. A tensor's type is a verbatim one, and each call gets the signature that suits its arguments. */
import { Access, arrayType, numericType, withoutArrays, type NumericType, type Type } from '@tepui/core';
import { abstractType, sameType, voidType } from '@tepui/core/unstable';
import type { BuiltinParameter } from '../builtins/functions/index.js';
import { spirvSignature, type SpirvOperand } from '../builtins/functions/signature.js';
import { tensorOperands } from '../builtins/vendor-variables.js';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { keywords } from '../language/keywords.js';
import { needsOf } from '../language/vendor-needs.js';
import type { Token } from '../source/token.js';
import { constantInteger, defaultValue } from './constants.js';
import type { Context } from './context.js';
import { tryConvert } from './conversions.js';
import { accessOf, checkWritable } from './lvalues.js';
import { quoted, uintType } from './types.js';

const needs = needsOf('TensorsARM SPV_ARM_tensors');
// These bits are the same in SPIR-V.
const { gl_TensorOperandsNonTemporalARM: nonTemporal, gl_TensorOperandsOutOfBoundsValueARM: outOfBoundsValue } =
  tensorOperands;

const elementFeatures = {
  bfloat16_t: features.bfloat16Tensors,
  floate5m2_t: features.e5m2Tensors,
  floate4m3_t: features.e4m3Tensors,
};

export function tensorType(c: Context, at: Token, element: Type, rankNode: Expression): Type {
  if (element.kind !== 'scalar') c.fail(at, `a tensor holds scalars, not ${quoted(element)}`);
  for (const [name, feature] of Object.entries(elementFeatures)) if (element.name === name) c.require(feature, at);
  const rank = constantInteger(c, rankNode, 'the rank of a tensor');
  if (rank < 1) c.fail(rankNode.location, 'the rank of a tensor must be at least 1');
  const declaration = `TypeTensorARM ${element.name} %uint`;
  const type = { ...abstractType('spirv-type', [{ kind: 'literal', bitSize: 32, value: rank }]), declaration };
  c.typeNeeds.set(type, needs);
  return type;
}

function shapeOf(type: Type): { element: NumericType; rank: number } | undefined {
  if (type.kind !== 'abstract') return undefined;
  const element = keywords().get(/^TypeTensorARM (\w+)/.exec(type.declaration ?? '')?.[1] ?? '')?.type;
  const rank = type.parameters.at(0);
  return element?.kind === 'scalar' && rank?.kind === 'literal' ? { element, rank: Number(rank.value) } : undefined;
}

export const isTensor = (type: Type): boolean => shapeOf(withoutArrays(type)) !== undefined;

/** Each of `given` is an argument, or a literal. */
function instruction(
  name: Token,
  opcode: string,
  returnType: Type,
  given: readonly (Expression | number)[],
): Expression {
  const operands = given.filter((each) => typeof each !== 'number');
  const parameters = operands.map(({ type }): BuiltinParameter => ({ type, direction: 'in' }));
  const words = given.map((each): SpirvOperand =>
    typeof each === 'number' ? { literal: each } : { argument: operands.indexOf(each) },
  );
  const signature = spirvSignature(name.text, returnType, parameters, { opcode, operands: words, needs });
  return { kind: 'builtin-call', type: returnType, location: name, signature, operands };
}

/** The call, if `name` is a function on tensors. */
export function tensorCall(c: Context, name: Token, operands: readonly Expression[]): Expression | undefined {
  const action = /^tensor(Size|Read|Write)ARM$/.exec(name.text)?.[1];
  if (!action) return undefined;
  const argument = (index: number, type?: Type): Expression => {
    const node = operands.at(index) ?? c.fail(name, `'${name.text}' needs more arguments`);
    if (!type || sameType(node.type, type)) return node;
    return (
      tryConvert(c, node, type) ??
      c.fail(node.location, `argument ${index + 1} of '${name.text}' must be ${quoted(type)}`)
    );
  };
  const takes = (count: number) => operands.length > count && c.fail(name, `'${name.text}' has too many arguments`);
  const tensor = argument(0);
  const { element, rank } = shapeOf(tensor.type) ?? c.fail(tensor.location, `'${name.text}' takes a tensor first`);
  if (action === 'Size') {
    takes(2);
    const dimension = argument(1, uintType);
    if (Number(defaultValue(c, dimension)?.[0] ?? rank) >= rank)
      c.fail(dimension.location, `this must be a constant below ${rank}`);
    return instruction(name, 'TensorQuerySizeARM', uintType, [tensor, dimension]);
  }

  const [coordinates, data] = [argument(1, arrayType(numericType('uint'), rank)), argument(2)];
  if ((data.type.kind === 'array' ? data.type.element : data.type) !== element) {
    c.fail(data.location, `the data must be ${quoted(element)} or an array of that`);
  }
  const mask = operands.length > 3 ? constantInteger(c, operands[3], 'the tensor operands') : 0;
  if (mask & ~(action === 'Read' ? nonTemporal | outOfBoundsValue : nonTemporal)) {
    c.fail(operands[3].location, `'${name.text}' does not take these tensor operands`);
  }
  takes(mask & outOfBoundsValue ? 5 : 4);
  const options = [...(mask ? [mask] : []), ...(mask & outOfBoundsValue ? [argument(4, element)] : [])];
  const forbidden = action === 'Read' ? 'writeonly' : 'readonly';
  if (accessOf(tensor) & Access[forbidden]) c.error(name, `'${name.text}' cannot take a tensor that is '${forbidden}'`);
  if (action === 'Write') return instruction(name, 'TensorWriteARM', voidType, [tensor, coordinates, data, ...options]);
  checkWritable(c, data, data.location);
  const value = instruction(name, 'TensorReadARM', data.type, [tensor, coordinates, ...options]);
  return { kind: 'assign', type: data.type, location: name, operator: undefined, target: data, value };
}
