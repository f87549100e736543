/**
 * Hands out tags. A tag is written only on code that its giver saw and clearly meant; any other is listed, with the
 * reason. Replies are taken in the order of their sending, and what each says is passed on to the later versions.
 */
import type { Message, Patch, Person, Series, Trailer } from '../model.js';
import { formatPerson, sameAddress, sameName, samePerson } from '../read/person.js';
import { sameCode } from './compare.js';
import type { Spoken } from './discussion.js';
import { indexOf, isSoonAfter, sentAt, wholeSeries } from './group.js';
import { reachOf } from './reach.js';
import type { Answer } from './threads.js';
import { belongsInCommit, sameTrailer } from './trailers.js';
import { resolve } from './words/scope.js';
import type { Tag } from './words/tags.js';
import type { Withdrawal } from './words/withdrawals.js';

function remove<T>(items: T[], matches: (item: T) => boolean): T[] {
  const removed = items.filter(matches);
  for (const item of removed) items.splice(items.indexOf(item), 1);
  return removed;
}

function ignore(patch: Patch, trailer: Trailer, reason: string): void {
  if (patch.trailers.some((known) => belongsInCommit(known) && sameTrailer(known, trailer))) return;
  remove(patch.ignoredTrailers, (known) => known.trailer.via !== 'commit' && sameTrailer(known.trailer, trailer));
  patch.ignoredTrailers.push({ trailer, reason });
}

function add(patch: Patch, trailer: Trailer): void {
  const same = (other: Trailer) => sameTrailer(other, trailer);
  // A tag that was withdrawn from the commit message, and is given again, returns to its place there.
  const restored = remove(patch.ignoredTrailers, (known) => same(known.trailer)).find(
    (known) => known.trailer.via === 'commit',
  );
  remove(
    patch.trailers,
    (known) => same(known) && known.via !== 'commit' && (!belongsInCommit(known) || !known.person?.email),
  );
  if (!patch.trailers.some(same)) patch.trailers.push(restored?.trailer ?? trailer);
}

function* laterVersions(patch: Patch): Generator<Patch> {
  for (let next = patch.later; next; next = next.later) yield next;
}

const dropsTags =
  /\b(?:dropp?(?:ed|ing)?|remov(?:ed?|ing)|not (?:carr|keep|kept|pick|add)\w*)\b[^.\n]{0,50}\b(?:r-?bs?|a-b|t-b|(?:reviewed|acked|tested)-by|acks?|tags)\b/i;

/** Why a tag on a patch does not hold for the next version of that patch, if it does not. */
function lapse(trailer: Trailer, old: Patch, next: Patch): string | undefined {
  if (!sameCode(old, next)) return 'it was given to an earlier version, and the code has changed';
  if (dropsTags.test(next.notes))
    return 'it was given to an earlier version, and the author says that tags were dropped';
  const isReplaced = !trailer.person && next.trailers.some(({ key, via }) => key === trailer.key && via === 'commit');
  return isReplaced ? `it was given to an earlier version, and this one has its own ${trailer.key}` : undefined;
}

/** Once an author has put a tag in the commit message, keeping it there is up to the author. */
function give(patch: Patch, trailer: Trailer, doubt: string | undefined): void {
  let [current, reason] = [patch, doubt];
  for (let given = trailer; ; given = { ...trailer, via: 'earlier-version' }) {
    if (reason === undefined) add(current, given);
    else ignore(current, given, reason);
    const next = current.later;
    if (!next || current.trailers.some((known) => known.via === 'commit' && sameTrailer(known, trailer))) return;
    reason ??= lapse(trailer, current, next);
    current = next;
  }
}

/**
 * Anybody can take a name, so it is not enough where there are addresses to compare. But many write from one address
 * and sign with another, and a patch that was sent to that name at the first address vouches for it.
 */
