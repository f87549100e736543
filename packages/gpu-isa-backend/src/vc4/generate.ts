/** The code generator: every step from lowered NIR to machine code. */
import type { CompiledShader, TargetContext } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { Entry, Launch, Varying, Vc4Options } from './abi.js';
import { assemble, type Assembled } from './assemble.js';
import { disassemble } from './isa/disassemble.js';
import { encode } from './isa/encoding.js';
import { instructionBytes, signals } from './isa/tables.js';
import { leaveSsa } from './leave-ssa.js';
import type { Program } from './operation.js';
import { schedule } from './schedule/schedule.js';
import { FragmentSelection } from './select/fragment.js';
import { VertexSelection } from './select/vertex.js';
import { unsupported } from './unsupported.js';

/** The scheduler's windows, tried in turn until the registers suffice. */
const windows = [32, 8, 1];

interface Part extends Assembled {
  readonly name: string;
  readonly registers: number;
}

function finish(name: string, program: Program, shader: Shader, { phase }: TargetContext): Part {
  phase('vc4-leave-ssa', () => leaveSsa(program));
  for (const window of windows) {
    const scheduled = phase('vc4-schedule', () => schedule(program, window));
    if (!scheduled) continue;
    return { name, registers: scheduled.registers, ...assemble(scheduled.blocks, program, name === 'fragment') };
  }
  throw unsupported(`has too few registers for this ${name} shader, and cannot spill`, shader);
}

function entryOf({ instructions, uniforms }: Part, offset = 0): Entry {
  return { offset, size: instructions.length * instructionBytes, uniforms };
}

export function generateFragment(shader: Shader, options: Vc4Options, context: TargetContext): CompiledShader<Launch> {
  const { program, ...facts } = context.phase('vc4-select', () =>
    new FragmentSelection(shader, context.reflection).run(options),
  );
  const part = finish('fragment', program, shader, context);
  return compiled([part], { stage: 'fragment', fragment: entryOf(part), ...facts });
}

/** @param wanted What the fragment shader reads, if that is known. */
export function generateVertex(
  shader: Shader,
  wanted: readonly Varying[] | undefined,
  context: TargetContext,
): CompiledShader<Launch> {
  const selection = () => new VertexSelection(shader, context.reflection);
  const rendering = context.phase('vc4-select', () => selection().forRendering(wanted));
  const vertex = { ...rendering, ...finish('vertex', rendering.program, shader, context) };
  const binning = context.phase('vc4-select', () => selection().forBinning(vertex.attributes));
  const coordinate = { ...binning, ...finish('coordinate', binning.program, shader, context) };
  const first = entryOf(vertex);
  return compiled([vertex, coordinate], {
    stage: 'vertex',
    vertex: { ...first, attributes: vertex.attributes },
    coordinate: { ...entryOf(coordinate, first.size), attributes: coordinate.attributes },
    pointSize: vertex.pointSize,
    varyings: vertex.varyings.map(({ location, component }) => ({ location, component })),
  });
}

function compiled(parts: readonly Part[], launch: Launch): CompiledShader<Launch> {
  const instructions = parts.flatMap((part) => part.instructions);
  const code = encode(instructions);
  const working = instructions.filter(({ signal, addOp, mulOp }) => signal < signals.loadImmediate && addOp + mulOp);
  const statistics = {
    instructions: instructions.length,
    aluInstructions: working.length,
    unpairedInstructions: working.filter(({ addOp, mulOp }) => addOp === 0 || mulOp === 0).length,
    uniforms: parts.reduce((sum, { uniforms }) => sum + uniforms.length, 0),
    registers: Math.max(...parts.map(({ registers }) => registers)),
    codeSize: code.length,
  };
  const assembly = () => parts.map(listing).join('\n');
  return { stage: launch.stage, code, launch, statistics, assembly, liveRegisters: () => liveRegistersOf(parts) };
}

function liveRegistersOf(parts: readonly Part[]): Record<string, number[]> {
  const after = parts.flatMap(({ instructions, live }) => {
    let current = { registers: 0, accumulators: 0 };
    return instructions.map((_, index) => (current = live.get(index) ?? current));
  });
  return {
    registers: after.map(({ registers }) => registers),
    accumulators: after.map(({ accumulators }) => accumulators),
  };
}

function listing({ name, instructions }: Part): string {
  const lines = disassemble(encode(instructions)).map((line, index) => `${String(index).padStart(5)}  ${line}\n`);
  return `${name}:\n${lines.join('')}`;
}
