/** Indexing, fields, swizzles and `.length()`. */
import { isNumeric, memberCount, memberType, numericType, withoutArrays } from '@tepui/core';
import type { SourceLocation, Type } from '@tepui/core';
import { didYouMean, isDescriptor, withoutLayout } from '@tepui/core/unstable';
import { cooperative } from '@tepui/nir/unstable';
import { arrayBounds } from '../builtins/variable-rows.js';
import { accessRoot, type Expression, type Index, type Member, type Swizzle, type Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import { Abandon } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { constant, defaultValue, folded, integerOf, isConstant } from './constants.js';
import type { Context } from './context.js';
import { referenceSum } from './references.js';
import { intType, isIntegerScalar, quoted } from './types.js';

/** The declaration that an array expression is a dimension of, and how many dimensions lie outside it. */
function declaredDimension(array: Expression): { variable: Variable; depth: number } | undefined {
  let depth = 0;
  let node = array;
  for (; node.kind === 'index'; node = node.base) depth++;
  if (node.kind === 'variable') return { variable: node.variable, depth };
  const root = accessRoot(node);
  if (node.kind !== 'member' || root.kind !== 'variable' || !root.variable.block) return undefined;
  return { variable: root.variable.block.members[node.field], depth };
}

/** Whether an array with no size gets one only when the shader runs. */
function isRuntimeArray(array: Expression): boolean {
  if (array.kind !== 'member') return false;
  const root = accessRoot(array);
  return (
    root.kind === 'dereference' ||
    (root.kind === 'variable' && ['buffer', 'shader-record'].includes(root.variable.storage))
  );
}

export function indexed(c: Context, at: Token, base: Expression, index: Expression): Expression {
  const { type } = base;
  if (type.kind === 'pointer') return referenceSum(c, at, '+', base, index) ?? base;
  if (type.kind !== 'array' && type.kind !== 'matrix' && type.kind !== 'vector' && !cooperative.isMatrix(type)) {
    c.fail(at, `cannot index ${quoted(type)}, which is not an array, a matrix or a vector`);
  }
  if (!isIntegerScalar(index.type)) c.fail(index.location, `an index must be an integer, not ${quoted(index.type)}`);
  const node: Index = { kind: 'index', type: memberType(type), location: at, base, index };
  if (!isConstant(index) || type.kind === 'abstract') {
    if (type.kind === 'array') checkDynamicIndex(c, base, index);
    return node;
  }
  const position = integerOf(index.type, index.value[0]);
  const count = memberCount(type);
  const specialized = type.kind === 'array' && type.specLength !== undefined;
  if (position < 0 || (count > 0 && position >= count && !specialized)) {
    c.fail(index.location, `index ${position} is out of range for ${quoted(type)}`);
  }
  if (count === 0) recordIndex(c, base, position, at);
  return isConstant(base) ? folded(node) : node;
}

function recordIndex(c: Context, array: Expression, position: number, at: SourceLocation): void {
  const dimension = declaredDimension(array);
  if (!dimension) return;
  const { variable, depth } = dimension;
  if (depth === 0) variable.highestIndex = Math.max(variable.highestIndex, position);
  else variable.highestInnerIndex = Math.max(variable.highestInnerIndex, position);
  const bound = variable.builtin && (depth > 0 || !variable.perVertex) ? arrayBounds[variable.name] : undefined;
  if (bound && position >= c.limits.get(bound)) {
    c.error(at, `index ${position} of '${variable.name}' is not less than ${bound} (${c.limits.get(bound)})`);
  }
}

function checkDynamicIndex(c: Context, array: Expression, index: Expression): void {
  const { language } = c;
  const at = index.location;
  const root = accessRoot(array);
  const variable = root.kind === 'variable' ? root.variable : undefined;
  const element = withoutArrays(array.type);
  const ofBlocks = element.kind === 'struct' && element.name === variable?.block?.name;
  const ofResources = ofBlocks || isDescriptor(element);
  if (memberCount(array.type) === 0 && !isRuntimeArray(array)) {
    if (ofResources && variable && language.api === 'vulkan') {
      c.require(features.runtimeDescriptorArrays, at);
      variable.highestIndex = Infinity;
    } else if (!(array === root && variable?.perVertex && language.stage !== 'geometry')) {
      c.reportMissing('layout', at, 'an array with no size takes only constant indices');
    }
  }
  if (memberCount(array.type) === 0 && isRuntimeArray(array)) recordIndex(c, array, Infinity, at);
  if (defaultValue(c, index)) return;
  if (ofResources) checkResourceIndex(c, element, variable, index);
  if (
    language.atLeast(Infinity, 300) &&
    language.stage === 'fragment' &&
    variable?.storage === 'out' &&
    !variable.builtin
  ) {
    c.error(at, `an array of fragment outputs takes only constant indices in ${language.name}`);
  }
}

function checkResourceIndex(c: Context, element: Type, variable: Variable | undefined, index: Expression): void {
  const { es, api, name } = c.language;
  const isImage = element.kind === 'image' && element.usage === 'storage';
  if (es && api === 'opengl' && (isImage || variable?.storage === 'buffer')) {
    c.error(
      index.location,
      `an array of ${isImage ? 'images' : 'buffer blocks'} takes only constant indices in ${name}`,
    );
    return;
  }
  // Before 1.30 and ES 3.00, the index may be that of a loop, which unrolling makes constant.
  const isOldSampler = element.kind === 'image' && !c.language.atLeast(130, 300);
  if (!isOldSampler && (es || !isImage)) c.require(features.dynamicOpaqueIndex, index.location);
}

export function selected(c: Context, name: Token, operand: Expression): Expression {
  const base = operand.type.kind === 'pointer' ? dereference(c, name, operand, operand.type.name) : operand;
  const { type } = base;
  if (type.kind === 'vector' || type.kind === 'scalar') return swizzled(c, name, base);
  if (type.kind !== 'struct') c.fail(name, `${quoted(type)} has no field '${name.text}'`);
  const field = type.fields.findIndex((candidate) => candidate.name === name.text);
  if (field < 0) {
    const names = type.fields.map((candidate) => candidate.name);
    c.fail(name, `${quoted(type)} has no field '${name.text}'`, didYouMean(name.text, names));
  }
  return member(name, base, field);
}

export function member(location: Token, base: Expression, field: number): Expression {
  const node: Member = { kind: 'member', type: memberType(base.type, field), location, base, field };
  return isConstant(base) ? folded(node) : node;
}

function dereference(c: Context, at: Token, operand: Expression, typeName: string): Expression {
  const block = c.referencedBlocks.get(typeName) ?? c.fail(at, `the members of '${typeName}' are not declared yet`);
  return { kind: 'dereference', type: withoutLayout(block), location: at, operand };
}

const componentSets = ['xyzw', 'rgba', 'stpq'];

function swizzled(c: Context, name: Token, base: Expression): Expression {
  const { text } = name;
  const from = base.type;
  const letters = componentSets.find((set) => set.includes(text[0]));
  if (!letters || !isNumeric(from)) c.fail(name, `${quoted(from)} has no field '${text}'`);
  if (from.kind === 'scalar') c.require(features.scalarSwizzle, name);
  if (text.length > 4) c.fail(name, `the swizzle '${text}' has more than four components`);
  const components: number[] = [];
  for (const letter of text) {
    const component = letters.indexOf(letter);
    if (component < 0) c.fail(name, `the swizzle '${text}' must take all of its letters from '${letters}'`);
    if (component >= from.rows) c.fail(name, `${quoted(from)} has no component '${letter}'`);
    components.push(component);
  }
  const node: Swizzle = {
    kind: 'swizzle',
    type: numericType(from.base, text.length),
    location: name,
    base,
    components,
  };
  return isConstant(base) ? folded(node) : node;
}

export function lengthOf(c: Context, at: Token, operand: Expression): Expression {
  const { type } = operand;
  if (cooperative.isMatrix(type)) return { kind: 'length', type: intType, location: at, operand };
  if (type.kind !== 'array' && type.kind !== 'matrix' && type.kind !== 'vector') {
    c.fail(at, `${quoted(type)} has no 'length()'`);
  }
  c.require(type.kind === 'array' ? features.arrayLength : features.vectorLength, at);
  const count = memberCount(type);
  if (count === 0 && !isRuntimeArray(operand)) {
    const { variable, depth } = declaredDimension(operand) ?? {};
    if (variable?.perVertex && depth === 0) {
      c.reportMissing('layout', at, "this array has no 'length()' until a layout gives its size");
      throw new Abandon();
    }
    c.require(features.linkTimeLength, at);
  }
  if (type.kind === 'array' && (count === 0 || type.specLength)) {
    return { kind: 'length', type: intType, location: at, operand };
  }
  const length = constant(intType, [count], at);
  const { kind } = accessRoot(operand);
  const hasEffects = kind === 'call' || kind === 'assign' || kind === 'sequence';
  return hasEffects ? { kind: 'sequence', type: intType, location: at, operands: [operand, length] } : length;
}
