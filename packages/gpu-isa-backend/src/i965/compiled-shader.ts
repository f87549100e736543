/** What a driver gets: the bytes of a stage's kernels, with their statistics and their listing. */
import type { CompiledShader } from '@tepui/core';
import type { Kernel, Launch } from './abi.js';
import type { Instruction } from './isa/instruction.js';
import { isSend } from './isa/opcodes.js';
import { disassemble } from './isa/print.js';
import { widthOf, type Program } from './operation.js';

export interface Finished {
  readonly program: Program;
  readonly spills: number;
  readonly spillBytes: number;
  readonly scratchBytes: number;
  readonly code: Uint8Array;
  readonly instructions: readonly Instruction[];
}

type WithoutKernels<Each> = Each extends unknown ? Omit<Each, 'kernels'> : never;

/** A kernel's start pointer has no bits below this. */
const kernelAlignment = 64;

const locationsOf = ({ program, instructions }: Finished) =>
  instructions.map((instruction) => [program.locations?.get(instruction) ?? []].flat());

export function compiledShader(finished: readonly Finished[], rest: WithoutKernels<Launch>): CompiledShader<Launch> {
  let end = 0;
  const kernels = finished.map(({ program: { mode, firstPushRegister }, code, scratchBytes }): Kernel => {
    const offset = Math.ceil(end / kernelAlignment) * kernelAlignment;
    end = offset + code.length;
    return { width: widthOf(mode), offset, size: code.length, firstPushRegister, scratchBytes };
  });
  const code = new Uint8Array(end);
  finished.forEach((kernel, i) => code.set(kernel.code, kernels[i].offset));

  const [{ instructions, spills }] = finished;
  const wide = finished.find(({ program }) => program.mode === 'simd16');
  const statistics = {
    instructions: instructions.length,
    ...(wide && { simd16Instructions: wide.instructions.length }),
    sends: instructions.filter(({ opcode }) => isSend(opcode)).length,
    loops: instructions.filter(({ opcode }) => opcode === 'while').length,
    spills,
    pushedWords: rest.pushed.length,
    codeSize: code.length,
  };
  const modes = finished.map(({ program }) => program.mode);
  const listing = ({ offset, size }: Kernel, i: number) =>
    `${modes[i]}:\n${disassemble(code.subarray(offset, offset + size))
      .map((line) => `    ${line}\n`)
      .join('')}`;
  return {
    stage: rest.stage,
    code,
    launch: { ...rest, kernels },
    statistics,
    assembly: () => kernels.map(listing).join('\n'),
    ...(finished[0].program.locations && { locations: finished.flatMap(locationsOf) }),
  };
}
