/** The rules that look at a commit as a whole: its message, and which files it holds. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Finding, Patch } from '../model.js';
import { samePerson } from '../read/person.js';
import { parseTrailer } from '../read/trailers.js';
import { fileFilter } from './file-filter.js';
import { fillMessage, type Rule, type RuleOf } from './rule.js';

type Values = Partial<Record<string, string | number>>;

const lost = ({ damage }: Patch, ...kinds: string[]): boolean => damage.some(({ kind }) => kinds.includes(kind));

/** Code, figures, links and trailers are not wrapped. */
const isProse = (line: string): boolean => !/^\s|^>|:\/\/| -> |\S{60}/.test(line) && !parseTrailer(line);

export function checkCommit(rule: Rule, patch: Patch, series: readonly Patch[]): Finding[] {
  const title = patch.subject.title.normalize();
  const report = (broken: boolean, values: Values = {}) => (broken ? [finding(rule, values, null)] : []);
  switch (rule.check) {
    case 'subject':
      return report(title !== '' && !new RegExp(rule.matches, 'u').test(title));
    case 'subject-length':
      return report(title.length > rule.max, { LENGTH: title.length, MAX: rule.max });
    case 'body-width': {
      const long = patch.description
        .normalize()
        .split('\n')
        .find((line) => line.length > rule.max && isProse(line));
      return report(long !== undefined && !lost(patch, 'flattened'), { LENGTH: long?.length, MAX: rule.max });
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
