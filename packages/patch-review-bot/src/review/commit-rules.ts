/** The rules that look at a commit as a whole: its message, and which files it holds. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Finding, Patch } from '../model.js';
import { samePerson } from '../read/person.js';
import { fileFilter } from './file-filter.js';
import { namedCommitFaults } from './named-commit.js';
import { proseLines } from './prose.js';
import type { Revision } from './revision.js';
import { fillMessage, type Rule, type RuleOf } from './rule.js';

type Values = Partial<Record<string, string | number>>;

const lost = ({ damage }: Patch, ...kinds: string[]): boolean => damage.some(({ kind }) => kinds.includes(kind));

const matches = (pattern: string | undefined, text: string, flags = 'u'): boolean =>
  pattern !== undefined && new RegExp(pattern, flags).test(text);

export function checkCommit(rule: Rule, patch: Patch, series: readonly Patch[], revision?: Revision): Finding[] {
  const title = patch.subject.title.normalize();
  // A message that lost its line breaks has no lines to judge.
  const message = lost(patch, 'flattened') ? '' : patch.description.normalize();
  const report = (broken: boolean, values: Values = {}) => (broken ? [finding(rule, values, null)] : []);
  switch (rule.check) {
    case 'subject':
      return report(title !== '' && !matches(rule.matches, title) && !matches(rule.unless, title));
    case 'subject-length':
      return report(title.length > rule.max && !matches(rule.unless, title), { LENGTH: title.length, MAX: rule.max });
    case 'body-width': {
      const long = proseLines(message).find((line) => line.length > rule.max);
      return report(long !== undefined, { LENGTH: long?.length, MAX: rule.max });
    }
    case 'message': {
      const found = Array.from(message.matchAll(new RegExp(rule.matches, 'gimu')), ([text]) => text);
      const fault = found.find((text) => !matches(rule.unless, text, 'iu'));
      return report(fault !== undefined, { TEXT: fault?.split('\n')[0].slice(0, 100) });
    }
    case 'named-commit': {
      const faults = revision ? namedCommitFaults(rule.key, patch, series, revision) : [];
      return faults.map((fault) => finding(rule, { FAULT: fault }, null));
    }
    case 'trailer':
      return report(lacksOwnTrailer(patch, rule.key));
    case 'companion':
      return checkCompanions(rule, patch, series);
    default:
      return [];
  }
}

function finding({ id, severity, message }: Rule, values: Values, file: string | null): Finding {
  return { rule: id, severity, message: fillMessage(message, (name) => values[name]), file, line: null };
}

function lacksOwnTrailer({ recovered, description, notes, subject, author, trailers }: Patch, wanted: string): boolean {
  // A quotation that stops short of the diffstat may have dropped the trailers too.
  if (recovered && notes === '') return false;
  const isBareDiff = subject.title === '' && description === '';
  if (isBareDiff) return false;
  const present = trailers.filter(({ key }) => key.toLowerCase() === wanted.toLowerCase());
  return !present.some(({ person }) => !person || !author || samePerson(person, author));
}

/** The companion may come in any patch of the series. */
function checkCompanions(rule: RuleOf<'companion'>, patch: Patch, series: readonly Patch[]): Finding[] {
  const applies = fileFilter(rule);
  const touched = series.flatMap(({ files }) => files.filter(({ status }) => status !== 'deleted'));
  const reported = new Set<string>();
  return patch.files.flatMap(({ path, status }) => {
    if (status === 'deleted' || (rule.on === 'added' && status !== 'added') || !applies(path)) return [];
    const { dir, name } = posix.parse(path);
    const values: Values = { DIR: dir || '.', NAME: name };
    const literal = (key: string) => values[key]?.toString().replace(/[*?()[\]{}!+@|\\]/g, '\\$&');
    const wanted = rule.requires.map((glob) => fillMessage(glob, literal));
    const isCompanion = picomatch(wanted, { dot: true });
    if (touched.some((file) => isCompanion(file.path)) || reported.has(wanted.join())) return [];
    reported.add(wanted.join());
    return finding(rule, values, path);
  });
}
