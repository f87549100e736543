/** Runs a program by several routes, and judges each against the reference. */
import type { CompileOptions } from '@tepui/compiler';
import type { Reflection } from '@tepui/core';
import { join } from 'node:path';
import { Sandbox, type SandboxOptions } from '../sandbox.js';
import { difference, type Results } from './execute.js';
import { compileOutside, objectionTo, runOnDriver, type Modules } from './outside.js';
import { generateProgram, sourcesOf, type Program } from './program.js';
import { referenceRoute, type Route } from './routes.js';
import type * as secondDriverTasks from './second-driver-tasks.js';
import type * as tasks from './tasks.js';

/** `crashed` is an exception, a refusal of a valid program, or a hang. An `outside` tool's failure is not ours. */
export const verdicts = ['agreed', 'did not fit', 'outside', 'wrong', 'crashed'] as const;

export interface Finding {
  readonly route: Route;
  readonly verdict: (typeof verdicts)[number];
  readonly message?: string;
}

type Judgement = Omit<Finding, 'route'>;

export const isOurFault = ({ verdict }: Finding): boolean => verdict === 'wrong' || verdict === 'crashed';

export type Compiler = Sandbox<typeof tasks>;

export function withCompiler<T>(options: SandboxOptions, work: (compiler: Compiler) => Promise<T>): Promise<T> {
  return Sandbox.with(join(import.meta.dirname, 'tasks.ts'), options, work);
}

export interface Comparison {
  readonly compiler: Compiler;
  readonly routes: readonly Route[];
  readonly validate?: boolean;
  /** The manifest of another Vulkan driver, which is asked when the first gives a wrong result. */
  readonly secondDriver?: string;
}

const asSources = (modules: readonly Uint8Array[]) => modules.map((bytes, i) => ({ name: `stage-${i}.spv`, bytes }));

/** One program, whose results on the reference are known. */
class Trial {
  constructor(
    private readonly comparison: Comparison,
    private readonly program: Program,
    private readonly layout: Reflection,
    private readonly expected: Results,
    private modules: Modules | undefined,
  ) {}

  async judge(route: Route): Promise<Judgement> {
    const { compiler, validate } = this.comparison;
    // glslang may have died on an earlier program of the batch.
    if (route.from && !this.modules?.glslang) [this.modules] = compileOutside([this.program]);
    const modules = route.from && this.modules?.[route.from];
    if (route.from && !modules) return { verdict: 'outside', message: `${route.from} failed` };
    const options = { sources: modules ? asSources(modules) : sourcesOf(this.program), validate, ...route.options };
    if (route.device !== 'driver') return this.simulate(route.device, options);
    if (modules) return this.drive(modules, false);
    const ours = await compiler.call('toSpirv', options);
    return ours.kind === 'done' ? this.drive(ours.value, true) : { verdict: 'crashed', message: ours.message };
  }

  private async simulate(device: tasks.DeviceName, options: CompileOptions): Promise<Judgement> {
    const { layout, program } = this;
    const outcome = await this.comparison.compiler.call('simulate', { device, options, seed: program.seed, layout });
    if (outcome.kind === 'done') return this.check(outcome.value.results);
    const tooMuch = device === 'vc4' && outcome.kind === 'refused' && outcome.cause === 'unsupported';
    return { verdict: tooMuch ? 'did not fit' : 'crashed', message: outcome.message };
  }

  /** A failure is the driver's if the modules are valid, and it crashed or another driver gets them right. */
  private async drive(modules: readonly Uint8Array[], areOurs: boolean): Promise<Judgement> {
    const results = runOnDriver(modules, this.program.seed, this.layout);
    const judgement: Judgement =
      typeof results === 'string' ? { verdict: 'outside', message: results } : this.check(results);
    if (judgement.verdict === 'agreed') return judgement;
    const objection = areOurs && objectionTo(modules);
    if (objection) return { verdict: 'wrong', message: objection };
    if (judgement.verdict === 'wrong' && (await this.isRightOnSecondDriver(modules)))
      return { verdict: 'outside', message: 'a wrong result, which the second driver gets right' };
    return judgement;
  }

  private async isRightOnSecondDriver(modules: readonly Uint8Array[]): Promise<boolean> {
    const icd = this.comparison.secondDriver;
    if (icd === undefined) return false;
    const job = { icd, modules, seed: this.program.seed, layout: this.layout };
    const ask = (sandbox: Sandbox<typeof secondDriverTasks>) => sandbox.call('run', job);
    const outcome = await Sandbox.with(join(import.meta.dirname, 'second-driver-tasks.ts'), {}, ask);
    if (outcome.kind !== 'done') throw new Error(`the second driver cannot be used: ${outcome.message}`);
    return typeof outcome.value !== 'string' && this.check(outcome.value).verdict === 'agreed';
  }

  private check(results: Results): Judgement {
    const message = difference(this.expected, results);
    return { verdict: message === undefined ? 'agreed' : 'wrong', message };
  }
}

export async function compare(comparison: Comparison, program: Program, modules?: Modules): Promise<Finding[]> {
  const options = { sources: sourcesOf(program), validate: comparison.validate, ...referenceRoute.options };
  const reference = await comparison.compiler.call('simulate', { device: 'nir', options, seed: program.seed });
  if (reference.kind !== 'done') return [{ route: referenceRoute, verdict: 'crashed', message: reference.message }];
  const trial = new Trial(comparison, program, reference.value.reflection, reference.value.results, modules);
  const findings: Finding[] = [];
  for (const route of comparison.routes) {
    if (route.takes?.(program) ?? true) findings.push({ route, ...(await trial.judge(route)) });
  }
  return findings;
}

const batchSize = 100;

export async function* compareSeeds(comparison: Comparison, seeds: Iterable<number>) {
  const needsModules = comparison.routes.some(({ from }) => from !== undefined);
  const batch: Program[] = [];
  async function* flush() {
    const modules = needsModules && batch.length > 0 ? compileOutside(batch) : [];
    for (const [i, program] of batch.splice(0).entries())
      yield { program, findings: await compare(comparison, program, modules.at(i)) };
  }
  for (const seed of seeds) if (batch.push(generateProgram(seed)) === batchSize || !needsModules) yield* flush();
  yield* flush();
}
