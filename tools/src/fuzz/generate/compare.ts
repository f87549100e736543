/** Runs a program by several routes, and judges each against the reference. */
import type { CompileOptions } from '@tepui/compiler';
import type { Cause, Reflection } from '@tepui/core';
import { join } from 'node:path';
import { Sandbox, type SandboxOptions } from '../sandbox.js';
import { difference, sourceBinding, type Results } from './execute.js';
import { compileOutside, objectionTo, runOnDriver, type Modules, type Spirv } from './outside.js';
import { generateProgram, sourcesOf, type Program } from './program.js';
import { needsOutsideCompiler, referenceRoute, type Route } from './routes.js';
import type * as secondDriverTasks from './second-driver-tasks.js';
import { withConstants } from './set-constants.js';
import type * as tasks from './tasks.js';

/** How each small chip refuses a program that has too many values for it. */
const isLackOfRoom: Partial<Record<tasks.DeviceName, (cause: Cause, message: string) => boolean>> = {
  vc4: (cause) => cause === 'unsupported',
  i965: (cause, message) => cause === 'limit' && message.includes('bytes of scratch memory'),
};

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

/** How to compile the program's GLSL. */
function optionsFor({ validate }: Comparison, program: Program): CompileOptions {
  const values = program.constants.map(({ id, base, value }) => [id, base === 'bool' ? value !== 0 : value] as const);
  return { sources: sourcesOf(program), api: program.traits.api, specialization: Object.fromEntries(values), validate };
}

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
    const { device, from } = route;
    const options = { ...optionsFor(this.comparison, this.program), ...route.options };
    const spirv = from && (await (from === 'tepui' ? this.ourSpirv(route) : this.outsideSpirv(from)));
    if (spirv && 'verdict' in spirv) return spirv;
    if (device === 'driver') {
      if (!spirv) throw new TypeError(`the route '${route.name}' has no SPIR-V for the driver`);
      const modules = spirv.modules.map((module) => withConstants(module, this.program.constants));
      return this.drive({ ...spirv, modules }, from === 'tepui');
    }
    if (!spirv) return this.simulate(device, options);
    const fromModules = { ...options, sources: asSources(spirv.modules), api: 'vulkan' } as const;
    if (from === 'tepui') return this.simulate(device, fromModules, spirv.reflection);
    const judgement = await this.simulate(device, fromModules);
    const objection = judgement.verdict !== 'agreed' && objectionTo(spirv.modules);
    return objection ? { verdict: 'outside', message: `${from} wrote an invalid module: ${objection}` } : judgement;
  }

  private async ourSpirv({ specializesEarly }: Route): Promise<Spirv | Judgement> {
    const { specialization, ...options } = optionsFor(this.comparison, this.program);
    const ours = await this.comparison.compiler.call(
      'toSpirv',
      specializesEarly ? { ...options, specialization } : options,
    );
    return ours.kind === 'done' ? ours.value : { verdict: 'crashed', message: ours.message };
  }

  private outsideSpirv(tool: keyof Modules): Spirv | Judgement {
    // glslang may have died on an earlier program of the batch.
    if (!this.modules?.glslang) [this.modules] = compileOutside([this.program]);
    const modules = this.modules[tool];
    if (!modules) return { verdict: 'outside', message: `${tool} failed` };
    const resources = this.layout.resources.map((resource) => ({
      ...resource,
      set: 0,
      binding: sourceBinding(resource),
    }));
    return { modules, reflection: { ...this.layout, api: 'vulkan', resources } };
  }

  private async simulate(device: tasks.DeviceName, options: CompileOptions, bindings?: Reflection): Promise<Judgement> {
    const job = { device, options, seed: this.program.seed, layout: this.layout, bindings };
    const outcome = await this.comparison.compiler.call('simulate', job);
    if (outcome.kind === 'done') return this.check(outcome.value.results);
    const tooMuch = outcome.kind === 'refused' && isLackOfRoom[device]?.(outcome.cause, outcome.message);
    return { verdict: tooMuch ? 'did not fit' : 'crashed', message: outcome.message };
  }

  /** A failure is the driver's if the modules are valid, and it crashed or another driver gets them right. */
  private async drive(spirv: Spirv, areOurs: boolean): Promise<Judgement> {
    const results = runOnDriver(spirv, this.program.seed, this.layout);
    const judgement: Judgement =
      typeof results === 'string' ? { verdict: 'outside', message: results } : this.check(results);
    if (judgement.verdict === 'agreed') return judgement;
    const objection = areOurs && objectionTo(spirv.modules);
    if (objection) return { verdict: 'wrong', message: objection };
    if (judgement.verdict === 'wrong' && (await this.isRightOnSecondDriver(spirv)))
      return { verdict: 'outside', message: 'a wrong result, which the second driver gets right' };
    return judgement;
  }

  private async isRightOnSecondDriver(spirv: Spirv): Promise<boolean> {
    const icd = this.comparison.secondDriver;
    if (icd === undefined) return false;
    const job = { icd, spirv, seed: this.program.seed, layout: this.layout };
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
  const options = { ...optionsFor(comparison, program), ...referenceRoute.options };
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
  const needsModules = comparison.routes.some(needsOutsideCompiler);
  const batch: Program[] = [];
  async function* flush() {
    const modules = needsModules && batch.length > 0 ? compileOutside(batch) : [];
    for (const [i, program] of batch.splice(0).entries())
      yield { program, findings: await compare(comparison, program, modules.at(i)) };
  }
  for (const seed of seeds) if (batch.push(generateProgram(seed)) === batchSize || !needsModules) yield* flush();
  yield* flush();
}
