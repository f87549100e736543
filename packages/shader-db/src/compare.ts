import { CompileError } from '@tepui/core';
import { meanInterval, sum, type Interval } from './confidence.js';
import { recordName, type CompiledRecord, type ShaderRecord } from './records.js';

/** A figure in two runs. */
export interface Change {
  readonly before: number;
  readonly after: number;
  /** Null for a rise from zero. */
  readonly percent: number | null;
}

/** A figure of one shader in two runs. */
export interface ShaderChange extends Change {
  readonly shader: string;
}

/** How one statistic changed. */
export interface StatisticComparison {
  readonly name: string;
  /** Over the shaders that compile in both runs, and over those of them in which this statistic changed. */
  readonly shared: Change;
  readonly affected: Change;
  /** Whether the total got worse, by however little. */
  readonly isWorse: boolean;
  readonly helped: number;
  readonly hurt: number;
  /** The shaders that were hurt most, relative to their size. */
  readonly worst: readonly ShaderChange[];
  /** 95% confidence intervals for the mean change of an affected shader. */
  readonly interval: Interval | null;
  readonly percentInterval: Interval | null;
  readonly verdict: 'unchanged' | 'helped' | 'hurt' | 'inconclusive';
}

/** What `compareRuns` returns, as plain JSON data. */
export interface Comparison {
  readonly version: 1;
  readonly shaders: number;
  readonly statistics: readonly StatisticComparison[];
  /** The shaders that compile in only the first run, and in only the second. */
  readonly lost: readonly { readonly shader: string; readonly reason: string }[];
  readonly gained: readonly string[];
  readonly compileMs: Change;
}

/** For every other statistic, less is better. */
const moreIsBetter = new Set(['waves']);
const worstShown = 5;

const change = (before: number, after: number): Change => ({
  before,
  after,
  percent: before === after ? 0 : before === 0 ? null : ((after - before) / before) * 100,
});

const total = (changes: readonly Change[]): Change =>
  change(sum(changes.map(({ before }) => before)), sum(changes.map(({ after }) => after)));

/** How much worse a change is, in percent; negative if it is better. */
export const harm = (statistic: string, { percent }: Change): number =>
  (percent ?? Infinity) * (moreIsBetter.has(statistic) ? -1 : 1);

function compiledByName(run: readonly ShaderRecord[]): Map<string, CompiledRecord> {
  const entries = run.filter((record) => 'stage' in record).map((record) => [recordName(record), record] as const);
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Compares each statistic over the shaders that compile in both runs. */
export function compareRuns(before: readonly ShaderRecord[], after: readonly ShaderRecord[]): Comparison {
  const targets = new Set([...before, ...after].map(({ target }) => target));
  if (targets.size > 1)
    throw CompileError.of('invalid', `the runs are for different targets: ${[...targets].join(', ')}`);

  const [old, current] = [compiledByName(before), compiledByName(after)];
  const errors = new Map(
    after.flatMap((record) => ('error' in record ? [[record.shader, record.error] as const] : [])),
  );
  const pairs = [...old].flatMap(([shader, first]) => {
    const second = current.get(shader);
    return second ? [{ shader, first, second }] : [];
  });
  const names = new Set(pairs.flatMap(({ first }) => Object.keys(first.statistics)));
  const changesOf = (name: string) =>
    pairs
      .filter(({ second, first }) => Object.hasOwn(first.statistics, name) && Object.hasOwn(second.statistics, name))
      .map(({ shader, first, second }) => ({ shader, ...change(first.statistics[name], second.statistics[name]) }));

  return {
    version: 1,
    shaders: pairs.length,
    statistics: [...names].map((name) => compareStatistic(name, changesOf(name))),
    lost: [...old]
      .filter(([name]) => !current.has(name))
      .map(([name, { shader }]) => ({ shader: name, reason: errors.get(shader)?.split('\n')[0] ?? 'not in the run' })),
    gained: [...current.keys()].filter((name) => !old.has(name)),
    compileMs: total(pairs.map(({ first, second }) => change(first.compileMs, second.compileMs))),
  };
}

function compareStatistic(name: string, changes: readonly ShaderChange[]): StatisticComparison {
  const affected = changes.filter(({ before, after }) => before !== after);
  const hurt = affected.filter((one) => harm(name, one) > 0);
  const interval = meanInterval(affected.map(({ before, after }) => after - before));
  const percentInterval = meanInterval(affected.flatMap(({ percent }) => percent ?? []));
  return {
    name,
    shared: total(changes),
    affected: total(affected),
    isWorse: harm(name, total(changes)) > 0,
    helped: affected.length - hurt.length,
    hurt: hurt.length,
    worst: hurt.sort((a, b) => harm(name, b) - harm(name, a) || b.after - a.after).slice(0, worstShown),
    interval,
    percentInterval,
    verdict: affected.length === 0 ? 'unchanged' : verdictOf(name, interval, percentInterval),
  };
}

/** There is a verdict only if the absolute and the relative change are both on one side of zero. */
function verdictOf(name: string, absolute: Interval | null, relative: Interval | null): StatisticComparison['verdict'] {
  if (!absolute) return 'inconclusive';
  const bounds = [absolute, relative ?? absolute].flatMap(({ low, high }) => [low, high]);
  const rises = bounds.every((bound) => bound > 0);
  if (!rises && !bounds.every((bound) => bound < 0)) return 'inconclusive';
  return rises === moreIsBetter.has(name) ? 'helped' : 'hurt';
}
