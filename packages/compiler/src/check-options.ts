/** The options of `compile()` as data, so that one that is misspelt, misplaced or of the wrong kind is an error. */
import { checkOptions, CompileError, misfit, stages } from '@tepui/core';
import type { OptionRule, OptionShape, OptionShapes, PassDefinition, Target } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import { resourceLimitShapes } from '@tepui/lowering-passes/unstable/linker';
import { subgroupSizes, type Shader } from '@tepui/nir';
import type { CompileOptions, Plugin, Source } from './options.js';
import { specializationShape } from './specialization.js';

const pass: OptionRule = (value: unknown, path) => {
  if (typeof value === 'function') throw misfit(path, 'a pass', 'call a definition or a preset to get its steps');
  if (Array.isArray(value)) throw misfit(path, 'a pass', "spread a preset's steps, with '...'");
  if (typeof (value as { run?: unknown } | null)?.run !== 'function') throw misfit(path, 'a pass');
};

const step: OptionRule = (value: unknown, path) =>
  (value as { repeat?: unknown[] } | null)?.repeat instanceof Array ? repeated : pass(value as never, path);
const repeated: OptionShape = { repeat: [step] };

const definition: OptionRule = (value: Partial<PassDefinition> | null, path) => {
  if (typeof value?.passName !== 'string') throw misfit(path, "what 'definePass' returns, not yet called");
};

// A target and a plug-in are a team's own objects, and may hold more than we read.
const target = {
  name: 'string',
  'stages?': [new Set(stages)],
  'facilities?': (value: unknown): OptionShape => (value === 'all' ? 'string' : ['string']),
  rejects: ['object'],
  'passes?': [definition],
  'opcodes?': ['object'],
  'checkOptions?': 'function',
  'ignores?': 'function',
  pipeline: 'function',
  compile: 'function',
  '*': 'any',
} as const satisfies OptionShapes<Target<Shader>>;

const plugin = {
  name: 'string',
  'version?': 'string',
  'passes?': [definition],
  'presets?': { '*': 'function' },
  'targets?': [target],
  'opcodes?': ['object'],
  '*': 'any',
} as const satisfies OptionShapes<Plugin>;

const source = {
  name: 'string',
  'text?': 'string',
  'bytes?': 'bytes',
  'nir?': 'object',
  'stage?': new Set(stages),
  'subgroupSize?': new Set(subgroupSizes),
  'fullSubgroups?': 'boolean',
  'entryPoint?': 'string',
  'specialization?': specializationShape,
} as const satisfies OptionShapes<Source>;

const whereTheTargetIs = {
  'target?': (value: unknown) => (typeof value === 'object' ? target : 'string'),
  'plugins?': [plugin],
} as const;

const everyOption = {
  ...whereTheTargetIs,
  sources: [source],
  'api?': new Set(['opengl', 'vulkan']),
  'entryPoint?': 'string',
  'separable?': new Set([true, false, 'program']),
  'defines?': { '*': 'string' },
  'include?': 'function',
  'defaultVersion?': 'count',
  'compatibility?': 'boolean',
  'extensions?': ['string'],
  'constants?': 'object',
  'limits?': { 'sourceLength?': 'number', 'tokens?': 'number', 'nesting?': 'number', 'includeDepth?': 'number' },
  'strict?': 'boolean',
  'resourceLimits?': resourceLimitShapes,
  'targetOptions?': 'object',
  'passes?': (value: unknown) => (typeof value === 'string' ? 'string' : [step]),
  'beforeLink?': [pass],
  'optimize?': 'boolean',
  'fastMath?': 'boolean',
  'specialization?': specializationShape,
  'stopAt?': new Set(['glsl-ir', 'nir']),
  'validate?': 'boolean',
  'locations?': 'boolean',
  'aroundPhase?': 'function',
  'aroundPass?': 'function',
  'runEveryPass?': 'boolean',
  'afterPhase?': 'function',
} as const satisfies OptionShapes<CompileOptions>;

/** Checks all that `compile()` is given, and returns the target: a plug-in's, or one of `builtIn`. */
export function checkCompileOptions(options: CompileOptions, builtIn: readonly Target<Shader>[]): Target<Shader> {
  checkOptions(options, 'object');
  const { target, plugins } = options;
  if (target !== undefined || plugins !== undefined) checkOptions({ target, plugins }, whereTheTargetIs);
  const chosen = targetOf(options, builtIn);
  const whole = () => ({ ...everyOption, 'targetOptions?': shapeOfOptions(chosen) });
  checkOptions(options, everyOption, '', whole);
  options.sources.forEach((each, index) => checkContent(each, `sources[${index}]`));
  if (options.targetOptions) checkOptions(options.targetOptions, shapeOfOptions(chosen), 'targetOptions', whole);
  return chosen;
}

/** A checker that `optionChecker` made has its shapes with it, which tell a misplaced option where it belongs. */
function shapeOfOptions(chosen: Target<Shader>): OptionShape {
  const { shapes } = (Reflect.get(chosen, 'checkOptions') ?? {}) as { shapes?: OptionShape };
  return (
    shapes ??
    ((given: object): undefined => {
      chosen.checkOptions?.(given);
    })
  );
}

/** For what reads one source alone. It takes the options of a whole program, so that one object serves both. */
export function checkReadOptions(given: Source, options: object): void {
  checkOptions(given, source, 'source');
  checkContent(given, 'source');
  checkOptions(options, 'object');
  checkOptions({ sources: [], ...options }, everyOption);
}

function checkContent({ text, bytes, nir }: Source, path: string): void {
  if ((text ?? bytes ?? nir) === undefined) throw CompileError.of('invalid', `${path} needs 'text', 'bytes' or 'nir'`);
}

function targetOf({ target: wanted = 'rdna3', plugins }: CompileOptions, builtIn: readonly Target<Shader>[]) {
  if (typeof wanted !== 'string') return wanted;
  const targets = plugins ? [...plugins.flatMap((each) => each.targets ?? []), ...builtIn] : builtIn;
  const found = targets.find(({ name }) => name === wanted);
  if (found) return found;
  const names = targets.map(({ name }) => name);
  const hint = didYouMean(wanted, names) ?? `the targets are ${names.join(', ')}`;
  throw CompileError.of('invalid', `unknown target '${wanted}'`, undefined, hint);
}
