/** The emulator against another compiler: it must run `llc`'s code rightly, and refuse it without its waits. */
import { EmulationError } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { kernels } from '../llvm/kernels.js';
import { compilePixelKernel, pixelKernels, runPixelKernel } from '../llvm/pixel-kernels.js';
import { compileKernel, runKernel } from '../llvm/run-kernel.js';
import { attempt, type CaseResult, type Suite } from '../suite.js';

const nop = 0xbf800000;

/** By the upper half of their words. LLVM also waits where it need not, but the first of each kind here is needed. */
const waits = [
  { name: 's_waitcnt', mark: 0xbf89, complaint: /wait for \w+cnt/ },
  { name: 's_waitcnt_depctr', mark: 0xbf88, complaint: /hazard/ },
];

function expectRefusal(run: () => void, complaint: RegExp): void {
  try {
    run();
  } catch (error) {
    if (error instanceof EmulationError && complaint.test(error.message)) return;
    throw error;
  }
  throw new Error('the emulator ran it');
}

function cases<Compiled extends { code: Uint8Array }>(name: string, compiled: Compiled, run: (code: Compiled) => void) {
  const results: CaseResult[] = [attempt(name, () => run(compiled))];
  for (const { name: wait, mark, complaint } of waits) {
    const words = new Uint32Array(compiled.code.slice().buffer);
    const first = words.findIndex((word) => word >>> 16 === mark);
    if (first < 0) continue;
    words[first] = nop;
    const damaged = { ...compiled, code: new Uint8Array(words.buffer) };
    results.push(attempt(`${name} without its first ${wait}`, () => expectRefusal(() => run(damaged), complaint)));
  }
  return results;
}

export const llvmKernels: Suite = {
  name: 'llvm-kernels',
  run: () => [
    ...kernels.flatMap((kernel) => [
      ...cases(`compute/${kernel.name}`, compileKernel(kernel, false), runKernel),
      ...(kernel.alsoUniform ? cases(`uniform/${kernel.name}`, compileKernel(kernel, true), runKernel) : []),
    ]),
    ...pixelKernels.flatMap((kernel) => cases(`pixel/${kernel.name}`, compilePixelKernel(kernel), runPixelKernel)),
  ],
};
