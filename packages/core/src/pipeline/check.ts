import { CompileError } from '../diagnostics.js';
import { FeatureState, type ClaimIndex } from './feature-state.js';
import { covers, type Feature, type FrontEnd } from './feature.js';
import { flatten, type Pass, type PassDefinition, type Step } from './pass.js';

/** What a pipeline's steps are checked against: where its input comes from, and where its output goes. */
export interface PipelineEnds {
  readonly frontEnd: FrontEnd;
  readonly target?: { readonly name: string; readonly rejects: readonly Feature[] };
  /** Lists the passes to suggest. It is called only when one is missing. */
  readonly known?: () => readonly PassDefinition[];
}

/** A need that the steps leave unmet, and the error for a program that has it. */
export interface UnmetNeed {
  readonly feature: Feature;
  readonly error: () => CompileError;
}

/**
 * Throws a `CompileError` that names the pass to add or move, unless `steps` work on whatever the front end makes. Needs
 * depend on the program, so those that are unmet are returned.
 */
export function checkPipeline(
  steps: readonly Step[],
  claims: ClaimIndex,
  { frontEnd, target, known }: PipelineEnds,
): UnmetNeed[] {
  // Each `repeat` is listed twice, so that its first passes are also checked against what its last ones introduce.
  const passes = flatten(steps, 2);
  const state = new FeatureState(frontEnd, claims);

  const unmet: UnmetNeed[] = [];

  const refusal = (user: string, feature: Feature, position: number) => {
    const before = passes.slice(0, position);
    const origin = before.findLast((pass) => feature.fragile === true || covers(pass.introduces, feature));
    const source = origin
      ? `'${origin.name}' ${feature.fragile ? 'may leave' : 'introduces'}`
      : feature.isNeed
        ? 'this program has'
        : `the ${frontEnd.name} front end may produce`;
    const message = `impossible pipeline: ${user} rejects '${feature.name}', which ${source}`;
    const place = `${origin ? `after '${origin.name}' and ` : ''}before ${user}`;
    const hint = remedy(feature, passes.slice(position), known?.() ?? [], place);
    return CompileError.of('invalid', message, undefined, hint);
  };
  const demand = (user: string, rejects: readonly Feature[], position: number) => {
    for (const feature of rejects) {
      if (!state.mayContain(feature)) continue;
      if (!feature.isNeed) throw refusal(user, feature, position);
      unmet.push({ feature, error: () => refusal(user, feature, position) });
    }
  };

  passes.forEach((pass, position) => {
    // The earlier passes have been checked, so the previous one has the highest IR level so far.
    const floor = position > 0 ? passes[position - 1].ir : frontEnd.ir;
    if (pass.ir.level < floor.level) checkLevel(pass, passes.slice(0, position), frontEnd);
    if (pass.rejects.length > 0) demand(`'${pass.name}'`, pass.rejects, position);
    state.apply(pass);
  });
  if (target) demand(`the ${target.name} target`, target.rejects, passes.length);
  return unmet;
}

function remedy(feature: Feature, later: readonly Pass[], known: readonly PassDefinition[], place: string): string {
  const misplaced = later.find((pass) => covers(pass.removes, feature));
  if (misplaced) return `move '${misplaced.name}' ${place}`;
  const names = known.filter((define) => covers(define().removes, feature)).map(({ passName }) => `'${passName}'`);
  return `add ${names.length > 0 ? names.join(' or ') : `a pass that removes '${feature.name}'`} ${place}`;
}

function checkLevel(pass: Pass, before: readonly Pass[], frontEnd: FrontEnd): void {
  const problem = `impossible pipeline: '${pass.name}' works on ${pass.ir.name}`;
  if (pass.ir.level < frontEnd.ir.level) {
    const message = `${problem}, which the ${frontEnd.name} front end does not make`;
    throw CompileError.of('invalid', message, undefined, `remove '${pass.name}'`);
  }
  const higher = before.find((earlier) => earlier.ir.level > pass.ir.level);
  if (!higher) return;
  const message = `${problem}, but follows '${higher.name}', which works on ${higher.ir.name}`;
  throw CompileError.of('invalid', message, undefined, `move '${pass.name}' before '${higher.name}'`);
}
