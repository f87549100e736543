/** The code generator: every step from lowered NIR to machine code. */
import type { CompiledShader, TargetContext } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Launch, Rdna3Options, Varying } from './abi.js';
import { allocate, registerLimits, schedule } from './allocate.js';
import { Rdna3Shader } from './compiled-shader.js';
import { assemble } from './finish/assemble.js';
import { simplifyBranches } from './finish/branches.js';
import type { Code } from './finish/code.js';
import { formDualIssuePairs } from './finish/dual-issue.js';
import { emit } from './finish/emit.js';
import { insertHazardWaits } from './finish/hazards.js';
import { insertClauses, insertDelays } from './finish/hints.js';
import { peephole } from './finish/peephole.js';
import { shorten } from './finish/shorten.js';
import { insertWaits } from './finish/waits.js';
import { describeLaunch } from './launch.js';
import { select } from './select/select.js';
import { legalize } from './ssa/legalize.js';
import { optimize } from './ssa/optimize.js';

/** @param wanted For a vertex shader, what the fragment shader reads, if that is known. */
export function generate(
  shader: Shader,
  options: Rdna3Options,
  context: TargetContext,
  wanted?: readonly Varying[],
): CompiledShader<Launch> {
  const { phase, reflection, validate } = context;
  const selected = phase('rdna3-select', () => select(shader, options, reflection, wanted));
  const { program } = selected.selection.b;
  const { arena } = program;
  const useCounts = phase('rdna3-optimize', () => optimize(program));
  const layout = selected.selection.args.layOut(useCounts);
  phase('rdna3-legalize', () => legalize(program));
  const limits = registerLimits(shader, options);
  const liveness = phase('rdna3-schedule', () => schedule(program, limits));
  const allocated = phase('rdna3-allocate', () =>
    allocate(program, liveness, limits, shader.info.scratchSize ?? 0, validate),
  );
  const code = phase('rdna3-emit', () => tidy(emit(program, allocated)));
  phase('rdna3-dual-issue', () => formDualIssuePairs(code, arena));
  phase('rdna3-waits', () => insertWaits(code, arena));
  phase('rdna3-hazards', () => insertHazardWaits(code, arena));
  phase('rdna3-clauses', () => insertClauses(code));
  phase('rdna3-delays', () => insertDelays(code, arena));
  const { list, words } = phase('rdna3-encode', () => assemble(code, validate));

  const launch = describeLaunch(selected, layout, allocated, reflection);
  return new Rdna3Shader(launch, reflection, list, words, allocated);
}

/** Removing a branch leaves changes of `exec` dead, and removing those may leave another branch with nothing to skip. */
function tidy(emitted: Code): Code {
  let code = emitted;
  for (let round = 0; round < 3; round++) {
    code = simplifyBranches(code);
    if (!peephole(code) || code.length === 1) break;
  }
  shorten(code);
  return code;
}
