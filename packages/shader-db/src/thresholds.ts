import { checkOptions, CompileError, type OptionShapes } from '@tepui/core';
import { harm, type Comparison } from './compare.js';
import { formatChange } from './report.js';

/** How much worse, in percent, the total of a statistic may get. With no statistic, it holds for all the others. */
export interface Threshold {
  readonly statistic?: string;
  readonly percent: number;
}

const thresholdShapes: OptionShapes<Threshold> = { 'statistic?': 'string', percent: 'number' };

/** Says how a comparison breaks its thresholds. A lost shader breaks any. */
export function checkThresholds({ statistics, lost, shaders }: Comparison, thresholds: readonly Threshold[]): string[] {
  checkOptions(thresholds, [thresholdShapes], 'thresholds');
  if (thresholds.length === 0) return [];
  const breaches = lost.length > 0 ? [`shaders were lost: ${lost.length}`] : [];
  if (shaders === 0) return [...breaches, 'the runs have no shader in common'];

  const names = statistics.map(({ name }) => name);
  const unknown = thresholds.find(({ statistic }) => statistic !== undefined && !names.includes(statistic))?.statistic;
  if (unknown !== undefined)
    throw CompileError.of('invalid', `no statistic '${unknown}'; the runs have ${names.join(', ')}`);

  const limits = new Map(thresholds.map(({ statistic, percent }) => [statistic, percent]));
  for (const { name, shared } of statistics) {
    const limit = limits.get(name) ?? limits.get(undefined) ?? Infinity;
    if (harm(name, shared) > limit)
      breaches.push(`${name} is past its threshold of ${limit}%: ${formatChange(shared)}`);
  }
  return breaches;
}
