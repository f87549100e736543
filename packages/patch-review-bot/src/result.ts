import type { Series } from './model.js';
import type { ChangeRequest } from './read/forge/forge.js';
import type { Measurement } from './report.js';
import type { Config } from './review/config.js';
import type { Assembly } from './series/assemble.js';

/** All that a review found, which `answer/` puts into words. */
export interface Result extends Assembly {
  readonly requests: readonly ChangeRequest[];
  readonly configs: ReadonlyMap<Series, Config>;
  readonly measurements: ReadonlyMap<Series, Measurement>;
}

/** The series that no later version replaces. Only these are measured and answered. */
export function latestSeries({ series }: Pick<Assembly, 'series'>): Series[] {
  const replaced = new Set(series.map(({ previous }) => previous));
  return series.filter((one) => !replaced.has(one) && one.patches.length > 0);
}
