import { setFlagsFromString } from 'node:v8';

/**
 * Has V8 inline only small functions, on every thread of the process. By default its optimiser takes as long as
 * compiling a thousand programs does, and each thread pays that anew. docs/performance.md has the trade.
 */
export function tuneJitForWorkers(): void {
  setFlagsFromString('--max-inlined-bytecode-size=60');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=120');
  setFlagsFromString('--no-turbo-inline-array-builtins');
}
