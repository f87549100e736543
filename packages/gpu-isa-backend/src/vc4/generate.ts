/** The code generator: every step from lowered NIR to machine code. */
import type { CompiledShader, TargetContext } from '@tepui/core';
import { blocksOf, someInstr, type Shader } from '@tepui/nir';
import type { CompiledState, Entry, Launch, Varying, Vc4Options } from './abi.js';
import { assemble } from './assemble.js';
import { compiledShader, type Part } from './compiled-shader.js';
import { instructionBytes } from './isa/tables.js';
import { leaveSsa } from './leave-ssa.js';
import { loadMemory, sample } from './lower/ops.js';
import { isSkip } from './lower/skips.js';
import type { Program } from './operation.js';
import { printBlocks, printCode, printProgram } from './print.js';
import { schedule, type Schedule } from './schedule/schedule.js';
import { FragmentSelection } from './select/fragment.js';
import type { Plan } from './select/selection.js';
import { VertexSelection } from './select/vertex.js';
import { unsupported } from './unsupported.js';

/** The scheduler's windows, tried in turn until the registers suffice. */
const windows = [32, 8, 1];

/** One of a stage's QPU programs: a fragment shader has one, and a vertex shader two. */
interface Selected {
  readonly name: 'fragment' | 'vertex' | 'coordinate';
  readonly program: Program;
}

/** The ways to compile a shader, quickest first. Threads halve the registers, and a skip holds its results for longer. */
function plansFor(shader: Shader, mayThread: boolean): Plan[] {
  const threads = mayThread && someInstr(shader, ({ op }) => op === sample || op === loadMemory);
  const skips = blocksOf(shader.entry.body).some(({ next }) => next?.kind === 'if' && isSkip(next));
  const withOrWithout = (isPossible: boolean) => (isPossible ? [true, false] : [false]);
  return withOrWithout(threads).flatMap((threaded) => withOrWithout(skips).map((skipping) => ({ threaded, skipping })));
}

/** Each phase does all of a stage's programs, so that its text can be compared with that of the phase before. */
function generate<Parts extends readonly Selected[]>(
  shader: Shader,
  context: TargetContext,
  plans: readonly Plan[],
  select: (plan: Plan) => Parts,
) {
  const phase = <Results extends readonly Selected[]>(
    name: string,
    run: () => Results,
    print: (part: Results[number]) => string,
  ) =>
    context.phase(name, run, {
      stage: shader.stage,
      print: (results) => results.map((part) => `${part.name}:\n${print(part)}`).join('\n'),
    });
  const printSsa = ({ program }: Selected) => printProgram(program);

  let tooLarge: Selected | undefined;
  for (const plan of plans) {
    const selected = phase('vc4-select', () => select(plan), printSsa);
    const outOfSsa = phase(
      'vc4-leave-ssa',
      () => selected.map((it) => ({ ...it, program: leaveSsa(it.program) })),
      printSsa,
    );
    const attempts = phase(
      'vc4-schedule',
      () => outOfSsa.map((part) => ({ ...part, schedule: scheduleToFit(part.program) })),
      (part) => (part.schedule ? printBlocks(part.schedule.blocks) : '  too few registers\n'),
    );
    tooLarge = attempts.find((part) => !part.schedule);
    if (tooLarge) continue;
    const scheduled = attempts.flatMap((part) => (part.schedule ? { ...part, ...part.schedule } : []));
    const parts: readonly Part[] = phase(
      'vc4-assemble',
      () => scheduled.map((part) => ({ ...part, ...assemble(part.blocks, part.program, part.name === 'fragment') })),
      ({ code }) => printCode(code),
    );
    return { selected, parts };
  }
  throw unsupported(
    `has too few registers for this ${tooLarge?.name ?? shader.stage} shader, and cannot spill`,
    shader,
  );
}

function scheduleToFit(program: Program): Schedule | undefined {
  for (const window of windows) {
    const scheduled = schedule(program, window);
    if (scheduled) return scheduled;
  }
  return undefined;
}

function entryOf({ code, uniforms }: Part, offset = 0): Entry {
  return { offset, size: code.length * instructionBytes, uniforms };
}

const stateOf = ({ color, stencilWords, textures }: Vc4Options): CompiledState =>
  JSON.parse(JSON.stringify({ color, stencilWords, textures })) as CompiledState;

const constantDataOf = ({ info: { constantData } }: Shader) => constantData && { constantData };

export function generateFragment(shader: Shader, options: Vc4Options, context: TargetContext): CompiledShader<Launch> {
  const select = (plan: Plan) =>
    [{ name: 'fragment', ...new FragmentSelection(shader, context, plan).run(options) }] as const;
  const { selected, parts } = generate(shader, context, plansFor(shader, options.threaded === true), select);
  const [{ program, primitive, varyings, writesColor, earlyZ }] = selected;
  return compiledShader(parts, context, {
    stage: 'fragment',
    fragment: entryOf(parts[0]),
    primitive,
    varyings,
    writesColor,
    earlyZ,
    threaded: program.switches.length > 0,
    state: stateOf(options),
    ...constantDataOf(shader),
  });
}

/** @param wanted What the fragment shader reads, if that is known. */
export function generateVertex(
  shader: Shader,
  wanted: readonly Varying[] | undefined,
  { textures }: Vc4Options,
  context: TargetContext,
): CompiledShader<Launch> {
  const { selected, parts } = generate(shader, context, plansFor(shader, false), (plan) => {
    const rendering = new VertexSelection(shader, context, plan).forRendering(wanted);
    const binning = new VertexSelection(shader, context, plan).forBinning(rendering.attributes);
    return [
      { name: 'vertex', ...rendering },
      { name: 'coordinate', ...binning },
    ] as const;
  });
  const [vertex, coordinate] = selected;
  const first = entryOf(parts[0]);
  return compiledShader(parts, context, {
    stage: 'vertex',
    vertex: { ...first, attributes: vertex.attributes },
    coordinate: { ...entryOf(parts[1], first.size), attributes: coordinate.attributes },
    pointSize: vertex.pointSize,
    varyings: vertex.varyings.map(({ location, component }) => ({ location, component })),
    state: stateOf({ textures }),
    ...constantDataOf(shader),
  });
}
