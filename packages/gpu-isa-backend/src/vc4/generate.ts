/** The code generator: every step from lowered NIR to machine code. */
import type { CompiledShader, TargetContext } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Entry, Launch, Varying, Vc4Options } from './abi.js';
import { assemble } from './assemble.js';
import { compiledShader, type Part } from './compiled-shader.js';
import { instructionBytes } from './isa/tables.js';
import { leaveSsa } from './leave-ssa.js';
import type { Program } from './operation.js';
import { printBlocks, printCode, printProgram } from './print.js';
import { schedule, type Schedule } from './schedule/schedule.js';
import { FragmentSelection } from './select/fragment.js';
import { VertexSelection } from './select/vertex.js';
import { unsupported } from './unsupported.js';

/** The scheduler's windows, tried in turn until the registers suffice. */
const windows = [32, 8, 1];

/** One of a stage's QPU programs: a fragment shader has one, and a vertex shader two. */
interface Selected {
  readonly name: 'fragment' | 'vertex' | 'coordinate';
  readonly program: Program;
}

/** Each phase does all of a stage's programs, so that its text can be compared with that of the phase before. */
function generate<Parts extends readonly Selected[]>(shader: Shader, context: TargetContext, select: () => Parts) {
  const phase = <Results extends readonly Selected[]>(
    name: string,
    run: () => Results,
    print: (part: Results[number]) => string,
  ) =>
    context.phase(name, run, {
      stage: shader.stage,
      print: (results) => results.map((part) => `${part.name}:\n${print(part)}`).join('\n'),
    });

  const selected = phase('vc4-select', select, ({ program }) => printProgram(program));
  phase(
    'vc4-leave-ssa',
    () => {
      for (const { program } of selected) leaveSsa(program);
      return selected;
    },
    ({ program }) => printProgram(program),
  );
  const scheduled = phase(
    'vc4-schedule',
    () => selected.map((part) => ({ ...part, ...scheduleToFit(part, shader) })),
    ({ blocks }) => printBlocks(blocks),
  );
  const parts: readonly Part[] = phase(
    'vc4-assemble',
    () => scheduled.map((part) => ({ ...part, ...assemble(part.blocks, part.program, part.name === 'fragment') })),
    ({ code }) => printCode(code),
  );
  return { selected, parts };
}

function scheduleToFit({ name, program }: Selected, shader: Shader): Schedule {
  for (const window of windows) {
    const scheduled = schedule(program, window);
    if (scheduled) return scheduled;
  }
  throw unsupported(`has too few registers for this ${name} shader, and cannot spill`, shader);
}

function entryOf({ code, uniforms }: Part, offset = 0): Entry {
  return { offset, size: code.length * instructionBytes, uniforms };
}

export function generateFragment(shader: Shader, options: Vc4Options, context: TargetContext): CompiledShader<Launch> {
  const select = () =>
    [{ name: 'fragment', ...new FragmentSelection(shader, context.reflection).run(options) }] as const;
  const { selected, parts } = generate(shader, context, select);
  const [{ primitive, varyings, writesColor, earlyZ }] = selected;
  const fragment = entryOf(parts[0]);
  return compiledShader(parts, { stage: 'fragment', fragment, primitive, varyings, writesColor, earlyZ });
}

/** @param wanted What the fragment shader reads, if that is known. */
export function generateVertex(
  shader: Shader,
  wanted: readonly Varying[] | undefined,
  context: TargetContext,
): CompiledShader<Launch> {
  const { selected, parts } = generate(shader, context, () => {
    const rendering = new VertexSelection(shader, context.reflection).forRendering(wanted);
    const binning = new VertexSelection(shader, context.reflection).forBinning(rendering.attributes);
    return [
      { name: 'vertex', ...rendering },
      { name: 'coordinate', ...binning },
    ] as const;
  });
  const [vertex, coordinate] = selected;
  const first = entryOf(parts[0]);
  return compiledShader(parts, {
    stage: 'vertex',
    vertex: { ...first, attributes: vertex.attributes },
    coordinate: { ...entryOf(parts[1], first.size), attributes: coordinate.attributes },
    pointSize: vertex.pointSize,
    varyings: vertex.varyings.map(({ location, component }) => ({ location, component })),
  });
}
