/** What a driver gets: the bytes of a stage's programs, with their statistics and their listing. */
import type { CompiledShader, SourceLocation, TargetContext } from '@tepui/core';
import type { Launch } from './abi.js';
import type { Assembled } from './assemble.js';
import { disassemble } from './isa/disassemble.js';
import { encode } from './isa/encoding.js';
import { signals } from './isa/tables.js';

/** A finished QPU program. */
export interface Part extends Assembled {
  readonly name: string;
  readonly registers: number;
}

const instructionsOf = ({ code }: Part) => code.map(({ instruction }) => instruction);

export function compiledShader(parts: readonly Part[], context: TargetContext, launch: Launch): CompiledShader<Launch> {
  const instructions = parts.flatMap(instructionsOf);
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
  const liveRegisters = () => liveRegistersOf(parts);
  const shader = { stage: launch.stage, code, launch, statistics, assembly, liveRegisters };
  return context.locations ? { ...shader, locations: parts.flatMap(locationsOf) } : shader;
}

function locationsOf({ code }: Part): SourceLocation[][] {
  return code.map(({ parts = [] }) => [...new Set(parts.flatMap(({ operation }) => operation.location ?? []))]);
}

function liveRegistersOf(parts: readonly Part[]): Record<string, number[]> {
  const after = parts.flatMap(({ code }) => {
    let current = { registers: 0, accumulators: 0 };
    return code.map(({ live }) => (current = live ?? current));
  });
  return {
    registers: after.map(({ registers }) => registers),
    accumulators: after.map(({ accumulators }) => accumulators),
  };
}

function listing(part: Part): string {
  const lines = disassemble(encode(instructionsOf(part)));
  return `${part.name}:\n${lines.map((line, index) => `${String(index).padStart(5)}  ${line}\n`).join('')}`;
}
