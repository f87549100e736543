/** Gives each array that has no size the least that its indices need. */
import { arrayType, layOut, memberCount, structType, withoutArrays, type Type } from '@tepui/core';
import { layoutRules, misplacedRuntimeArray } from '../checker/blocks.js';
import { fitVertices, vertexCount } from '../checker/stage-layout.js';
import { elementAt, isUnsized, withElement } from '../checker/types.js';
import type { Variable } from '../ir/index.js';
import type { Reporter } from '../source/reporter.js';
import type { MergedStage } from './merge.js';

/** An index of `Infinity` marks an array of resources whose size is known only at run time. */
function sizedFor(type: Type, highestIndex: number): Type {
  if (type.kind !== 'array' || type.length > 0 || highestIndex === Infinity) return type;
  return arrayType(type.element, Math.max(highestIndex, 0) + 1);
}

export function sizeVariable(variable: Variable, reporter: Reporter): void {
  const { block, highestIndex, highestInnerIndex, location, name } = variable;
  if (block?.packing) sizeMembers(variable, reporter);
  if (variable.type.kind !== 'array') return;
  const rank = block?.rank ?? 0;
  const inner = sizedFor(elementAt(variable.type, rank), rank > 0 ? highestInnerIndex : highestIndex);
  if (isUnsized(variable.type)) variable.type = sizedFor(withElement(variable.type, inner, rank), highestIndex);
  for (const [type, index] of [
    [variable.type, highestIndex],
    [inner, highestInnerIndex],
  ] as const) {
    const size = memberCount(type);
    if (size > 0 && index >= size && index < Infinity) {
      reporter.error(location, `'${name}' has size ${size}, but is indexed by ${index} in another shader`);
    }
  }
}

function sizeMembers(variable: Variable, reporter: Reporter): void {
  const { block, storage } = variable;
  const contents = withoutArrays(variable.type);
  if (!block?.packing || contents.kind !== 'struct' || !contents.origin) return;
  const members = storage === 'buffer' || storage === 'shader-record' ? block.members.slice(0, -1) : block.members;
  if (!contents.fields.slice(0, members.length).some(({ type }) => isUnsized(type))) return;
  for (const member of members) {
    const hasImpliedSize = member.highestIndex >= 0 && member.highestIndex < Infinity;
    if (storage === 'buffer' && isUnsized(member.type) && !hasImpliedSize) {
      reporter.error(member.location, misplacedRuntimeArray, 'another takes its size from constant indices alone');
    }
    sizeVariable(member, reporter);
  }
  const fields = contents.origin.fields.map((field, i) => ({ ...field, type: block.members[i].type }));
  variable.type = withElement(
    variable.type,
    layOut(structType(contents.name, fields), layoutRules(block.packing)).type,
  );
}

export function sizeArrays({ stage, layout, variables, units }: MergedStage, reporter: Reporter): void {
  const maxPatchVertices = units[0].contents.limits.get('gl_MaxPatchVertices');
  for (const variable of variables) {
    const count = variable.perVertex ? vertexCount(stage, variable, layout, maxPatchVertices) : undefined;
    const problem = count === undefined ? undefined : fitVertices(variable, count);
    if (problem) reporter.error(variable.location, problem);
    else sizeVariable(variable, reporter);
  }
}
