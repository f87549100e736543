/** An `Invariant` output must get the same value in any shader that computes it alike, so no optimisation may change it. */
import { FloatControls, forEachInstr, intrinsics } from '@tepui/nir';
import type { Block, Instr, Shader, Variable } from '@tepui/nir';
import { nextBlock } from '@tepui/nir/unstable';

type Dependency = Instr | Variable;

/** Makes exact whatever can reach such an output: through values, variables, arguments, or any branch. */
export function markInvariantCode(shader: Shader): void {
  const needed = new Set<Dependency>(shader.variables.filter(({ mode, invariant }) => mode === 'output' && invariant));
  if (needed.size === 0) return;
  const writers = writersOf(shader);
  for (const fn of shader.functions) {
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      if (block.next?.kind === 'if') needed.add(block.next.condition);
    }
  }
  // The set grows while it is walked.
  for (const item of needed) {
    if ('mode' in item) {
      for (const writer of writers.get(item) ?? []) needed.add(writer);
      continue;
    }
    if (item.kind === 'alu') item.controls |= FloatControls.exact;
    if (item.kind === 'deref' && item.data.variable) needed.add(item.data.variable);
    for (const source of item.sources()) needed.add(source);
  }
}

/** What each variable can get its value from. An argument and its parameter are the same storage. */
function writersOf(shader: Shader): ReadonlyMap<Variable, readonly Dependency[]> {
  const writers = new Map<Variable, Dependency[]>();
  const note = (variable: Variable | null, writer: Dependency): void => {
    if (variable && !writers.get(variable)?.push(writer)) writers.set(variable, [writer]);
  };
  const rootOf = (pointer: Instr): Variable | null => (pointer.kind === 'deref' ? pointer.data.variable : null);
  for (const fn of shader.functions) {
    forEachInstr(fn, (instr) => {
      if (instr.op === intrinsics.store_deref || instr.op === intrinsics.copy_deref) note(rootOf(instr.src(0)), instr);
      if (instr.kind !== 'call') return;
      instr.data.params.forEach((parameter, i) => {
        note(parameter, instr.src(i));
        note(rootOf(instr.src(i)), parameter);
      });
    });
  }
  return writers;
}
