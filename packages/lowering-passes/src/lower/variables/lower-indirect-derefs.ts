import { memberCount, scalarCount, stages as allStages, type Stage } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';
import { asDeref, definePass, derefPath, features, intrinsics, is, isOneOf, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, DerefInstr, Intrinsic, IntrinsicInstr, Value, Variable, VariableMode } from '@tepui/nir';
import { Cloner } from '@tepui/nir/unstable';
import { needs } from '../../needs.js';
import { isIndirect, variablesWithVaryingStores } from '../../shared/varying-stores.js';

const defaults = {
  modes: ['local'] as readonly VariableMode[],
  /** The stages to work on. With none, all. */
  stages: [] as readonly Stage[],
  /** Larger variables are left alone, for a target that can put them in scratch memory. */
  maxScalars: Infinity,
  /** The same for tables of constants, which each invocation would have to write to scratch memory first. */
  maxConstantScalars: 1024,
};

const reads = [
  intrinsics.load_deref,
  intrinsics.interp_deref_at_centroid,
  intrinsics.interp_deref_at_sample,
  intrinsics.interp_deref_at_offset,
];

/**
 * Registers cannot be indexed, so an access at a variable index becomes an access to each element, and selects. An
 * index out of bounds reads some element and writes none. The vertex index of a per-vertex variable is left as it is,
 * and so is a variable whose size `specialize` has yet to fix.
 */
export const lowerIndirectDerefs = definePass({
  name: 'lower-indirect-derefs',
  summary: 'Replaces variable indices by selects between constant ones.',
  defaults,
  choices: { modes: Object.keys(features.derefs), stages: allStages },
  looksFor: ({ stages }) => [
    stages.length > 0
      ? ({ stage, functions }) => stages.includes(stage) && functions.some(({ census }) => census.has('array'))
      : 'array',
  ],
  rejects: [features.copies],
  removes: ({ modes }) =>
    Object.entries(needs.indirect).flatMap(([mode, need]) => (modes.some((own) => own === mode) ? need : [])),
  introduces: [features.vectorAlu, features.vecs, features.phis, needs.localVariables],
  run(shader, { modes, stages, maxScalars, maxConstantScalars }) {
    if (stages.length > 0 && !stages.includes(shader.stage)) return false;
    let varying: Set<Variable | null> | undefined;
    const isChosen = (variable: Variable) => {
      if (isSpecSized(variable.type)) return false;
      const size = scalarCount(variable.type);
      if (size <= maxScalars) return size > 0;
      if (size > maxConstantScalars || variable.mode !== 'local') return false;
      return !(varying ??= variablesWithVaryingStores(shader)).has(variable);
    };
    return rewriteIntrinsics(shader, (b, access) => {
      const stores = is(access, intrinsics.store_deref);
      if (!stores && !isOneOf(access, reads)) return undefined;
      const deref = asDeref(access.src(0));
      const { variable, mode } = deref.data;
      if (!variable || !modes.includes(mode)) return undefined;
      const path = derefPath(deref);
      const first = path.findIndex((step, depth) => isIndirect(step) && !(variable.perVertex && depth === 1));
      if (first < 0 || !isChosen(variable)) return undefined;
      if (!stores) return read(b, access, path[first - 1], path.slice(first));
      write(b, access, path[first - 1], path.slice(first), undefined);
      return null;
    });
  },
});

function read(b: Builder, access: IntrinsicInstr, parent: DerefInstr, steps: readonly DerefInstr[]): Value {
  if (steps.length === 0) {
    const cloner = new Cloner(b);
    cloner.values.set(access.src(0), parent);
    return cloner.instr(access);
  }
  const [step, ...rest] = steps;
  if (!isIndirect(step)) return read(b, access, b.derefFollower(parent, step), rest);
  const length = memberCount(parent.data.type);
  const elements = Array.from({ length }, (_, i) => read(b, access, b.derefMember(parent, i), rest));
  return select(b, step.src(1), elements);
}

/** A few elements take a comparison each; more take one for each bit of the index. */
function select(b: Builder, index: Value, elements: readonly Value[]): Value {
  const constant = (value: number) => b.int(value, index.bitSize);
  if (elements.length <= 4) {
    return elements.reduce((chosen, element, i) => b.bcsel(b.ieq(index, constant(i)), element, chosen));
  }
  let level = elements;
  for (let bit = 1; level.length > 1; bit *= 2) {
    const isSet = b.ine(b.iand(index, constant(bit)), constant(0));
    level = level.flatMap((even, i, all) => {
      if (i % 2 === 1) return [];
      return i + 1 < all.length ? b.bcsel(isSet, all[i + 1], even) : even;
    });
  }
  return level[0];
}

function write(
  b: Builder,
  store: Intrinsic<'store_deref'>,
  parent: DerefInstr,
  steps: readonly DerefInstr[],
  when?: Value,
): void {
  if (steps.length === 0) {
    const { writeMask, access } = store.data;
    const emit = (value: Value) => b.store(parent, value, writeMask, access);
    // Writing back the old value is only safe where no other invocation can see it.
    if (!when) emit(store.src(1));
    else if (parent.data.mode === 'local') emit(b.bcsel(when, store.src(1), b.load(parent)));
    else b.ifThen(when, () => emit(store.src(1)));
    return;
  }
  const [step, ...rest] = steps;
  if (!isIndirect(step)) {
    write(b, store, b.derefFollower(parent, step), rest, when);
    return;
  }
  const index = step.src(1);
  for (let i = 0; i < memberCount(parent.data.type); i++) {
    const matches = b.ieq(index, b.int(i, index.bitSize));
    write(b, store, b.derefMember(parent, i), rest, when ? b.iand(when, matches) : matches);
  }
}
