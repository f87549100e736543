/** The capabilities, modes, decorations, storage classes and types that a shader carries verbatim. */
import { CompileError, type AbstractType, type NumberClass, type SpecExpression } from '@tepui/core';
import type { SpirvAnnotation, SpirvId, SpirvName } from '@tepui/core';
import { allNumericTypes } from '@tepui/core/unstable';
import type { Variable } from '@tepui/nir';
import { encodeString, enumName, enumValue, type Enumerant, type Enumeration, type Op } from '@tepui/spirv';
import { hasResult, isEnumerant, opWithNumber } from '@tepui/spirv/unstable';
import { needsVersion } from '../environment.js';
import type { Context } from './context.js';
import type { Node, Operand } from './node.js';
import { shapeOf, type StorageClass } from './types.js';

export function numberOf(kind: Enumeration, name: SpirvName): number {
  if (typeof name === 'number' || /^\d+$/.test(name)) return Number(name);
  if (isEnumerant(kind, name)) return enumValue(kind, name);
  throw CompileError.of('invalid', `SPIR-V has no ${kind} '${name}'`);
}

export function storageClassOf(context: Context, variable: Variable): StorageClass | undefined {
  const name = variable.spirv?.storageClass;
  if (name === undefined) return undefined;
  return enumName('StorageClass', numberOf('StorageClass', name)) ?? context.unsupported(`the storage class ${name}`);
}

/** A scalar of exactly this class, which specialization may decide. */
export function constantOf({ module, types, specConstants }: Context, type: NumberClass, value: SpecExpression): Node {
  const shape = shapeOf(type, value.bitSize);
  if (value.kind === 'literal') return types.constant(shape, [value.value]);
  const node = specConstants.expression(value);
  if (node.shape === shape || shape.class === 'float') return node;
  return module.unique('SpecConstantOp', types.numeric(shape), [enumValue('Op', 'IAdd'), node, types.splat(shape, 0)]);
}

function idOf(context: Context, id: SpirvId): Node {
  if ('value' in id) return constantOf(context, id.type, id.value);
  return context.variableNamed(id.variable) ?? context.unsupported(`'${id.variable}' as the operand of a decoration`);
}

/** The suffix of the opcode, and the operands that follow the name. */
function operandsOf(context: Context, { literals = [], strings, ids }: SpirvAnnotation): [string, Operand[]] {
  if (ids) return ['Id', ids.map((id) => context.module.keep(idOf(context, id)))];
  if (strings) return ['String', strings.flatMap((text) => encodeString(text))];
  return ['', literals.map((word) => numberOf('BuiltIn', word))];
}

/** The ids that decorate a variable must be declared before it is. */
export function declareOperands(context: Context, { spirv }: Variable): void {
  for (const decoration of spirv?.decorations ?? []) operandsOf(context, decoration);
}

export function decorateVerbatim(
  context: Context,
  target: Node,
  decorations: readonly SpirvAnnotation[] | undefined,
  member?: number,
): void {
  for (const decoration of decorations ?? []) {
    const [suffix, operands] = operandsOf(context, decoration);
    const op = `${member === undefined ? '' : 'Member'}Decorate${suffix}` as Op;
    const key = [...(member === undefined ? [] : [member]), numberOf('Decoration', decoration.name)];
    context.module.annotate(op, target, key, operands);
  }
}

/** Each of these gives the size of the workgroup in its own way. */
const sizingModes: readonly Enumerant<'ExecutionMode'>[] = ['LocalSizeId', 'TileShadingRateQCOM'];

/** Comes after all other execution modes, since it may replace some. */
export function declareVerbatimInfo(context: Context, entry: Node): void {
  const { module, shader } = context;
  const { capabilities = [], extensions = [], modes = [], intrinsics } = shader.info.spirv ?? {};
  for (const capability of capabilities) module.requireNumbered(numberOf('Capability', capability));
  for (const extension of extensions) {
    const least = needsVersion[extension] ?? '1.0';
    if (module.version < least) context.unsupported(`${extension} in SPIR-V ${module.version}: it needs ${least}`);
    module.requireExtension(extension);
  }
  if (intrinsics) module.sourceExtensions.push('GL_EXT_spirv_intrinsics');
  for (const mode of modes) {
    const [suffix, operands] = operandsOf(context, mode);
    const number = numberOf('ExecutionMode', mode.name);
    if (sizingModes.some((name) => enumValue('ExecutionMode', name) === number)) {
      module.withdraw('ExecutionMode', entry, [enumValue('ExecutionMode', 'LocalSize')]);
    }
    module.annotate(`ExecutionMode${suffix}` as Op, entry, [number], operands);
  }
}

export function verbatimType(context: Context, { declaration = '', parameters }: AbstractType): Node {
  const { module, types } = context;
  const [opcode, ...words] = declaration.split(' ');
  const op = opWithNumber(numberOf('Op', opcode));
  if (!op.startsWith('Type') || !hasResult(op)) context.unsupported(`the opcode ${opcode} as a type`);
  const unused = [...parameters];
  const operands = words.map((word): Operand => {
    const parameter = word.startsWith('%') ? unused.shift() : undefined;
    if (parameter) return constantOf(context, word.slice(1) as NumberClass, parameter);
    const numeric = allNumericTypes().find(({ name }) => name === word);
    if (!numeric && !/^\d+$/.test(word)) context.unsupported(`'${word}' as the operand of a type`);
    return numeric ? types.numeric(numeric) : Number(word);
  });
  // SPIR-V forbids declaring a numeric type twice.
  const same = /^Type(Bool|Int|Float|Vector|Matrix)$/.test(op)
    ? allNumericTypes()
        .map((numeric) => types.numeric(numeric))
        .find((node) => node.op === op && node.operands.every((operand, i) => operand === operands[i]))
    : undefined;
  return same ?? module.unique(op, undefined, operands);
}
