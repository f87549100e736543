import { parseRun, type ShaderRecord } from '@tepui/shader-db';
import { lstatSync, readFileSync } from 'node:fs';
import { reasonOf } from '../errors.js';
import type { MeasureConfig, TestConfig } from '../review/config.js';
import { runCommand, runFile, type Outcome, type Room } from './sandbox.js';
import type { Tree } from './steps.js';
import { readTestRun, whyCutOff, type TestRun } from './test-run.js';
import type { Worktree } from './worktree.js';

/** What failed, by name, with what is known of the reason. */
export type Failures = ReadonlyMap<string, string>;

export const buildFailure = 'the build';
const runSizeLimit = 256 * 2 ** 20;
const shownLogLines = 15;

/** Remembers one result for each tree. */
function oncePerTree<T>(work: (tree: Tree) => Promise<T>): (tree: Tree) => Promise<T> {
  const results = new Map<string, Promise<T>>();
  return (tree) => {
    const result = results.get(tree.id) ?? work(tree);
    results.set(tree.id, result);
    return result;
  };
}

/** Builds, tests and measures trees, each at most once. The first that is tested must be the base. */
export class Bench {
  private built?: { id: string; failure?: string };
  private readonly onBase = new Map<TestConfig, TestRun>();
  /** The suites that say nothing of the series, as they fail on the base in a way that hides any new failure. */
  readonly blindSuites: string[] = [];

  /** The reason, if the tree does not build. */
  readonly buildFailureAt = oncePerTree((tree) => this.build(tree));
  readonly failuresAt = oncePerTree((tree) => this.test(tree));
  /** The statistics, or why there are none. */
  readonly runAt = oncePerTree((tree) => this.compileShaders(tree));

  constructor(
    private readonly worktree: Worktree,
    private readonly config: MeasureConfig,
    private readonly room: Room,
    private readonly report: (progress: string) => void,
  ) {}

  private run(name: string, command: string, tree: Tree): Promise<Outcome> {
    this.report(`${tree.name}: ${name}`);
    return runCommand(command, this.room);
  }

  /** Leaves the tree checked out and built. Returns the reason if it does not build. */
  private async build(tree: Tree): Promise<string | undefined> {
    if (this.built?.id !== tree.id) {
      this.worktree.checkOut(tree.id);
      const { build } = this.config;
      const outcome = build === undefined ? undefined : await this.run('build', build, tree);
      this.built = { id: tree.id, failure: outcome && outcome.status !== 0 ? this.explain(outcome) : undefined };
    }
    return this.built.failure;
  }

  private async prepare(tree: Tree): Promise<string | undefined> {
    return (await this.buildFailureAt(tree)) ?? this.build(tree);
  }

  private explain({ timedOut, log }: Outcome): string {
    if (timedOut) return `It was stopped after ${this.room.seconds} seconds.`;
    const lines = log.replaceAll(this.room.files, '.').trimEnd().split('\n').slice(-shownLogLines);
    return lines.map((line) => line.slice(0, 200)).join('\n');
  }

  private async test(tree: Tree): Promise<Failures> {
    const broken = await this.prepare(tree);
    if (broken !== undefined) return new Map([[buildFailure, broken]]);
    const failures = new Map<string, string>();
    for (const suite of this.config.tests) {
      const outcome = await this.run(suite.name, suite.run, tree);
      const run = readTestRun(outcome, suite.failure);
      const cutOff = whyCutOff(run, suite.finished, this.onBase.get(suite));
      const failsUnnamed = outcome.status !== 0 && run.failed.size === 0;
      for (const name of run.failed) failures.set(`${suite.name}: ${name}`, '');
      if (cutOff) failures.set(`${suite.name} (cut off)`, `${cutOff}\n${this.explain(outcome)}`);
      else if (failsUnnamed) failures.set(suite.name, this.explain(outcome));

      if (this.onBase.has(suite)) continue;
      this.onBase.set(suite, run);
      if (cutOff !== undefined || failsUnnamed) this.blindSuites.push(suite.name);
    }
    return failures;
  }

  private async compileShaders(tree: Tree): Promise<ShaderRecord[] | string> {
    if (this.config.shaderDb === undefined) return 'no shaderDb command is configured';
    if ((await this.prepare(tree)) !== undefined) return 'it does not build';
    const outcome = await this.run('shader-db', this.config.shaderDb, tree);
    if (outcome.status !== 0) return this.explain(outcome);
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
