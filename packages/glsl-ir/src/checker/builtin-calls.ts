/** What built-in functions ask of their arguments and of their place, beyond types. */
import { Access } from '@tepui/core';
import type { Demand } from '../builtins/functions/index.js';
import { accessRoot, type BuiltinCall, type Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { defaultValue } from './constants.js';
import type { Context } from './context.js';
import { accessOf, checkWritable } from './lvalues.js';
import { checkOrdering } from './ordering.js';
import { checkPayloadArgument } from './payloads.js';
import { checkReference, literalOf } from './verbatim.js';

const interlockCalls = ['beginInvocationInterlockARB', 'endInvocationInterlockARB'];

export function checkBuiltinCall(c: Context, call: BuiltinCall): void {
  const { signature, operands, location } = call;
  const { name, parameters } = signature;
  if (c.warnedExtensions.size > 0) for (const gate of signature.gates) c.noteUse(gate, location);
  for (let i = 0; i < parameters.length; i++) {
    const { demand, access } = parameters[i];
    if (demand) demands[demand](c, operands[i], `argument ${i + 1} of '${name}'`, name);
    const refused = access ? access & accessOf(operands[i]) : 0;
    if (refused) {
      const qualifier = refused & Access.readonly ? 'readonly' : 'writeonly';
      c.error(operands[i].location, `'${name}' cannot take an image that is '${qualifier}'`);
    }
  }
  if (name === 'EmitStreamVertex' || name === 'EndStreamPrimitive') {
    c.unit.streamUses.set(Number(defaultValue(c, operands[0])?.[0] ?? 0) | 0, location);
  }
  if (signature.family === 'numeric' || signature.family === 'texture') return;
  if (parameters.at(-1)?.demand === 'ordering') checkOrdering(c, call);
  const interlockCall = interlockCalls.indexOf(name);
  if (interlockCall >= 0 && interlockCall !== c.interlockCalls++) {
    c.error(location, `a shader calls '${interlockCalls.join("' once, and then '")}' once`);
  }
  if (interlockCall >= 0 || (name === 'barrier' && c.language.stage === 'tess-control')) {
    const state = c.function;
    if (state?.definition.name !== 'main' || state.hasReturned || state.loops + state.switches + state.branches > 0) {
      c.error(location, `here '${name}' must be called in 'main', outside control flow and before any 'return'`);
    }
  }
}

type Check = (c: Context, argument: Expression, subject: string, callee: string) => void;

function constantWithin(c: Context, argument: Expression, subject: string, least: number, most: number): void {
  const value = defaultValue(c, argument);
  if (!value) c.error(argument.location, `${subject} must be a constant expression`);
  else if (most < Infinity && value.some((bits) => (Number(bits) | 0) < least || (Number(bits) | 0) > most)) {
    c.error(argument.location, `${subject} must be from ${least} to ${most}`);
  }
}

const checkLiteral: Check = (c, argument, subject) => {
  if (argument.kind !== 'constant') c.fail(argument.location, `${subject} must be a plain constant expression`);
};

const demands: Readonly<Record<Demand, Check>> = {
  constant: (c, argument, subject) => constantWithin(c, argument, subject, -Infinity, Infinity),
  component: (c, argument, subject) => constantWithin(c, argument, subject, 0, 3),
  'texel-offset': (c, argument, subject) => {
    if (argument.kind !== 'constant' && c.has(features.dynamicTexelOffset)) return;
    const { limits } = c;
    constantWithin(
      c,
      argument,
      subject,
      limits.get('gl_MinProgramTexelOffset'),
      limits.get('gl_MaxProgramTexelOffset'),
    );
  },
  'gather-offset': (c, argument, subject) => {
    if (!c.has(features.dynamicGatherOffset)) constantWithin(c, argument, subject, -Infinity, Infinity);
  },
  literal: checkLiteral,
  ordering: checkLiteral,
  memory: (c, argument, subject, callee) => {
    const root = accessRoot(argument);
    const storage =
      root.kind === 'dereference' ? 'buffer' : root.kind === 'variable' ? root.variable.storage : undefined;
    if (storage !== 'buffer' && storage !== 'shared' && storage !== 'task-payload') {
      c.fail(argument.location, `${subject} must be in a buffer or in shared memory`);
    }
    if (callee !== 'atomicLoad') checkWritable(c, argument, argument.location);
  },
  payload: checkPayloadArgument,
  reference: checkReference,
  word: literalOf,
  interpolant: (c, argument, subject) => {
    const root = accessRoot(argument);
    if (root.kind !== 'variable' || root.variable.storage !== 'in') {
      c.fail(argument.location, `${subject} must be an input of the shader`);
    }
    if (argument.kind === 'swizzle') c.require(features.swizzledInterpolant, argument.location);
  },
};
