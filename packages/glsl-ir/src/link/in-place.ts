/**
 * Linking copies a unit, since a unit may serve many programs, and since sizing arrays and resolving calls change code.
 * Most often neither applies: a stage has one source, which is compiled for this program alone and is complete by
 * itself. Its own tree then becomes the linked shader's.
 */
import { isUnsized } from '../checker/types.js';
import type { GlslShader, ShaderFunction, Variable } from '../ir/index.js';
import type { Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import { calleesFirst } from './call-graph.js';
import type { MergedStage } from './merge.js';

/** Whether its size may come later than its first use. Inputs and outputs get theirs in many ways. */
function mayBeSizedLate({ type, storage, block, builtin, used }: Variable): boolean {
  if (storage === 'in' || storage === 'out') return type.kind === 'array' && (used || !builtin);
  if (!block) return isUnsized(type);
  const runtimeArray = storage === 'buffer' ? block.members.at(-1) : undefined;
  return isUnsized(type) || block.members.some((member) => member !== runtimeArray && isUnsized(member.type));
}

const isOrdinary = ({ defined, subroutineTypes }: ShaderFunction) => defined && subroutineTypes.length === 0;

/** Whether linking would change none of its code, and find nothing missing. */
export function isComplete({ contents: { awaitsLinking, variables, functions } }: GlslUnit): boolean {
  if (awaitsLinking || !functions.has('main')) return false;
  for (const overloads of functions.values()) if (!overloads.every(isOrdinary)) return false;
  return !variables.some((variable) => variable.subroutineType ?? mayBeSizedLate(variable));
}

export function linkInPlace({ stage, units, layout, variables }: MergedStage, reporter: Reporter): GlslShader {
  const { language, contents } = units[0];
  const { callees, initializers, usesPrecise } = contents;
  const [main] = contents.functions.get('main') ?? [];
  if (initializers.length > 0) Object.assign(main, { body: initializers.concat(main.body) });
  const calleesOf = (caller: ShaderFunction) => [
    ...((caller === main ? callees.get(undefined) : undefined) ?? []),
    ...(callees.get(caller) ?? []),
  ];
  const functions = callees.size > 0 ? calleesFirst([main], calleesOf, reporter) : [main];
  return { stage, linked: true, language, layout, variables, functions, main, usesPrecise };
}
