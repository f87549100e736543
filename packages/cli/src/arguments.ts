/** The flags that several commands have. */
import { InvalidArgumentError, Option } from 'commander';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export const append = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

function parsePositive(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1e5))
    throw new InvalidArgumentError('Expected a number above 0 and below 100000.');
  return Number(text);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 9999.');
  return Number(text);
}

function parseShard(text: string): Shard {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [0, 0];
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
  return { index, count };
}

export const builtInTargets = ['rdna3', 'vc4', 'i965', 'spirv', 'nir'];
export const builtInDevices = ['nir', 'nir-vec4', 'rdna3', 'vc4', 'i965', 'vulkan'];

export const sharedOptions = {
  target: () => new Option('--target <name>', `${builtInTargets.join(', ')}, or a plug-in's`).default('rdna3'),
  targetOptions: () =>
    new Option('--target-options <file>', "a JSON file of the target's options, such as descriptor-set layouts"),
  passes: () => new Option('--passes <text>', "the pipeline, in place of the target's own, which is called 'default'"),
  fastMath: () => new Option('--fast-math', 'regroup float arithmetic, and assume that it meets no NaN or infinity'),
  validate: () => new Option('--validate', "check the IR and every pass's claims as they run"),
  plugin: () =>
    new Option('--plugin <module>', 'a file or package that adds passes, targets or devices').argParser<string[]>(
      append,
    ),
  shard: () => new Option('--shard <i/n>', 'take only every Nth file, from the Ith on').argParser(parseShard),
  jobs: (help = 'worker threads (default: one for each processor)') =>
    new Option('-j, --jobs <count>', help).argParser(parseCount),
  timeout: (seconds: number) =>
    new Option('--timeout <seconds>', 'fail a file that takes longer').argParser(parsePositive).default(seconds),
};
