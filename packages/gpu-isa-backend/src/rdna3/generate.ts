/** The code generator: every phase from lowered NIR to machine code. */
import type { CompiledShader, Stage, TargetContext } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import { Arena } from '../machine/arena.js';
import { defaultAddressHigh, type Launch, type Rdna3Options } from './abi.js';
import { allocate, registerLimits, schedule, type Allocated } from './allocate.js';
import { descriptorPlaces, pushConstantBytes } from './binding-model.js';
import type { Chip } from './chip.js';
import { Rdna3Shader } from './compiled-shader.js';
import { assemble, type Assembled } from './finish/assemble.js';
import { printCode, type Code } from './finish/code.js';
import { formDualIssuePairs } from './finish/dual-issue.js';
import { emit } from './finish/emit.js';
import { insertHazardWaits } from './finish/hazards.js';
import { insertClauses, insertDelays } from './finish/hints.js';
import { tidy } from './finish/tidy.js';
import { insertWaits } from './finish/waits.js';
import { print } from './isa/index.js';
import { checkScratch, describeLaunch, type Bindings } from './launch.js';
import { Locator, locationsOf } from './locations.js';
import { runsInGroups, writesPatches } from './lower/lower-groups.js';
import { mergeStages } from './merge-stages.js';
import { optimize } from './optimize/optimize.js';
import { select } from './select/select.js';
import { unsupported } from './select/selection.js';
import { checkLaneMasks } from './ssa/check-masks.js';
import { legalize } from './ssa/legalize.js';
import { printProgram } from './ssa/print.js';
import { Program } from './ssa/program.js';
import { ComputeStage } from './stages/compute.js';
import { FragmentStage } from './stages/fragment.js';
import { HullStage } from './stages/hull.js';
import type { HardwareStage } from './stages/stage.js';
import { VertexStage } from './stages/vertex.js';
import { chipFor } from './wave-size.js';

/** What the shaders of one program share. */
interface Job {
  readonly options: Rdna3Options;
  readonly context: TargetContext;
  readonly bindings: Bindings;
  readonly setCount: number;
}

/** Compiles from the last stage back, so that each stores only the outputs that the next one reads. */
export function generate(
  shaders: readonly Shader[],
  options: Rdna3Options,
  context: TargetContext,
): CompiledShader<Launch>[] {
  const { reflection } = context;
  const bindings = {
    descriptors: descriptorPlaces(options, reflection),
    pushConstantBytes: pushConstantBytes(options, reflection),
    addressHigh: options.addressHigh ?? defaultAddressHigh,
  };
  const job = { options, context, bindings, setCount: new Set(reflection.resources.map(({ set }) => set)).size };
  const compiled: CompiledShader<Launch>[] = [];
  for (const merged of mergeStages(shaders).toReversed())
    compiled.unshift(generateStage(job, merged, compiled.at(0)?.launch));
  return compiled;
}

function hardwareStage(merged: readonly Shader[], chip: Chip, next: Launch | undefined): HardwareStage {
  const last = merged[merged.length - 1];
  if (last.stage === 'compute') return new ComputeStage(last, chip);
  if (last.stage === 'fragment') return new FragmentStage(last, chip);
  if (last.stage !== 'vertex' && !runsInGroups(last)) {
    throw unsupported(
      last,
      `a ${last.stage} shader with no size for its groups`,
      undefined,
      'size-groups must run first',
    );
  }
  if (writesPatches(last)) return new HullStage(merged, chip);
  return new VertexStage(
    merged,
    chip,
    next?.stage === 'fragment' ? next.inputs.map(({ varying }) => varying) : undefined,
  );
}

/** @param next The launch of the stage that follows, if there is one. */
function generateStage(job: Job, shaders: readonly Shader[], next: Launch | undefined): CompiledShader<Launch> {
  const { context } = job;
  const chip = chipFor(shaders, job.options);
  const stages = shaders.map(({ stage }) => stage);
  const stage = stages[stages.length - 1];
  const emitted = selectAndAllocate(job, shaders, chip, hardwareStage(shaders, chip, next));
  const assembled = finish(emitted, chip, context, stage);
  const shader = new Rdna3Shader(stages, emitted.launch, context.reflection, assembled, emitted.allocated, chip);
  return context.locations ? Object.assign(shader, { locations: locationsOf(assembled.list) }) : shader;
}

/** What is left of a stage's machine SSA. */
interface Emitted {
  readonly code: Code;
  readonly constantData: readonly number[];
  readonly allocated: Allocated;
  readonly launch: Launch;
}

/** The phases that work on machine SSA, which can be collected once this returns. */
function selectAndAllocate(
  { options, context, bindings, setCount }: Job,
  shaders: readonly Shader[],
  chip: Chip,
  hardware: HardwareStage,
): Emitted {
  const { stage } = shaders[shaders.length - 1];
  const { phase, validate } = context;
  const program = new Program(chip, registerLimits(chip, hardware.waves, options));
  if (context.locations) program.locator = new Locator(program);
  const output = { stage, print: () => printProgram(program) };

  const selected = phase('rdna3-select', () => select(program, hardware, options, setCount), output);
  if (context.ownsShaders) for (const { entry } of shaders) entry.discardBody();
  if (validate) checkLaneMasks(program);
  const layout = selected.args.layOut(phase('rdna3-optimize', () => optimize(program), output));
  const givenVgprs = hardware.placeArguments(layout);
  phase('rdna3-legalize', () => legalize(program), output);
  const liveness = phase('rdna3-schedule', () => schedule(program), output);
  const allocated = phase('rdna3-allocate', () => allocate(program, liveness, selected.scratchSize, validate), output);
  checkScratch(stage, allocated.scratchBytes, chip);
  const needs = { layout, vgprs: Math.max(allocated.vgprs, givenVgprs), scratchBytesPerLane: allocated.scratchBytes };
  const launch = describeLaunch(selected, bindings, needs, chip);
  const { arena, constantData } = program;
  const code = phase('rdna3-emit', () => tidy(emit(program, allocated), chip, arena), { stage, print: printCode });
  arena.release();
  return { code, constantData, allocated, launch };
}

/** The phases that work on physical instructions. */
function finish({ code, constantData }: Emitted, chip: Chip, context: TargetContext, stage: Stage): Assembled {
  const { phase, validate } = context;
  const arena = new Arena();
  const output = { stage, print: () => printCode(code) };
  if (chip.dualIssue) phase('rdna3-dual-issue', () => formDualIssuePairs(code, chip, arena), output);
  phase('rdna3-waits', () => insertWaits(code, arena), output);
  phase('rdna3-hazards', () => insertHazardWaits(code, chip, arena), output);
  phase('rdna3-clauses', () => insertClauses(code, chip), output);
  phase('rdna3-delays', () => insertDelays(code, arena), output);
  arena.release();
  return phase('rdna3-encode', () => assemble(code, constantData, validate), {
    stage,
    print: ({ list }) => print(list),
  });
}
