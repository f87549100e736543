/** The listing of a mailbox: each series with its state, as data and as text. */
import type { ListedSeries, SeriesListing } from '../report.js';
import type { Result } from '../result.js';
import { indexOf, missingIndices, postedIn, titleOf, versionName } from '../series/group.js';
import { stateOf } from '../series/state.js';
import { droppedBy, versionsOf } from '../series/versions.js';
import { oneLine, ranges } from '../text.js';
import { person, setAsideReport } from './json.js';

export function toListing({ numbers, configs, setAside }: Result): SeriesListing {
  const series = [...numbers].map(([latest, number]): ListedSeries => {
    const { status, role, people, patches } = stateOf(latest, configs.get(latest)?.trailers ?? []);
    const { message, recovered, submitter, author } = postedIn(latest)[0];
    return {
      number,
      title: titleOf(latest) || null,
      messageId: recovered ? null : (message.id ?? null),
      sender: person(submitter ?? author),
      date: message.date?.toJSON() ?? null,
      versions: versionsOf(latest).map(versionName),
      total: latest.total,
      status,
      waitsFor: role && { role, people: people.map(person) },
      missing: missingIndices(latest),
      dropped: droppedBy(latest).map(({ subject }) => subject.title),
      patches: patches.map(({ patch, lacks, open }) => ({
        index: indexOf(patch),
        title: patch.subject.title || null,
        isWhole: !patch.recovered && !patch.damage.some(({ lossy }) => lossy),
        lacks,
        open,
      })),
    };
  });
  return { version: 1, series, setAside: setAside.map(setAsideReport) };
}

const roles = { author: 'its author', reviewer: 'a reviewer', maintainer: 'a maintainer' };

function seriesLines({
  number,
  title,
  sender,
  date,
  versions,
  total,
  status,
  waitsFor,
  ...rest
}: ListedSeries): string[] {
  // Each fact is told once, with all the patches that it holds for.
  const facts = new Map<string, number[]>(rest.missing.length > 0 ? [['missing', [...rest.missing]]] : []);
  for (const { index, isWhole, lacks, open } of rest.patches) {
    const lacked = lacks.map((keys) => `lacks ${keys.replaceAll('|', ' or ')}`);
    for (const fact of [...(isWhole ? [] : ['only quoted, or damaged']), ...open, ...lacked]) {
      facts.set(fact, [...(facts.get(fact) ?? []), index]);
    }
  }
  const names = waitsFor?.people.map(({ name }) => name).join(', ');
  const waiting = waitsFor ? `; waits for ${roles[waitsFor.role]}${names ? ` (${names})` : ''}` : '';
  const about = [
    `v${versions.at(-1) ?? 1}`,
    total === 1 ? '1 patch' : `${total} patches`,
    sender.name,
    date?.slice(0, 10),
  ];
  return [
    `${number}. ${title ?? '(no subject)'} (${about.filter(Boolean).join(', ')})`,
    status.replace('-', ' ') + waiting,
    ...[...facts].map(([fact, indices]) => `${ranges(indices)}: ${fact}`),
    ...rest.dropped.map((one) => `dropped from the version before: ${one}`),
  ];
}

/** The listing as `tepui review --list` prints it. */
export function formatListing({ series, setAside }: SeriesListing): string {
  const aside = setAside.map(({ subject, reason }) => oneLine(`In no series: ${subject}: ${reason}`));
  return [...series.map((one) => seriesLines(one).map(oneLine).join('\n    ')), ...aside]
    .map((entry) => `${entry}\n`)
    .join('');
}
