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

let mayTune = false;

/** For a process that is only our command. A program that calls `glslc()` keeps V8 as it has set it. */
export function allowJitTuning(): void {
  // Later versions of Node have a cheaper optimiser for such code, and not this flag.
  mayTune = process.versions.v8.startsWith('11.');
}

/**
 * Has V8's optimiser wait seven times as long before it takes on a function. By default it doubles the CPU time of a
 * short run, which ends before the code can pay. Call it just before the compiler is loaded: once a flag has changed,
 * Node's own modules load more slowly.
 */
export function tuneJitForShortRuns(): void {
  if (mayTune) setFlagsFromString('--interrupt-budget=500000');
  mayTune = false;
}
