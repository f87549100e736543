/** Reads the links of version 1, which release 0.1.0 made. They had one target, and numbered the pipeline's entries. */
import * as z from 'zod/mini';
import { withUniqueNames } from './files.js';
import { allEntries, nameOf, withIds, type Entry, type StepId } from './pipeline.js';
import { entriesShape, sourcesShape, stageShape, type StoredEntry } from './shapes.js';
import type { State } from './state.js';

const prepare = `lower-variable-initializers lower-returns inline-functions lower-global-vars-to-local
  lower-var-copies lower-vars-to-ssa opt-copy-prop opt-dce remove-dead-variables`;
const hardware = `specialize ${prepare} lower-outputs-to-temporaries lower-var-copies lower-system-values
  lower-compute-system-values lower-atomic-counters lower-atomics-to-ssbo lower-explicit-io
  lower-resources`;
const simplify = `repeat repeat lower-vars-to-ssa opt-remove-phis opt-algebraic opt-constant-folding opt-dead-cf
  opt-cse opt-dce opt-if opt-peephole-select opt-loop-jumps`;

/** The names in each target's own pipeline of that time. A link with no edit chose a step by its place in these. */
const ownPipelines = {
  rdna3: `${hardware} lower-subgroups lower-subgroup-masks lower-texture-projection lower-rectangle-textures
    lower-gather-offsets lower-texture-gradients lower-packing repeat opt-matrix-chains opt-dce
    lower-alu-to-scalar lower-phis-to-scalar opt-access repeat repeat lower-vars-to-ssa opt-remove-phis
    opt-algebraic opt-constant-folding opt-forward-memory opt-dead-cf opt-cse opt-dce opt-if opt-peephole-select
    opt-loop-jumps opt-loop-unroll opt-matrix-chains remove-dead-variables lower-alu lower-indirect-derefs
    lower-indirect-derefs lower-vars-to-ssa opt-dce lower-explicit-io lower-io rdna3-lower-arguments
    rdna3-lower-non-uniform rdna3-lower-addresses lower-constant-division lower-integer-division lower-int64
    lower-alu-to-scalar lower-phis-to-scalar lower-io-to-scalar opt-copy-prop opt-cse opt-dce link-varyings
    ${simplify} opt-loop-unroll opt-matrix-chains remove-dead-variables link-varyings link-pack-varyings
    opt-vectorize-memory opt-reassociate opt-licm opt-copy-prop opt-constant-folding opt-cse opt-dce opt-sink
    convert-to-lcssa rdna3-lower-descriptors`,
  vc4: `${hardware} lower-texture-projection lower-rectangle-textures lower-texture-gradients lower-implicit-lod
    lower-packing lower-alu-to-scalar lower-phis-to-scalar ${simplify} opt-loop-unroll opt-matrix-chains
    remove-dead-variables lower-indirect-derefs lower-vars-to-ssa opt-dce lower-io lower-alu-to-scalar
    lower-phis-to-scalar lower-io-to-scalar opt-copy-prop opt-dce link-varyings ${simplify} opt-loop-unroll
    opt-matrix-chains remove-dead-variables link-varyings opt-licm opt-copy-prop opt-constant-folding opt-cse
    opt-dce vc4-refuse lower-constant-division lower-integer-division vc4-lower-noperspective vc4-lower-io
    vc4-lower-uniforms vc4-lower-textures opt-dce convert-to-lcssa vc4-lower-control-flow lower-alu-to-scalar
    lower-phis-to-scalar repeat lower-alu repeat opt-algebraic opt-copy-prop opt-constant-folding opt-cse
    opt-dce vc4-lower-alu vc4-lower-booleans opt-copy-prop opt-constant-folding opt-cse opt-dce`,
  spirv: `${prepare} lower-system-values lower-rectangle-textures pack-varyings ${simplify} remove-dead-variables
    lower-bit-scans restore-initializers`,
};
type Target = keyof typeof ownPipelines;

/** The passes whose work another one now does in the targets' own pipelines. */
const successors: Partial<Record<string, string>> = {
  'opt-algebraic': 'opt-simplify',
  'opt-constant-folding': 'opt-simplify',
  'opt-cse': 'opt-simplify',
  'opt-copy-prop': 'opt-simplify',
  'lower-io-to-scalar': 'lower-io',
};

/** What the front ends then did themselves, or nothing did. An edited pipeline gets each before the pass that is named. */
const laterPasses: Record<Target, Partial<Record<string, string>>> = {
  rdna3: { 'lower-subgroups': 'lower-to-shuffles', 'rdna3-lower-non-uniform': 'lower-discards{waves=true}' },
  vc4: {},
  spirv: { 'pack-varyings': 'lower-discards{demote=false}' },
};

function ownStep(target: Target, place: number): StepId | undefined {
  const names = ownPipelines[target].split(/\s+/).map((name) => ({ pass: name }));
  const id = place < 0 ? undefined : withIds(names).at(place)?.id;
  return id?.replace(/^[^#]+/, (name) => successors[name] ?? name);
}

function withLaterPasses(target: Target, entries: readonly Entry[]): Entry[] {
  const taken = new Set(allEntries(entries).map(({ id }) => id));
  return entries.flatMap((entry) => {
    const pass = entry.id.endsWith('#1') ? laterPasses[target][nameOf(entry)] : undefined;
    return pass === undefined ? entry : [...withIds([{ pass }], taken), entry];
  });
}

const numbersOf = (entries: readonly StoredEntry<number>[]): number[] =>
  entries.flatMap((entry) => [entry.id, ...('repeat' in entry ? numbersOf(entry.repeat) : [])]);

const stored = z.object({
  sources: sourcesShape,
  target: z.enum(['rdna3', 'vc4', 'spirv']),
  pipeline: z.optional(entriesShape(z.int())),
  selected: z.optional(z.int()),
  stage: stageShape,
});

function migrate({ sources: files, target, pipeline, selected = -1, stage }: z.infer<typeof stored>): State {
  const sources = withUniqueNames(files);
  if (!pipeline) return { sources, setups: [{ target }], stage, selected: ownStep(target, selected) };
  const entries = withIds(pipeline);
  const place = numbersOf(pipeline).indexOf(selected);
  const settings = { [target]: { pipeline: withLaterPasses(target, entries) } };
  return {
    sources,
    setups: [{ target, settings }],
    stage,
    selected: place < 0 ? undefined : allEntries(entries)[place].id,
  };
}

export const version1Shape = z.pipe(stored, z.transform(migrate));
