import { Access, typeName, withoutArrays, type Note } from '@tepui/core';
import { didYouMean, sameType } from '@tepui/core/unstable';
import {
  availableOverloads,
  builtinFunctionNames,
  builtinOverloads,
  isAvailable,
  type BuiltinSignature,
} from '../builtins/functions/index.js';
import { Variable, type BuiltinCall, type Expression, type ShaderFunction } from '../ir/index.js';
import { features } from '../language/features.js';
import { Abandon, noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { checkBuiltinCall } from './builtin-calls.js';
import { constant, folded, isConstant } from './constants.js';
import type { Context } from './context.js';
import { tryConvert } from './conversions.js';
import { accessOf, checkWritable } from './lvalues.js';
import { refuseKeyword } from './names.js';
import { bestOverloads, signatureText, takesExactly, type Overload } from './overloads.js';
import { tensorCall } from './tensors.js';
import { checkReference } from './verbatim.js';

type Callee = ShaderFunction | BuiltinSignature;

export function visibleBuiltins(c: Context, name: string): readonly BuiltinSignature[] {
  let overloads = c.builtinOverloads.get(name);
  if (!overloads) {
    const own = c.instructions.get(name) ?? [];
    const isHidden = ({ parameters }: Overload) => own.some((instruction) => takesExactly(instruction, parameters));
    overloads = [...own, ...availableOverloads(name, c.language).filter((builtin) => !isHidden(builtin))];
    c.builtinOverloads.set(name, overloads);
  }
  return overloads;
}

/** The built-in overload that takes exactly these types. Most calls have one, and so skip overload resolution. */
function exactBuiltin(c: Context, name: string, operands: readonly Expression[]): Callee | undefined {
  if (c.unit.functions.has(name) || c.instructions.has(name)) return undefined;
  for (const overload of builtinOverloads(name)) {
    if (takesExactly(overload, operands) && isAvailable(overload, c.language)) return overload;
  }
  return undefined;
}

function candidatesFor(c: Context, name: string): readonly Callee[] {
  const own = c.unit.functions.get(name);
  if (!own) return visibleBuiltins(c, name);
  // Before GLSL 1.30 the built-ins live in an outer scope, so that one declaration hides them all.
  if (!c.language.atLeast(130, 100)) return own;
  const builtins = visibleBuiltins(c, name);
  if (builtins.length === 0) return own;
  return [...own, ...builtins.filter((builtin) => !own.some((mine) => takesExactly(mine, builtin.parameters)))];
}

/**
 * Shaders before 1.30 call `min` and its kin on integers, and expect an integer. By the specification they get a float,
 * so the later overload is taken only on a second attempt at a source that is otherwise invalid.
 */
function earlyIntegerOverload(c: Context, name: Token, operands: readonly Expression[]): Callee | undefined {
  const { text } = name;
  if (c.language.atLeast(130, 100) || !/^(min|max|clamp|abs|sign)$/.test(text) || c.unit.functions.has(text)) {
    return undefined;
  }
  const exact = builtinOverloads(text).find((overload) => takesExactly(overload, operands));
  const closed = exact?.gates.find((gate) => !c.has(gate));
  if (!closed) return undefined;
  c.callsEarlyIntegerOverloads = true;
  if (!c.takesEarlyIntegerOverloads) return undefined;
  c.reporter.tolerate(name, c.refusal(`'${text}' on integers`, closed));
  return exact;
}

export function called(c: Context, name: Token, operands: Expression[]): Expression {
  const hiding = c.scopes.find(name.text);
  if (hiding && c.language.version !== 110) {
    c.fail(name, `'${name.text}' is not a function`, noteAt(hiding.location, 'it is declared here'));
  }
  const onTensor = c.typeNeeds.size > 0 && c.has(features.tensors) && tensorCall(c, name, operands);
  if (onTensor) return onTensor;
  const callee =
    exactBuiltin(c, name.text, operands) ??
    earlyIntegerOverload(c, name, operands) ??
    resolve(c, name, candidatesFor(c, name.text), operands);
  passArguments(c, callee, operands);
  if ('body' in callee) {
    const caller = c.function?.definition;
    const { callees } = c.unit;
    callees.set(caller, (callees.get(caller) ?? new Set()).add(callee));
    return { kind: 'call', type: callee.returnType, location: name, callee, operands };
  }
  const node: BuiltinCall = {
    kind: 'builtin-call',
    type: callee.returnType,
    location: name,
    signature: callee,
    operands,
  };
  checkBuiltinCall(c, node);
  if (!operands.every(isConstant) || !c.language.atLeast(120, 100)) return node;
  if (!callee.spirv && /^(dFd|fwidth)/.test(callee.name)) {
    const zeros = operands[0].value.map(() => 0);
    return constant(node.type, zeros, name);
  }
  return callee.pure ? folded(node) : node;
}

export function subroutineCalled(
  c: Context,
  name: Token,
  selector: Expression,
  prototype: ShaderFunction,
  operands: Expression[],
): Expression {
  if (selector.type.kind === 'array') c.fail(name, `'${name.text}' is an array of subroutines, and needs an index`);
  passArguments(c, resolve(c, name, [prototype], operands), operands);
  const { returnType: type, name: subroutineType } = prototype;
  return { kind: 'subroutine-call', type, location: name, selector, subroutineType, candidates: [], operands };
}

function resolve<T extends Callee>(c: Context, name: Token, candidates: readonly T[], operands: Expression[]): T {
  const best = bestOverloads(c.language, candidates, operands);
  if (best.length === 1) return best[0];
  const call = `'${name.text}(${operands.map(({ type }) => typeName(type)).join(', ')})'`;
  if (best.length > 1) c.fail(name, `the call ${call} is ambiguous`, ...candidateNotes(best, operands));
  if (c.doubtfulNames.has(name.text)) throw new Abandon();
  const everywhere = builtinOverloads(name.text);
  const elsewhere =
    bestOverloads(c.language, everywhere, operands).at(0) ?? (candidates.length > 0 ? undefined : everywhere.at(0));
  const closed = elsewhere?.gates.find((gate) => !c.has(gate));
  if (closed) c.fail(name, c.refusal(call, closed));
  if (candidates.length > 0) {
    c.fail(name, `no overload matches the call ${call}`, ...candidateNotes(candidates, operands));
  }
  refuseKeyword(c, name);
  const known = [...c.unit.functions.keys(), ...builtinFunctionNames()];
  return c.fail(name, `undeclared function '${name.text}'`, didYouMean(name.text, known));
}

const mostCandidatesShown = 8;

/** Lists candidates, the likeliest first. */
function candidateNotes(candidates: readonly Callee[], operands: readonly Expression[]): (Note | string)[] {
  const distance = ({ parameters }: Overload): number =>
    Math.abs(parameters.length - operands.length) * 2 +
    operands.reduce(
      (sum, { type }, i) => sum + (sameType(parameters.at(i)?.type ?? type, type) ? 0 : i === 0 ? 5 : 1),
      0,
    );
  const shown = candidates.toSorted((a, b) => distance(a) - distance(b)).slice(0, mostCandidatesShown);
  const notes = shown.map((candidate) => {
    const message = `candidate: ${signatureText(candidate)}`;
    return 'body' in candidate ? noteAt(candidate.location, message) : message;
  });
  return candidates.length > shown.length ? [...notes, `and ${candidates.length - shown.length} more`] : notes;
}

const qualifiersKept = ['coherent', 'volatile', 'readonly', 'writeonly', 'restrict'] as const;

/** Converts the arguments in place, and checks those that are written or that carry memory qualifiers. */
function passArguments(c: Context, { parameters }: Callee, operands: Expression[]): void {
  for (let i = 0; i < operands.length; i++) {
    const parameter = parameters[i];
    const operand = operands[i];
    if (parameter instanceof Variable && parameter.layout.passing) {
      if (!sameType(operand.type, parameter.type)) c.error(operand.location, `'${parameter.name}' takes no conversion`);
      checkReference(c, operand, `'${parameter.name}'`);
    } else if (parameter.direction === 'in') operands[i] = tryConvert(c, operand, parameter.type) ?? operand;
    else checkWritable(c, operand, operand.location);
    if (parameter instanceof Variable && withoutArrays(parameter.type).kind === 'image') {
      checkImageArgument(c, parameter, operand);
    }
  }
}

function checkImageArgument(c: Context, parameter: Variable, operand: Expression): void {
  const lost = qualifiersKept.find((name) => accessOf(operand) & ~parameter.access & Access[name]);
  if (lost && (lost !== 'restrict' || !c.language.atLeast(420, 310))) {
    c.error(operand.location, `this image is '${lost}', so its parameter must be too`);
  }
}
