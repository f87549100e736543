import { parseRun, type ShaderRecord } from '@tepui/shader-db';
import { lstatSync, readFileSync } from 'node:fs';
import { reasonOf } from '../errors.js';
import type { MeasureConfig } from '../review/config.js';
import { runCommand, runFile, type Outcome, type Room } from './sandbox.js';
import type { Worktree } from './worktree.js';

/** What failed, by name, with what is known of the reason. */
export type Failures = ReadonlyMap<string, string>;

export const buildFailure = 'the build';
const runSizeLimit = 256 * 2 ** 20;
const shownLogLines = 15;

/** Builds, tests and measures the steps of a series, each at most once. Step N is the tree after N patches. */
export class Bench {
  private built?: { step: number; outcome?: Outcome };
  private readonly failures = new Map<number, Failures>();
  private readonly runs = new Map<number, ShaderRecord[] | string>();

  constructor(
    private readonly worktree: Worktree,
    private readonly trees: readonly string[],
    private readonly config: MeasureConfig,
    private readonly room: Room,
    private readonly report: (progress: string) => void,
  ) {}

  async failuresAt(step: number): Promise<Failures> {
    const failures = this.failures.get(step) ?? (await this.test(step));
    this.failures.set(step, failures);
    return failures;
  }

  /** The statistics, or why there are none. */
  async runAt(step: number): Promise<ShaderRecord[] | string> {
    const run = this.runs.get(step) ?? (await this.compileShaders(step));
    this.runs.set(step, run);
    return run;
  }

  private run(name: string, command: string, step: number): Promise<Outcome> {
    this.report(`${step === 0 ? 'base' : `patch ${step} of ${this.trees.length - 1}`}: ${name}`);
    return runCommand(command, this.room);
  }

  /** Returns the reason if the step does not build. */
  private async build(step: number): Promise<string | undefined> {
    if (this.built?.step !== step) {
      this.worktree.checkOut(this.trees[step]);
      const { build } = this.config;
      this.built = { step, outcome: build === undefined ? undefined : await this.run('build', build, step) };
    }
    return this.built.outcome?.ok === false ? this.explain(this.built.outcome) : undefined;
  }

  private explain({ timedOut, log }: Outcome): string {
    if (timedOut) return `It was stopped after ${this.room.seconds} seconds.`;
    const lines = log.replaceAll(this.room.files, '.').trimEnd().split('\n').slice(-shownLogLines);
    return lines.map((line) => line.slice(0, 200)).join('\n');
  }

  private async test(step: number): Promise<Failures> {
    const broken = await this.build(step);
    if (broken !== undefined) return new Map([[buildFailure, broken]]);
    const failures = new Map<string, string>();
    for (const { name, run, failure } of this.config.tests) {
      const outcome = await this.run(name, run, step);
      const named = failure === undefined ? [] : [...outcome.log.matchAll(new RegExp(failure, 'gmu'))];
      for (const found of named) failures.set(`${name}: ${(found.at(1) ?? found[0]).trim()}`, '');
      if (outcome.timedOut || (!outcome.ok && named.length === 0)) failures.set(name, this.explain(outcome));
    }
    return failures;
  }

  private async compileShaders(step: number): Promise<ShaderRecord[] | string> {
    if (this.config.shaderDb === undefined) return 'no shaderDb command is configured';
    if ((await this.build(step)) !== undefined) return 'it does not build';
    const outcome = await this.run('shader-db', this.config.shaderDb, step);
    if (!outcome.ok) return this.explain(outcome);
    // A link would have us read, and quote, a file that the sandbox hides.
    const file = lstatSync(runFile(this.room), { throwIfNoEntry: false });
    if (!file?.isFile() || file.size > runSizeLimit) return 'the command left no run in $TEPUI_RUN';
    try {
      return parseRun(readFileSync(runFile(this.room), 'utf8'), '$TEPUI_RUN');
    } catch (error) {
      return reasonOf(error);
    }
  }
}
