import { checkOptions, CompileError, type OptionShapes } from '@tepui/core';
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import type { FileResult, SentSettings } from './compile.worker.js';
import { findShaders, type ShaderFile } from './find-shaders.js';
import { recordHead, type ShaderRecord } from './records.js';

/** For `runShaders`. */
export interface RunOptions {
  /** `rdna3` by default. */
  readonly target?: string;
  /** As in `compile()`, but plain data only. */
  readonly targetOptions?: object;
  /** Pipeline text, in place of the target's own pipeline. */
  readonly passes?: string;
  /** As in `compile()`. Each record then says so. */
  readonly fastMath?: boolean;
  /** The URLs of modules whose default exports are plug-ins. */
  readonly plugins?: readonly string[];
  /** How many files are compiled at once. By default, one for each processor. */
  readonly jobs?: number;
  /** Compiles every `count`th file, starting at `index`, which counts from 1. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** For each file. By default 120. */
  readonly timeoutSeconds?: number;
  /** Told of the files that the run reads: first of all the shaders, those of other shards too, then of what they include. */
  readonly onInputs?: (paths: readonly string[]) => void;
  readonly onProgress?: (done: number, total: number) => void;
}

const optionShapes: OptionShapes<RunOptions> = {
  'target?': 'string',
  'targetOptions?': 'object',
  'passes?': 'string',
  'fastMath?': 'boolean',
  'plugins?': ['string'],
  'jobs?': 'count',
  'shard?': { index: 'count', count: 'count' },
  'timeoutSeconds?': 'number',
  'onInputs?': 'function',
  'onProgress?': 'function',
};

const heapLimitMb = 2048;

/** Compiles the shaders in `paths` on worker threads. One that fails, hangs or exhausts its heap gives an error record. */
export async function runShaders(paths: readonly string[], options: RunOptions = {}): Promise<ShaderRecord[]> {
  checkOptions(options, optionShapes);
  const { target = 'rdna3', passes, shard = { index: 1, count: 1 }, timeoutSeconds = 120, onProgress } = options;
  const { targetOptions, fastMath, plugins = [] } = options;
  const settings: SentSettings = { target, targetOptions, passes, fastMath, plugins };
  const found = findShaders(paths);
  options.onInputs?.(found.map(({ path }) => path));
  const files = found.filter((_, at) => at % shard.count === shard.index - 1);
  const threads = Math.max(1, Math.min(options.jobs ?? availableParallelism(), files.length));
  const pool = new Tinypool({
    filename: new URL('./compile.worker.js', import.meta.url).href,
    // Some of the caller's flags, such as --input-type, would stop a worker from starting.
    execArgv: [],
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: { maxOldGenerationSizeMb: heapLimitMb },
  });

  // A thread that dies while idle is replaced, and one that dies at work rejects its task.
  pool.on('error', () => undefined);

  const compile = async (file: ShaderFile): Promise<FileResult> => {
    const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    try {
      return (await pool.run({ file, settings }, { signal })) as FileResult;
    } catch (error) {
      const reason = signal.aborted ? `stopped after ${timeoutSeconds} seconds` : String(error);
      return { records: [{ ...recordHead(file.name, settings), error: reason }], included: [] };
    }
  };

  // A task is handed over only when a thread is free, so that waiting does not count against its time.
  const results = new Array<ShaderRecord[]>(files.length);
  const queue = files.entries();
  let done = 0;
  const work = async () => {
    for (const [at, file] of queue) {
      const { records, included } = await compile(file);
      results[at] = records;
      options.onInputs?.(included);
      done++;
      onProgress?.(done, files.length);
    }
  };
  try {
    const fault = (await pool.run(settings, { name: 'check' })) as string | undefined;
    if (fault !== undefined) throw CompileError.of('invalid', fault);
    await Promise.all(Array.from({ length: threads }, work));
    return results.flat();
  } finally {
    await pool.destroy();
  }
}
