/** The code generator: every step from lowered NIR to the kernels of one stage. */
import type { CompiledShader, TargetContext } from '@tepui/core';
import { assignRegisters, computeLiveness, isolateOperands, measureDemand } from '@tepui/gpu-isa-backend/machine';
import type { Shader } from '@tepui/nir';
import type { I965Options, Launch } from './abi.js';
import { ivyBridge } from './chip.js';
import { compiledShader, type Finished } from './compiled-shader.js';
import { assemble } from './finish/assemble.js';
import { Layout } from './finish/control-flow.js';
import { Expander } from './finish/expander.js';
import { disassemble } from './isa/print.js';
import { brokenRule } from './isa/restrictions.js';
import { widthOf, type Mode, type Program } from './operation.js';
import { foldMoves } from './optimize/fold-moves.js';
import { schedule } from './optimize/schedule.js';
import { printProgram } from './print.js';
import { ComputeSelection, invocationsOf, surveyCompute } from './select/compute.js';
import { FragmentSelection } from './select/fragment.js';
import { surveyFragment } from './select/fragment-payload.js';
import type { Selection } from './select/selection.js';
import { Tables } from './select/tables.js';
import { surveyVertex, VertexSelection } from './select/vertex.js';
import { checkLimit } from './unsupported.js';

/** How many registers may hold pushed words. They stay there, as inputs do, so a fragment shader's two share a limit. */
const mostPushed = { vec4: 48, scalar: 24, withInputs: 72 };

/** How to make a stage's kernels. The first mode must succeed, and may spill. */
function planFor(shader: Shader, wantsLocations = false) {
  const plan = <Layout>(
    layout: Layout,
    pushRegisters: number,
    modes: Mode[],
    start: (tables: Tables, mode: Mode) => Selection,
  ) => {
    const tables = new Tables(8 * pushRegisters);
    return {
      layout,
      tables,
      modes,
      select: (mode: Mode) => start(tables, mode).run(wantsLocations ? new Map() : undefined),
    };
  };
  if (shader.stage === 'vertex') {
    const layout = surveyVertex(shader);
    return plan(layout, mostPushed.vec4, ['vec4'], (tables) => new VertexSelection(shader, layout, tables));
  }
  if (shader.stage === 'fragment') {
    const layout = surveyFragment(shader);
    const pushRegisters = Math.min(mostPushed.scalar, mostPushed.withInputs - 2 * layout.inputs.length);
    return plan(
      layout,
      pushRegisters,
      layout.dualSource ? ['simd8'] : ['simd8', 'simd16'],
      (tables, mode) => new FragmentSelection(shader, layout, tables, mode),
    );
  }
  const layout = surveyCompute(shader);
  const modes: Mode[] = invocationsOf(layout) > 8 * ivyBridge.threadsInWorkgroup ? ['simd16'] : ['simd8', 'simd16'];
  return plan(layout, mostPushed.scalar, modes, (tables, mode) => new ComputeSelection(shader, tables, mode));
}

export function generate(
  shader: Shader,
  { simd16 = true, swizzles = [] }: I965Options,
  context: TargetContext,
): CompiledShader<Launch> {
  const { layout, tables, modes, select } = planFor(shader, context.locations);
  const phase = <Kernel>(name: string, run: () => Kernel[], print: (kernel: Kernel) => string) =>
    context.phase(name, run, { stage: shader.stage, print: (kernels) => kernels.map(print).join('\n') });

  const selected = phase('i965-select', () => (simd16 ? modes : [modes[0]]).map(select), printProgram);
  if (selected[0].firstInputRegister !== selected[0].firstPushRegister + tables.pushRegisters)
    throw new Error('the second kernel has pushed words that the first has left no room for');
  checkLimit(shader, 'surfaces', tables.surfaces.items.length, ivyBridge.surfaces);
  checkLimit(shader, 'samplers', tables.samplers.items.length, ivyBridge.samplers);
  phase('i965-fold-moves', () => selected.map((program) => (foldMoves(program), program)), printProgram);
  if (context.optimize)
    phase('i965-schedule', () => selected.map((program) => (schedule(program), program)), printProgram);
  const allocated = phase(
    'i965-allocate',
    () => selected.flatMap((program, i) => allocate(shader, program, i === 0, context.validate)),
    ({ program }) => printProgram(program),
  );
  const kernels = phase(
    'i965-assemble',
    () => allocated.map((kernel) => finish(shader, kernel, context.validate)),
    ({ program, code }) => `${program.mode}:\n${disassemble(code).join('\n')}\n`,
  );
  return compiledShader(kernels, { ...layout, ...tables.launch(), swizzles });
}

type Allocated = Pick<Finished, 'program' | 'spills' | 'spillBytes' | 'scratchBytes'>;

/** A kernel that is not `required` is dropped if it would spill: the narrower one is then the faster. */
function allocate(shader: Shader, program: Program, required: boolean, validate: boolean): Allocated[] {
  const { fn, mode } = program;
  const mostScratch = ivyBridge.scratchBytes[shader.stage as Launch['stage']];
  const arrayBytes = (shader.info.scratchSize ?? 0) * (mode === 'vec4' ? 2 : widthOf(mode));
  isolateOperands(fn);
  const liveness = computeLiveness(fn);
  if (!required && (arrayBytes > mostScratch || measureDemand(fn, liveness).peakWithoutReuse[0] > fn.files[0].count))
    return [];
  const [{ values, slots }] = assignRegisters(fn, { liveness, validate }).spills;
  const spillBytes = 4 * widthOf(mode) * slots;
  checkLimit(shader, 'bytes of spills for a thread', spillBytes, ivyBridge.spillBytes);
  checkLimit(shader, 'bytes of scratch memory for a thread', spillBytes + arrayBytes, mostScratch);
  return [{ program, spills: values, spillBytes, scratchBytes: spillBytes + arrayBytes }];
}

function finish(shader: Shader, kernel: Allocated, validate: boolean): Finished {
  const { code, instructions, longestJump } = assemble(
    new Layout(new Expander(kernel.program, kernel.spillBytes)).run(),
  );
  checkLimit(shader, 'bytes of code in a branch or a loop', longestJump, ivyBridge.jumpBytes);
  for (const instr of validate ? instructions : []) {
    const broken = brokenRule(instr);
    if (broken) throw new Error(`an illegal ${instr.opcode} was made: ${broken}`);
  }
  return { ...kernel, code, instructions };
}
