import type { CompiledShader } from '@tepui/core';
import type { Kernel, Launch } from '@tepui/gpu-isa-backend/i965';
import { Program, Thread, type Host } from '@tepui/gpu-isa-backend/i965-emulator';

/** A stage's kernels, decoded and checked. */
export class LoadedShader<L extends Launch> {
  readonly launch: L;
  private readonly programs: readonly Program[];

  constructor(
    { code, launch }: CompiledShader<L>,
    private readonly stepLimit: number,
  ) {
    this.launch = launch;
    this.programs = launch.kernels.map(({ offset, size }) => new Program(code.subarray(offset, offset + size)));
  }

  newThread(kernel: Kernel, host: Host): Thread {
    const { scratchBytes } = kernel;
    return new Thread(this.programs[this.launch.kernels.indexOf(kernel)], host, {
      scratchBytes,
      stepLimit: this.stepLimit,
    });
  }
}

/** For a thread that has no others to wait for. */
export function runToEnd(thread: Thread): void {
  while (thread.run() !== 'ended');
}