function isSentBy(person: Person, speaker: Person, { message, recovered }: Patch): boolean {
  const isAsked = (one: Person) => sameName(one, person) && sameAddress(one, speaker);
  const isVouchedFor = !recovered && sameName(person, speaker) && message.addressees?.some(isAsked) === true;
  return isVouchedFor || sameAddress(person, speaker);
}

function doubtAboutSender(
  { key, person }: Tag['trailer'],
  speaker: Person | undefined,
  patch: Patch,
): string | undefined {
  if (!person) return undefined;
  if (!speaker) return 'its sender is not known';
  if (!isSentBy(person, speaker, patch)) return `it was sent by ${formatPerson(speaker)}`;
  const isTheirs = [patch.author, patch.submitter].some((one) => one && samePerson(one, speaker));
  return key === 'Signed-off-by' && !isTheirs ? 'its sender neither wrote nor sent the patch' : undefined;
}

function doubtAboutVersion({ versions }: Tag, { version = 1 }: Series): string | undefined {
  const isOther = versions !== undefined && versions.length > 0 && !versions.includes(version);
  return isOther ? `its giver speaks of v${versions[0]}, and this is v${version}` : undefined;
}

/** A reference that corrects another takes the place of those from earlier replies. The author's own stay. */
function correct(patch: Patch, trailer: Trailer): void {
  const isCorrected = (old: Trailer) =>
    old.key === trailer.key &&
    old.via !== 'commit' &&
    old.messageId !== trailer.messageId &&
    !sameTrailer(old, trailer);
  for (const one of [patch, ...laterVersions(patch)]) {
    for (const old of remove(one.trailers, isCorrected)) ignore(one, old, 'a later reply corrects it');
  }
}

const wasSentAfter = (patch: Patch, { date }: Message): boolean =>
  (sentAt(patch) ?? -Infinity) > (date?.getTime() ?? Infinity);

/** Whether a patch joined its series only after a reply. One dated before what it answers has a clock that is wrong. */
function cameLater(patch: Patch, { reply, patch: target }: Answer): boolean {
  return wasSentAfter(patch, reply) && !(wasSentAfter(target, reply) && isSoonAfter(patch, target));
}

/** A cover letter heads its thread, so an answer to it is about the patches as they stand in that thread by then. */
function standing(patch: Patch, cover: Patch, reply: Message): Patch {
  let current = patch;
  for (const next of laterVersions(patch)) {
    const isInThread = next.replacesInThread === true && next.message.references.includes(cover.message.id ?? '');
    if (!isInThread || !reply.date || sentAt(next) === undefined || wasSentAfter(next, reply)) break;
    current = next;
  }
  return current;
}

const reasons = {
  withdrawal: 'it was withdrawn',
  objection: 'it was withdrawn',
  condition: 'it is conditional',
  correction: 'its giver has corrected it',
  'second-thoughts': 'its giver has had second thoughts',
};

export class TagCollector {
  /** The patches that each reply gave tags to, for a withdrawal that answers it. */
  private readonly tagged = new Map<Message, Set<Patch>>();

  take(answer: Answer, series: Series, spoken: readonly Spoken[]): void {
    const isOwn = ({ quoted }: Spoken) => !quoted;
    const givesTags = spoken.some((one) => isOwn(one) && one.statement.kind === 'tag' && !one.statement.doubt);
    for (const { statement, speaker, quoted } of spoken) {
      if (statement.kind !== 'tag') {
        if (!quoted && speaker && !(givesTags && statement.kind === 'second-thoughts'))
          this.withdraw(statement, speaker, answer, series);
      } else if (quoted) noteQuoted(statement, answer, series);
      else this.handOut(statement, answer, series);
    }
  }

