import { arrayType, scalarCount, type Type } from '@tepui/core';
import { asDeref, definePass, derefPath, features, forEachInstr, integerRange, intrinsics } from '@tepui/nir';
import type { DerefInstr, NirFunction, Shader, Variable } from '@tepui/nir';
import { needs } from '../needs.js';
import { refreshDerefs } from '../shared/refresh-derefs.js';

const isAlone = ({ stage, info, functions }: Shader): boolean =>
  stage === 'compute' && functions.length === 1 && info.workgroupSize?.every((size) => size === 1) === true;

/**
 * A workgroup of one invocation shares its memory with nobody, so that can live in registers. An array is cut off
 * after the last element that a store can reach, since the rest is undefined. Run it after
 * `lower-compute-system-values`, which makes the local id a constant, and before `lower-explicit-io`.
 */
export const optPrivateShared = definePass({
  name: 'opt-private-shared',
  summary: 'Makes the shared variables of a workgroup of one invocation local.',
  /** A larger variable stays shared, which is faster than scratch memory. */
  defaults: { maxScalars: 64 },
  looksFor: [isAlone],
  rejects: [features.specConstants, features.sharedInitializers],
  introduces: [features.derefs.local, needs.localVariables, needs.indirect.local],
  run(shader, { maxScalars }) {
    if (!isAlone(shader)) return false;
    const moved = new Set<Variable>();
    for (const [variable, lengths] of storedLengths(shader.entry)) {
      const type = cutTo(variable.type, lengths);
      if (scalarCount(type) > maxScalars) continue;
      moved.add(Object.assign(shader.entry.addLocal(variable), { mode: 'local', type }));
    }
    if (moved.size === 0) return false;
    shader.variables = shader.variables.filter((variable) => !moved.has(variable));
    refreshDerefs(shader);
    return true;
  },
});

/** For each shared variable that is only loaded and stored, how far the stores reach in each of its dimensions. */
function storedLengths(fn: NirFunction): Map<Variable, number[]> {
  const candidates = fn.shader.variables.filter(({ mode, sharedBlock }) => mode === 'shared' && !sharedBlock);
  const lengths = new Map(candidates.map((variable): [Variable, number[]] => [variable, []]));
  if (lengths.size === 0) return lengths;
  forEachInstr(fn, (instr) => {
    if (instr.kind === 'deref' || instr.op === intrinsics.load_deref) return;
    for (const source of instr.sources()) {
      const variable = source.kind === 'deref' ? source.data.variable : null;
      const reached = variable && lengths.get(variable);
      if (!reached) continue;
      if (instr.op === intrinsics.store_deref) extend(reached, asDeref(source));
      else lengths.delete(variable);
    }
  });
  return lengths;
}

function extend(lengths: number[], stored: DerefInstr): void {
  const [, ...steps] = derefPath(stored);
  for (let depth = 0; steps.at(depth)?.op === 'array'; depth++)
    lengths[depth] = Math.max(lengths.at(depth) ?? 0, integerRange(steps[depth].src(1)).max + 1);
}

function cutTo(type: Type, [length = 1, ...inner]: readonly number[]): Type {
  return type.kind === 'array' ? arrayType(cutTo(type.element, inner), Math.min(length, type.length)) : type;
}
