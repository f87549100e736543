/** Numbers the series of a mailbox, and picks one of them. */
import { inputError } from '../errors.js';
import type { Series } from '../model.js';
import { oneLine } from '../text.js';
import type { Assembly } from './assemble.js';
import { postedIn, titleOf } from './group.js';
import { versionsOf } from './versions.js';

/** The latest version of each series, with its number. They go by their first versions, so new mail changes none. */
export function numberSeries(all: readonly Series[]): Map<Series, number> {
  const positions = new Map(all.map((series, at) => [series, at]));
  const replaced = new Set(all.map(({ previous }) => previous));
  const latest = all.filter((series) => !replaced.has(series));
  const starts = new Map(latest.map((series) => [series, positions.get(versionsOf(series)[0]) ?? 0]));
  latest.sort((a, b) => (starts.get(a) ?? 0) - (starts.get(b) ?? 0));
  return new Map(latest.map((series, at) => [series, at + 1]));
}

const shownCandidates = 10;

function find(numbers: ReadonlyMap<Series, number>, wanted: string): Series {
  const words = wanted.trim().toLowerCase();
  const id = wanted.trim().replace(/^<(.*)>$/, '$1');
  const posted = (series: Series) => versionsOf(series).flatMap(postedIn);
  const ways: ((series: Series) => boolean)[] = [
    (series) => posted(series).some(({ message, replies }) => [message, ...replies].some((one) => one.id === id)),
    (series) => titleOf(series).toLowerCase() === words,
    (series) => titleOf(series).toLowerCase().includes(words),
    (series) => posted(series).some(({ subject }) => subject.title.toLowerCase().includes(words)),
  ];
  const byNumber = (series: Series) => numbers.get(series) === Number(words);
  for (const matches of /^\d+$/.test(words) ? [byNumber] : ways) {
    const found = [...numbers.keys()].filter(matches);
    if (found.length === 1) return found[0];
    if (found.length === 0) continue;
    const names = found.slice(0, shownCandidates).map((one) => `${numbers.get(one) ?? ''} (${oneLine(titleOf(one))})`);
    throw inputError(
      '--series',
      `${found.length} series match "${wanted}"; give the number of one: ${names.join(', ')}`,
    );
  }
  throw inputError(
    '--series',
    `none of the ${numbers.size} series has "${wanted}" as its number, as a Message-ID or in a title`,
  );
}

/** Leaves one series, with all of its versions. */
export function selectSeries(assembly: Assembly, wanted: string): Assembly {
  const latest = find(assembly.numbers, wanted);
  const series = versionsOf(latest);
  const posted = new Set(series.flatMap(postedIn));
  return {
    series,
    numbers: new Map([...assembly.numbers].filter(([one]) => one === latest)),
    setAside: assembly.setAside.filter(({ near }) => near && posted.has(near)),
    pullRequests: [],
    unplaced: [],
  };
}