  private handOut(tag: Tag, answer: Answer, series: Series): void {
    const { reply, patch: target, doubt } = answer;
    const speaker = reply.from;
    const tagged = this.tagged.get(reply) ?? new Set();
    this.tagged.set(reply, tagged);
    for (const [reached, unclear] of reachOf(tag, series, target)) {
      const patch = target === series.cover ? standing(reached, target, reply) : reached;
      const trailer = { ...asTrailer(tag, reached, target, series), source: 'given' as const, messageId: reply.id };
      const reason =
        tag.doubt ??
        doubtAboutSender(tag.trailer, speaker, patch) ??
        (tag.condition && `it is conditional: "${tag.condition}"`) ??
        doubt ??
        doubtAboutVersion(tag, series) ??
        unclear ??
        reply.outOfReach?.get(patch.message.id ?? '') ??
        (cameLater(patch, answer) ? 'the patch was sent after it' : undefined);
      const named =
        trailer.value === '' && speaker ? { ...trailer, value: formatPerson(speaker), person: speaker } : trailer;
      give(patch, named, reason);
      tagged.add(patch);
      if (reason === undefined && tag.isCorrection) correct(patch, named);
      if (reason !== undefined || !speaker || !tag.trailer.person) continue;
      for (const one of [patch, ...laterVersions(patch)])
        remove(one.objections, ({ author }) => author !== undefined && samePerson(author, speaker));
    }
  }

  private withdraw({ kind, words, keys, scope }: Withdrawal, speaker: Person, answer: Answer, series: Series): void {
    const all = wholeSeries(series);
    const indices = scope?.only && resolve(scope.only, indexOf(answer.patch), series.total);
    const answered = answer.patch === series.cover || (scope && !scope.only) ? all : [answer.patch];
    const ownEarlier = answer.between.filter(({ from }) => from && samePerson(from, speaker));
    const revisited = kind === 'withdrawal' || ownEarlier.at(0) === answer.between.at(0) ? ownEarlier : [];
    const patches = indices
      ? all.filter((patch) => indices.has(indexOf(patch)))
      : [...answered, ...revisited.flatMap((message) => [...(this.tagged.get(message) ?? [])])];

    const isTheirs = ({ key, person }: Trailer) =>
      person !== undefined &&
      samePerson(person, speaker) &&
      /reviewed|acked|tested/i.test(key) &&
      (keys.length === 0 || keys.includes(key));
    const isExplicit = kind === 'withdrawal' || kind === 'objection';
    const reason = `${reasons[kind]}: "${words}"`;
    for (const patch of new Set(patches)) {
      if (kind === 'objection') patch.objections.push({ author: speaker, text: words });
      // An objection to one version says nothing of a tag that only a later one has.
      const reachesOn = kind === 'withdrawal' || patch.trailers.some(isTheirs);
      for (const one of [patch, ...(reachesOn ? laterVersions(patch) : [])]) {
        const isMeant = (trailer: Trailer) => isTheirs(trailer) && (isExplicit || trailer.via !== 'commit');
        for (const trailer of remove(one.trailers, isMeant)) ignore(one, trailer, reason);
      }
      for (let one = patch; kind === 'objection' && one.later && sameCode(one, one.later); one = one.later) {
        one.later.objections.push({ author: speaker, text: words });
      }
    }
  }
}

function asTrailer({ trailer, condition }: Tag, patch: Patch, target: Patch, series: Series): Omit<Trailer, 'source'> {
  return { ...trailer, condition, via: patch === target ? 'reply' : target === series.cover ? 'cover' : 'series' };
}

/** A tag that is only quoted is listed, in case its own message is not at hand. */
function noteQuoted(tag: Tag, { patch: target }: Answer, series: Series): void {
  if (tag.doubt) return;
  for (const [patch, unclear] of reachOf(tag, series, target)) {
    const known = [...patch.trailers, ...patch.ignoredTrailers.map(({ trailer }) => trailer)];
    if (unclear || known.some((trailer) => sameTrailer(trailer, tag.trailer))) continue;
    patch.trailers.push({ ...asTrailer(tag, patch, target, series), source: 'quoted' });
  }
}
