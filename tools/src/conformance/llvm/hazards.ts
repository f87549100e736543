/** LLVM's hazard recogniser, through `tools/peers/llvm-hazards.cpp`. */
import type { CompiledShader } from '@tepui/core';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { built } from '../../bench/peers.js';

/** A shader's bytes without the constant data that follows its code. */
export function instructionBytes(shader: CompiledShader): Uint8Array {
  const data = shader.assembly().split('s_code_end').at(1) ?? '';
  return shader.code.subarray(0, shader.code.length - 4 * (data.match(/0x/g)?.length ?? 0));
}

/** For each shader, what LLVM would do to it before it could run safely: a line for each instruction. */
export function hazardsOf(shaders: readonly Uint8Array[], scratch: string, waveSize = 32): string[][] {
  const program = built('llvm-hazards.cpp', 'c++', () =>
    execFileSync('llvm-config-19', ['--cxxflags', '--ldflags', '--libs'], { encoding: 'utf8' }).trim().split(/\s+/),
  );
  shaders.forEach((code, index) => writeFileSync(join(scratch, String(index)), code));
  const files = shaders.map((_, index) => String(index));
  const output = execFileSync(program, waveSize === 64 ? ['--wave64', ...files] : files, {
    cwd: scratch,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const findings = shaders.map((): string[] => []);
  for (const line of output.split('\n').slice(0, -1)) {
    const [file, offset, verb, opcode] = line.split('\t');
    findings[Number(file)].push(`${verb} ${opcode.toLowerCase()} at byte ${offset}`);
  }
  return findings;
}

/**
 * LLVM also lowers the `wait_vdst` of a parameter load, which it works out afresh with no regard to earlier waits. That
 * is no fault: the emulator checks those fields.
 */
export const isInsertion = (finding: string): boolean => finding.startsWith('inserts');
