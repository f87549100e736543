/** One mutated input, and whether it gives anything but a result or a `CompileError`. */
import { CompileError } from '@tepui/core';
import { createContext, Script } from 'node:vm';
import { Random } from '../generate/random.js';
import type { Format } from './formats.js';
import { mutateText, mutateWords } from './mutations.js';
import type { Sample } from './samples.js';

export interface Outcome {
  readonly compiled: boolean;
  /** The exception and where it was thrown. */
  readonly fault?: string;
}

export function mutant(samples: readonly Sample[], seed: number): Sample {
  const random = new Random(seed);
  const sample = random.pick(samples);
  let { content } = sample;
  for (let left = random.pick([1, 1, 1, 2, 3]); left > 0; left--) {
    content =
      typeof content === 'string'
        ? mutateText(content, String(random.pick(samples).content), random)
        : mutateWords(content, random);
  }
  return { ...sample, content };
}

// A script's timeout is the one way to stop synchronous code without a worker.
const hangMilliseconds = 10_000;
const caller = new Script('run()');
const context = createContext();

function describe(error: unknown): string {
  const [message, ...rest] = String((error as Partial<Error>).stack).split('\n');
  return `${message} ${rest.find((line) => /^\s+at .*packages/.test(line))?.trim() ?? ''}`;
}

export async function tryInput(format: Format, input: Sample): Promise<Outcome> {
  let compiled = false;
  for (const target of format.targets ?? ['rdna3', 'spirv']) {
    context.run = () => format.use(input, target);
    try {
      await caller.runInContext(context, { timeout: hangMilliseconds, displayErrors: false });
      compiled = true;
    } catch (error) {
      if (!(error instanceof CompileError)) return { compiled, fault: describe(error) };
    }
  }
  return { compiled };
}

/** The input, less the lines that its fault does not need. A binary stays whole. */
export async function reduceInput(format: Format, input: Sample, fault: string): Promise<Sample> {
  if (typeof input.content !== 'string') return input;
  let lines = input.content.split('\n');
  for (let size = lines.length >> 1; size > 0; size >>= 1) {
    for (let end = lines.length; end >= size; end -= size) {
      const fewer = [...lines.slice(0, end - size), ...lines.slice(end)];
      const outcome = await tryInput(format, { ...input, content: fewer.join('\n') });
      if (outcome.fault === fault) lines = fewer;
    }
  }
  return { ...input, content: lines.join('\n') };
}
