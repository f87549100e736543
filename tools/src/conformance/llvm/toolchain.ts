/** LLVM's tools for gfx1100. */
import { execFileSync } from 'node:child_process';

function run(tool: string, args: readonly string[], input: string | Uint8Array): Buffer {
  return execFileSync(`${tool}-19`, args, { input, stdio: 'pipe', maxBuffer: 2 ** 30 });
}

const target = ['-mcpu=gfx1100'];

export function compileIr(ir: string): string {
  return run(
    'llc',
    ['-mtriple=amdgcn-mesa-mesa3d', ...target, '-amdgpu-atomic-optimizer-strategy=DPP', '-o', '-'],
    ir,
  ).toString();
}

/** The bytes of the text section. */
export function assemble(assembly: string, waveSize = 32): Uint8Array {
  const object = run(
    'llvm-mc',
    ['-triple=amdgcn-mesa-mesa3d', ...target, `-mattr=+wavefrontsize${waveSize}`, '-filetype=obj', '-o', '-'],
    assembly,
  );
  return Uint8Array.from(run('llvm-objcopy', ['-O', 'binary', '--only-section=.text', '-', '-'], object));
}

export function disassembleElf(elf: Uint8Array): string {
  return run('llvm-objdump', ['-d', '-'], elf).toString();
}

/** The value that `llc`'s assembly asks a driver to write to the register at an offset. */
export function configRegister(assembly: string, offset: number): number {
  const value = new RegExp(String.raw`\.long\s+${offset}\s+\.long\s+(\d+)`).exec(assembly)?.[1];
  if (value === undefined) throw new Error(`llc did not set the register at 0x${offset.toString(16)}`);
  return Number(value);
}

/** Before a function's arguments, this triple keeps two user SGPRs for a pointer that our kernels do not use. */
export const reservedSgprs = [0, 0];
