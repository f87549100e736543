/** Declarations of functions and of subroutine types. */
import { withoutArrays, type Type } from '@tepui/core';
import { containsType, sameType } from '@tepui/core/unstable';
import { Variable, type Direction, type ShaderFunction } from '../ir/index.js';
import { features } from '../language/features.js';
import { noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { visibleBuiltins } from './calls.js';
import type { Context } from './context.js';
import { checkLayoutPlace, checkLimit } from './layout-qualifiers.js';
import { blockNamed, checkName, declareName, refuseRedeclaration } from './names.js';
import { takesExactly } from './overloads.js';
import { allowOnly, applyKeywords, dropIdleQualifiers, precisionOf, type Qualifiers } from './qualifiers.js';
import { isTensor } from './tensors.js';
import { containsOpaque, isRayQuery, isUnsized, quoted } from './types.js';
import { isStorageImage } from './uniforms.js';
import type { Declarator } from './variables.js';
import { refuseDecoration } from './verbatim.js';

export function makeParameter(c: Context, q: Qualifiers, type: Type, name: Token | undefined, at: Token): Variable {
  refuseDecoration(c, q, 'a parameter');
  const parameter = new Variable(name?.text ?? '', type, 'parameter', name ?? at);
  const { location } = parameter;
  dropIdleQualifiers(q, type);
  allowOnly(c, q, ['const', 'storage', 'precision', 'precise', 'memory', 'nonuniform', 'passing'], 'a parameter');
  const passing = q.get('passing');
  if (passing) parameter.layout.passing = passing.text === 'spirv_literal' ? 'word' : 'reference';
  applyKeywords(q, parameter);
  const storage = q.get('storage');
  if (storage && !['in', 'out', 'inout'].includes(storage.text)) {
    c.error(storage, `'${storage.text}' is not allowed on a parameter`);
    // A ray query is passed by reference whatever is said, and real shaders call it `inout`.
  } else if (storage && !isRayQuery(type)) parameter.direction = storage.text as Direction;
  parameter.precision = precisionOf(c, q, type, location);
  if (type.kind === 'void') c.fail(location, "a parameter cannot have the type 'void'");
  if (isUnsized(type)) c.fail(location, 'an array that is a parameter needs a size');
  const memory = q.get('memory');
  if (memory && !isStorageImage(withoutArrays(type)) && !isTensor(type)) {
    c.error(memory, `'${memory.text}' is only for images, not ${quoted(type)}`);
  }
  if (parameter.direction !== 'in') {
    if (parameter.readOnly) c.error(location, `a parameter cannot be both 'const' and '${parameter.direction}'`);
    if (containsOpaque(type)) c.error(location, `a parameter of the opaque type ${quoted(type)} can only be 'in'`);
    if (type.kind === 'array' && !c.language.es) c.require(features.arrayValues, location);
  }
  return parameter;
}

/** Gives the function that a prototype or the head of a definition stands for. */
export function declareFunction(
  c: Context,
  head: Declarator,
  parameters: Variable[],
  defines: boolean,
): ShaderFunction {
  const { qualifiers: q, name, type: returnType } = head;
  checkHead(c, head, parameters, defines);
  const declared: ShaderFunction = {
    name: name.text,
    returnType,
    returnPrecision: precisionOf(c, q, returnType, name),
    precise: q.get('precise') !== undefined,
    parameters,
    body: [],
    defined: false,
    subroutineTypes: q.subroutineTypes.map(({ text }) => text),
    subroutineIndex: q.value('index'),
    location: name,
  };
  if (q.get('subroutine') && q.subroutineTypes.length === 0) {
    if (defines) c.error(name, 'a subroutine type has no body');
    declareName(c, name, { kind: 'subroutine-type', prototype: declared });
    c.subroutineTypes.set(name.text, declared);
    return declared;
  }
  checkSubroutine(c, q, declared, defines);
  checkAgainstOthers(c, name, declared);
  const overloads = c.unit.functions.get(name.text) ?? [];
  const earlier = overloads.find((overload) => takesExactly(overload, parameters));
  if (overloads.some((other) => other !== earlier && other.subroutineTypes.length + q.subroutineTypes.length > 0)) {
    c.error(name, `'${name.text}' is a subroutine, and cannot be overloaded`);
  }
  if (!earlier) {
    overloads.push(declared);
    c.unit.functions.set(name.text, overloads);
    return declared;
  }
  const problem = redeclarationProblem(c, earlier, declared, defines);
  if (problem) c.error(name, `'${name.text}' ${problem}`, noteAt(earlier.location, 'it was declared here'));
  if (problem || !defines) return declared;
  return Object.assign(earlier, declared, { precise: earlier.precise || declared.precise });
}

function checkHead(
  c: Context,
  { qualifiers: q, name, type }: Declarator,
  parameters: Variable[],
  defines: boolean,
): void {
  refuseDecoration(c, q, 'the result of a function');
  const literal = parameters.find(({ layout }) => layout.passing === 'word');
  if (literal) c.error(literal.location, "'spirv_literal' is only for the parameters of a 'spirv_instruction'");
  allowOnly(c, q, ['precision', 'precise', 'subroutine', 'nonuniform', 'layout'], 'the result of a function');
  checkLayoutPlace(c, q, 'function');
  checkName(c, name);
  if (!c.atGlobalScope && (defines || c.language.version !== 110)) {
    c.fail(name, 'a function cannot be declared inside another');
  }
  if (isUnsized(type)) c.fail(name, 'an array that a function returns needs a size');
  if (containsOpaque(type)) c.error(name, `a function cannot return the opaque type ${quoted(type)}`);
  if (c.language.es ? containsType(type, (part) => part.kind === 'array') : type.kind === 'array') {
    c.require(features.arrayValues, name);
  }
  if (name.text === 'main' && (type.kind !== 'void' || parameters.length > 0)) {
    c.error(name, "'main' must return 'void' and take no parameters");
  }
}

function checkAgainstOthers(c: Context, name: Token, { parameters }: ShaderFunction): void {
  const { language } = c;
  const binding = c.scopes.findInInnermost(name.text);
  const apart = language.version === 110 && binding?.meaning.kind === 'variable';
  const other = (apart ? undefined : binding) ?? blockNamed(c, name.text);
  if (other) refuseRedeclaration(c, name, other.location);
  if (!language.es) return;
  const builtins = visibleBuiltins(c, name.text);
  if (builtins.some((builtin) => language.version >= 300 || takesExactly(builtin, parameters))) {
    c.error(name, `the built-in function '${name.text}' cannot be declared again in ${language.name}`);
  }
}

/** How two declarations with the same parameter types differ, if they do. */
export function prototypeMismatch(a: ShaderFunction, b: ShaderFunction): string | undefined {
  if (!sameType(a.returnType, b.returnType)) return 'another return type';
  const differs = a.parameters.some((parameter, i) => {
    const other = b.parameters[i];
    return (
      parameter.direction !== other.direction ||
      parameter.readOnly !== other.readOnly ||
      parameter.access !== other.access
    );
  });
  return differs ? 'other qualifiers on its parameters' : undefined;
}

function redeclarationProblem(
  c: Context,
  earlier: ShaderFunction,
  now: ShaderFunction,
  defines: boolean,
): string | undefined {
  const mismatch = prototypeMismatch(earlier, now);
  if (mismatch) return `was declared with ${mismatch}`;
  if (c.language.es && earlier.returnPrecision !== now.returnPrecision) {
    return 'was declared with another return precision';
  }
  if (defines && earlier.defined) return 'is already defined';
  return c.language.version === 100 && !defines && !earlier.defined
    ? 'can have only one prototype in GLSL ES 1.00'
    : undefined;
}

function checkSubroutine(c: Context, q: Qualifiers, declared: ShaderFunction, defines: boolean): void {
  const index = q.item('index');
  if (index?.value !== undefined) {
    if (q.subroutineTypes.length === 0) c.error(index.token, "only a subroutine has an 'index'");
    c.require(features.uniformLocations, index.token, "an 'index' on a subroutine");
    checkLimit(c, index.token, `'index = ${index.value}'`, index.value + 1, 'gl_MaxSubroutines');
  }
  if (q.subroutineTypes.length > 0 && !defines) {
    c.error(declared.location, "'subroutine(...)' needs the function's body");
  }
  for (const typeName of q.subroutineTypes) {
    const meaning = c.scopes.find(typeName.text)?.meaning;
    if (meaning?.kind !== 'subroutine-type') c.fail(typeName, `'${typeName.text}' is not a subroutine type`);
    const { prototype } = meaning;
    const mismatch = takesExactly(prototype, declared.parameters)
      ? prototypeMismatch(prototype, declared)
      : 'other parameters';
    if (mismatch) {
      c.error(
        typeName,
        `the subroutine type '${typeName.text}' has ${mismatch}`,
        noteAt(prototype.location, 'it is declared here'),
      );
    }
  }
}
