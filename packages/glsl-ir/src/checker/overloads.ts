/** Overload resolution, alike for built-in functions and a shader's own. */
import { isNumeric, typeName, type Type } from '@tepui/core';
import { isSmallFloat, sameType } from '@tepui/core/unstable';
import type { Demand } from '../builtins/functions/index.js';
import type { Direction } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Language } from '../language/language.js';
import { converts } from './conversions.js';

export interface Parameter {
  readonly type: Type;
  readonly direction: Direction;
  readonly demand?: Demand;
}

/** An argument, or a parameter that stands for one. */
interface Typed {
  readonly type: Type;
}

export interface Overload {
  readonly name: string;
  readonly returnType: Type;
  readonly parameters: readonly Parameter[];
}

export function signatureText({ name, returnType, parameters }: Overload): string {
  const list = parameters.map(({ type, direction }) => (direction === 'in' ? '' : `${direction} `) + typeName(type));
  return `${typeName(returnType)} ${name}(${list.join(', ')})`;
}

function identical(a: Type, b: Type): boolean {
  return a === b || (!isNumeric(a) && sameType(a, b));
}

/** Whether the parameters have exactly the types of `typed`. */
export function takesExactly({ parameters }: Overload, typed: readonly Typed[]): boolean {
  if (parameters.length !== typed.length) return false;
  for (let i = 0; i < typed.length; i++) if (!identical(parameters[i].type, typed[i].type)) return false;
  return true;
}

function accepts(language: Language, { type, direction, demand }: Parameter, argument: Type): boolean {
  if (identical(type, argument)) return true;
  if (direction === 'inout' || demand === 'memory' || demand === 'interpolant' || demand === 'reference') return false;
  return direction === 'in' ? converts(language, argument, type) : converts(language, type, argument);
}

/** The best overloads for a call: none if none fits, and several if it is ambiguous. */
export function bestOverloads<T extends Overload>(
  language: Language,
  overloads: readonly T[],
  operands: readonly Typed[],
): T[] {
  for (const overload of overloads) if (takesExactly(overload, operands)) return [overload];
  const viable = overloads.filter(
    ({ parameters }) =>
      parameters.length === operands.length &&
      parameters.every((parameter, i) => accepts(language, parameter, operands[i].type)),
  );
  if (viable.length < 2 || !language.allows(features.rankedOverloads)) return viable;
  const leader = viable.reduce((best, next) => (beats(next, best, operands) ? next : best));
  return viable.every((other) => other === leader || beats(leader, other, operands)) ? [leader] : viable;
}

/** Whether `a` is better than `b` for some argument, and worse for none. */
function beats(a: Overload, b: Overload, operands: readonly Typed[]): boolean {
  const better = (x: Overload, y: Overload): boolean =>
    operands.some(({ type }, i) => betterMatch(matchOf(x.parameters[i], type), matchOf(y.parameters[i], type)));
  return better(a, b) && !better(b, a);
}

type Match = 'exact' | 'promotion' | 'to-float' | 'to-double' | 'other';

function matchOf(parameter: Parameter, argument: Type): Match {
  const [from, to] = parameter.direction === 'in' ? [argument, parameter.type] : [parameter.type, argument];
  if (from === to || !isNumeric(from) || !isNumeric(to)) return 'exact';
  if (isSmallFloat(from.class)) return to.base === 'float' ? 'promotion' : 'other';
  if (from.class === 'float') return from.bitSize * 2 === to.bitSize ? 'promotion' : 'other';
  // As in C, even an unsigned number is promoted to `int`.
  if (from.bitSize < 32 && to.base === 'int') return 'promotion';
  return to.base === 'float' ? 'to-float' : to.base === 'double' ? 'to-double' : 'other';
}

function betterMatch(a: Match, b: Match): boolean {
  if (a === b || b === 'exact') return false;
  return a === 'exact' || a === 'promotion' || (a === 'to-float' && b === 'to-double');
}
