/** Works out where a series stands: what it lacks, and who has to act next. */
import type { Comment, Patch, Person, Remark, Series } from '../model.js';
import { samePerson } from '../read/person.js';
import type { SeriesStatus } from '../report.js';
import { missingIndices, postedIn, wholeSeries } from './group.js';
import { belongsInCommit, lackedTrailers } from './trailers.js';
import { versionsOf } from './versions.js';

export interface PatchState {
  readonly patch: Patch;
  readonly lacks: readonly string[];
  /** What its author has yet to deal with, in words. */
  readonly open: readonly string[];
}

export interface State {
  readonly status: SeriesStatus;
  readonly role: 'author' | 'reviewer' | 'maintainer' | null;
  readonly people: readonly Person[];
  /** The cover letter first. */
  readonly patches: readonly PatchState[];
}

const isFrom = (who: Person | undefined, person: Person | undefined): boolean =>
  who !== undefined && person !== undefined && samePerson(who, person);

const hasApproved = ({ trailers }: Patch, who: Person | undefined): boolean =>
  trailers.some((tag) => belongsInCommit(tag) && /^(?:Reviewed|Acked)-by$/.test(tag.key) && isFrom(who, tag.person));

/** Those whose comment had the last word, and who have not approved all the same. */
function awaitingAnswer(patch: Patch): Person[] {
  const lastWord = (comment: Comment): Remark => comment.replies.at(-1) ?? comment;
  const lastSender = patch.replies.findLast(({ answered }) => !answered)?.from;
  if (isFrom(lastSender, patch.submitter)) return [];
  const writers = patch.comments.flatMap((comment) => lastWord(comment).author ?? []);
  const wrote = (who: Person) => patch.replies.some(({ from }) => isFrom(who, from));
  return distinct(writers).filter((who) => wrote(who) && !isFrom(who, patch.submitter) && !hasApproved(patch, who));
}

const distinct = (people: readonly Person[]): Person[] =>
  people.filter((person, at) => people.findIndex((other) => samePerson(other, person)) === at);

function openPoints(patch: Patch): string[] {
  const conditional = patch.ignoredTrailers.filter(
    ({ trailer }) => trailer.condition && trailer.person && trailer.via !== 'earlier-version',
  );
  return [
    ...patch.objections.map(({ author }) => `${author?.name ?? 'someone'} objects`),
    ...conditional.map(({ trailer }) => `${trailer.person?.name ?? ''} sets a condition`),
    ...awaitingAnswer(patch).map(({ name }) => `${name} has had no answer`),
    ...patch.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => `an error (${rule})`),
  ].filter((point, at, all) => all.indexOf(point) === at);
}

const applied =
  /^(?:thanks[,.!] )?(?:(?:patch(?:es)?|series|all) )?(?:applied|pushed|merged)(?:[,.!]? thank(?:s| you)\W*| to \S+(?: branch)?(?:,? thank(?:s| you))?\W*|[.!])$/im;

/** A note on the cover letter that lists fewer patches than the series has is about only those. */
function isApplied({ cover }: Series, whole: readonly Patch[]): boolean {
  const notes = ({ remarks, comments }: Patch) => [...remarks, ...comments].filter(({ text }) => applied.test(text));
  const listed = ({ text }: Remark) => text.match(/^\[\d+\/\d+\]/gm)?.length ?? whole.length;
  const onAll = [cover ?? whole[0]]
    .flatMap(notes)
    .some((note) => listed(note) >= whole.length && (cover !== undefined || /^\[\d/m.test(note.text)));
  return onAll || (whole.length > 0 && whole.every((patch) => notes(patch).length > 0));
}

export function stateOf(series: Series, required: readonly string[]): State {
  const whole = wholeSeries(series);
  const { submitter, author } = postedIn(series)[0];
  const sender = [submitter ?? author ?? []].flat();
  const patches = [
    ...(series.cover ? [{ patch: series.cover, lacks: [], open: openPoints(series.cover) }] : []),
    ...whole.map((patch) => ({ patch, lacks: lackedTrailers(patch, required), open: openPoints(patch) })),
  ];
  const isDamaged = whole.some(({ recovered, damage }) => recovered || damage.some(({ lossy }) => lossy));

  if (isApplied(series, whole)) return { status: 'applied', role: null, people: [], patches };
  if (isDamaged || missingIndices(series).length > 0)
    return { status: 'incomplete', role: 'author', people: sender, patches };
  if (patches.some(({ open }) => open.length > 0))
    return { status: 'changes-requested', role: 'author', people: sender, patches };
  const lacking = patches.filter(({ lacks }) => lacks.length > 0).map(({ patch }) => patch);
  if (lacking.length === 0) return { status: 'ready', role: 'maintainer', people: [], patches };

  // Whoever has written about any version is likeliest to give the tags that are lacking.
  const written = versionsOf(series)
    .flatMap(postedIn)
    .flatMap(({ replies }) => replies.filter(({ answered }) => !answered));
  const people = distinct(written.flatMap(({ from }) => from ?? [])).filter(
    (who) =>
      !isFrom(who, sender.at(0)) && lacking.some((patch) => !hasApproved(patch, who) && !isFrom(who, patch.author)),
  );
  return { status: 'needs-review', role: 'reviewer', people, patches };
}
