/**
 * Reads what the writer of a reply, or of a comment on a forge, says about tags: which are given, for which patches, on
 * what condition, and which are taken back. It knows nothing of the series; `collect.ts` applies what is read here.
 */
import { unwrapTrailers, type TrailerText } from '../../read/trailers.js';
import { isBlank } from '../../text.js';
import { asks, isDemand, isPartial, isProviso, partIn, refuses, waives } from './conditions.js';
import {
  mentionedIn,
  namesTheRest,
  scopeAtEnd,
  scopeIn,
  takeException,
  versionsIn,
  type Scope,
  type Span,
} from './scope.js';
import { hasEnded, lastClause, sentencesOf, withoutStop } from './sentences.js';
import { fullKey, readTagLine, type TagLine } from './tag-line.js';
import { readWithdrawal, type Withdrawal } from './withdrawals.js';

export interface Tag {
  readonly kind: 'tag';
  readonly trailer: TrailerText;
  readonly condition?: string;
  /** Why it cannot be taken as given, on whatever patch. */
  readonly doubt?: string;
  /** The patches that the words leading into it name. */
  readonly scope?: Scope;
  /** The patches that the sentence before approves of. That can narrow a tag, but not widen it. */
  readonly hint?: Scope;
  readonly except: readonly Span[];
  /** Words that limit it to some part of the work, which cannot be told in patches. */
  readonly part?: string;
  /** The patches that the rest of the message speaks of. */
  readonly discussed: readonly Span[];
  /** A sentence that suggests that not all of the series was read. */
  readonly reservation?: string;
  /** The versions that its giver claims to have read or run. */
  readonly versions?: readonly number[];
  /** A reference, such as `Fixes`, that is offered in place of another. */
  readonly isCorrection?: boolean;
}

export type Statement = Tag | Withdrawal;

/** Tags with nothing between them, which share the words around them. */
interface Row {
  readonly tags: TagLine[];
  /** The sentences since the row before. */
  readonly before: readonly string[];
  /** The last of those, if no quotation parts it from the tags. */
  readonly nearest: string;
  /** The sentences that follow, up to a quotation or to the lead-in of the next row. */
  after: string[];
}

const quotation = '>';
const codeFence = /^\s*(?:```|~~~)\w*\s*$/;

function splitIntoRows(lines: readonly string[]): { rows: Row[]; rest: string[] } {
  const rows: Row[] = [];
  let passages: string[][] = [[]];
  const sentences = () => passages.flatMap(sentencesOf);
  const close = (leadIn: string) => {
    const last = rows.at(-1);
    if (last) last.after = sentencesOf(passages[0]).filter((sentence) => hasEnded(sentence) || sentence !== leadIn);
  };
  for (const line of lines) {
    const tag = readTagLine(line);
    if (line === quotation) passages.push([]);
    else passages[passages.length - 1].push(codeFence.test(line) ? '' : (tag?.before ?? line));
    if (!tag) continue;
    const before = sentences();
    const last = before.at(-1) ?? '';
    const isNear = sentencesOf(passages[passages.length - 1]).length > 0 || /[:,]$/.test(last);
    if (rows.length > 0 && passages.length === 1 && /^(?:and|also|and also)?\W*$/i.test(before.join())) {
      rows[rows.length - 1].tags.push(tag);
    } else {
      close(last);
      rows.push({ tags: [tag], before, nearest: isNear ? last : '', after: [] });
    }
    passages = [[]];
  }
  close('');
  return { rows, rest: sentences() };
}

const introducesTag =
  /(?:^|\b(?:is|are|gets?|has|have|my|add|and|also|so|hence|thus|lgtm|fwiw|anyways?|way)|[:,.!)-])$/i;
const runsOn =
  /(?:[:,]|\b(?:is|are|an?|my|the|your|add|give|gets?|for|with|of|be|not|say|write|offer|keep|drop|remove|meant))$/i;
const knownKey =
  /^(?:(?:build-|compile-|boot-)?(?:reviewed|acked|tested|reported|suggested|bisected|signed-off|co-developed|co-authored|nacked)-(?:and-)?)+by$/i;
const otherPatches = /\b(?:patch(?:es)?|commits?|series|ones?|others|rest|two|three|\d+)\b/i;
const thisPatch = /\b(?:this|the|your|^)(?: ?(?:patch|commit|one|v\d+))(?: here| itself)?(?: \w+)?$/i;

const quoted = (words: string): string => `"${withoutStop(words)}"`;

/** Whether a lead-in gives the tag to patches that it does not name clearly: "the remaining patches are". */
function namesOthers(leadIn: string): boolean {
  const clause = lastClause(leadIn);
  return (
    /^for\b|\b(?:is|are|gets?)$/i.test(clause) &&
    otherPatches.test(clause) &&
    !thisPatch.test(clause) &&
    !/\b(?:this|it) is$/i.test(clause)
  );
}

function doubtAbout({ before, trailer, after }: TagLine, row: Row, leadIn: string): string | undefined {
  const isCopy = row.tags.length > 1 && row.tags.some((tag) => tag.trailer.key === 'Signed-off-by');
  if (isCopy) return 'it stands in a copy of a commit message';
  if (trailer.person && !knownKey.test(trailer.key)) return `"${trailer.key}" is no known tag`;
  if (!introducesTag.test(before) && !scopeAtEnd(before)) return `it is only talked about: ${quoted(before)}`;
  if (after.endsWith('?') || /^(?:is|was|would|should|will|from|not)\b/i.test(after))
    return `it is only talked about: ${quoted(after)}`;
  if (asks(leadIn)) return `it is only talked about: ${quoted(leadIn)}`;
  const runsIn = row.tags[0].before !== '' || runsOn.test(leadIn);
  // "It should be:" offers a reference to a commit, but holds back a review.
  const isRefused = trailer.person
    ? refuses(leadIn)
    : /n't\b|\b(?:not|drop|remove|wrong|instead of)\b/i.test(lastClause(leadIn));
  return runsIn && isRefused ? `it is refused, or only talked about: ${quoted(leadIn)}` : undefined;
}

/** What follows the address stays with it, in a form that git and b4 know for a comment. */
function withNote(trailer: TrailerText, note: string | undefined): TrailerText {
  if (!note || !trailer.person) return trailer;
  return { ...trailer, value: `${trailer.value} ${/^[#([]/.test(note) ? note : `# ${withoutStop(note)}`}` };
}

const corrects = /\b(?:should (?:rather )?be|instead|wrong|incorrect|drop|replace|rather|I meant?)\b/i;

/** `named` are the patches that the rows above have tags for. */
function readRow(row: Row, named: readonly Span[], elsewhere: Pick<Tag, 'discussed' | 'reservation'>): Tag[] {
  const { rest: nearest, except } = takeException(row.nearest);
  const leadIn = hasEnded(nearest) && !/^for\b/i.test(nearest) ? '' : nearest;
  const next = takeException(row.after.at(0) ?? '');
  // "For patch 3:" starts a remark, and "for patch 3" ends a tag. A name may follow on the next line.
  const sequel =
    /^[(]?(?:for|on|but|if|once|with|when|after|only|unless|pending)\b|^#/.test(next.rest) ||
    /^(?:\(?For\b.*[^:,]|\((?:If|Once|With|When|After|Only|Unless|Pending)\b.*\))$/.test(next.rest)
      ? next.rest
      : '';
  const sequelScope = /[:,]$/.test(sequel) ? undefined : scopeIn(sequel);

  const isRest = named.length > 0 && namesTheRest(leadIn);
  const leadScope = isRest ? {} : scopeAtEnd(leadIn);
  const isLeading =
    row.tags[0].before !== '' || runsOn.test(leadIn) || !/\b(?:looks?|lgtm|good|fine|ok)\b/i.test(lastClause(leadIn));
  const earlier = waives(nearest) ? [] : row.before.slice(-3).filter((sentence) => sentence !== row.nearest);
  const condition =
    (isProviso(leadIn) || isDemand(nearest) ? row.nearest : undefined) ??
    (/^[(a-z]/.test(sequel) && !sequelScope && (isProviso(sequel) || /\bonly\b/.test(sequel)) ? sequel : undefined) ??
    [...earlier, ...row.after.slice(0, 2)].find((sentence) => isDemand(takeException(sentence).rest));

  return row.tags.map((line) => {
    const after = takeException(line.after);
    const others = [...named, ...(leadScope?.only ?? [])];
    const goesToRest = others.length > 0 && namesTheRest(after.rest);
    const afterScope = goesToRest ? {} : scopeIn(after.rest);
    const scopes = [afterScope, sequelScope, isLeading ? leadScope : undefined];
    const scope = goesToRest ? afterScope : (scopes.find((one) => one?.only) ?? scopes.find(Boolean));
    const isNote = !afterScope && /^(?:[#([]|(?:for|on|only)\b)/i.test(after.rest) && /\w/.test(after.rest);
    const leadPart = leadScope ? undefined : partIn(leadIn);
    const note = isNote ? after.rest : leadPart?.replace(/^(?:for )?/i, 'for ').replace('for The', 'for the');
    // Words of its own about other patches outweigh a scope that the tag shares with its row.
    const pointsAway =
      !afterScope &&
      (isNote || /^to\b/i.test(after.rest)) &&
      (mentionedIn(after.rest).length > 0 || /\b(?:rest|others?|remain\w+|patches)\b/i.test(after.rest));
    const unclear =
      pointsAway || (!scope && namesOthers(leadIn))
        ? `it is not clear which patches are meant: ${quoted(pointsAway ? after.rest : leadIn)}`
        : undefined;
    // The note on a test names the machine that it ran on.
    const limit = line.trailer.key === 'Tested-by' && isNote ? undefined : note;
    const asked =
      isProviso(after.rest.replace(/^[#([ ]+/, '')) && !(line.trailer.key === 'Tested-by' && !isDemand(after.rest))
        ? line.after
        : condition;
    return {
      kind: 'tag',
      trailer: withNote(line.trailer, unclear || asked ? undefined : note),
      condition: asked && withoutStop(asked),
      doubt: doubtAbout(line, row, leadIn) ?? (asked ? undefined : unclear),
      scope,
      hint: scopeAtEnd(nearest)?.only && scopeAtEnd(nearest),
      versions: versionsIn([...row.before.slice(-2), line.after]),
      isCorrection: !line.trailer.person && row.before.slice(-2).some((sentence) => corrects.test(sentence)),
      except: [
        ...(isRest || goesToRest ? others : []),
        ...except,
        ...after.except,
        ...(next.rest.length < 30 || sequel ? next.except : []),
      ],
      part: limit ?? (/^\(?for\b/i.test(sequel) && !sequelScope ? sequel : undefined),
      ...elsewhere,
    };
  });
}

const nameless =
  /(?:^|\b(?:is|are|have my|gets? my)|[,:.]) ?\b([rat][-/]b|rb|(?:reviewed|acked|tested)-by)(?:[: ]+me)?[.!]?$/i;

/** "The series is r-b" gives a tag in spirit, but not the line to write. */
function readNameless(sentence: string): Tag | undefined {
  const found = nameless.exec(sentence);
  if (!found) return undefined;
  const key = fullKey(found[1])
    .toLowerCase()
    .replace(/^./, (letter) => letter.toUpperCase());
  const scope = scopeAtEnd(sentence.slice(0, sentence.lastIndexOf(found[1])));
  const doubt = `it has no name and address: ${quoted(sentence)}`;
  return { kind: 'tag', trailer: { key, value: '' }, doubt, scope, except: [], discussed: [] };
}

/** Where a reply goes on with a patch of its own, or with a mail that it does not mark as quoted. */
const copiedText =
  /^(?:diff -|--- \S|@@ -|-+ ?(?:Original|Forwarded) [Mm]essage|[\s#]*-{2,} ?(?:>8|8<)|(?:From|Von|Subject): .*[@[]|commit [\da-f]{40})/;

/** What a lead-in says besides its scope. With a list of patches, that is nothing that matters. */
function besideScope(leadIn: string): string[] {
  const { rest } = takeException(leadIn);
  const scope = scopeAtEnd(rest);
  if (scope?.only) return [];
  if (!scope && !namesTheRest(rest)) return [leadIn];
  return [rest.slice(0, Math.max(0, rest.lastIndexOf(lastClause(rest))))];
}

/** `passages` are the runs of the writer's own lines, between which stand quotations. The order is the writer's. */
export function readStatements(passages: readonly (readonly string[])[]): Statement[] {
  const lines = passages.flatMap((passage) => [...unwrapTrailers(passage), quotation]);
  const copy = lines.findIndex((line) => copiedText.test(line));
  const { rows, rest } = splitIntoRows(copy < 0 ? lines : lines.slice(0, copy));
  const asides = [
    ...rows.flatMap(({ before, nearest }) => before.flatMap((one) => (one === nearest ? besideScope(one) : [one]))),
    ...rest,
  ];
  const unexcepted = asides.map((sentence) => takeException(sentence).rest);
  const elsewhere = { discussed: asides.flatMap(mentionedIn), reservation: unexcepted.find(isPartial) };
  const inProse = (sentence: string) => readWithdrawal(sentence) ?? readNameless(sentence) ?? [];

  const named: Span[] = [];
  const statements = rows.flatMap((row): Statement[] => {
    // "Please drop my Reviewed-by: Name <address>" needs its last words to be understood.
    const completed = (sentence: string) =>
      sentence === row.nearest && runsOn.test(sentence)
        ? `${withoutStop(sentence).replace(/ this$/, ' my')} ${row.tags[0].trailer.key}`
        : sentence;
    const withdrawals = row.before.flatMap((sentence) => readWithdrawal(completed(sentence)) ?? []);
    const read = readRow(row, named, elsewhere);
    named.push(...(read[0].scope?.only ?? []));
    const tags = read.map((tag): Statement => {
      if (tag.trailer.key !== 'Nacked-by' || tag.doubt) return tag;
      return { kind: 'objection', words: `Nacked-by: ${tag.trailer.value}`, keys: [], scope: tag.scope };
    });
    // A tag that is named in order to be withdrawn must not hide that it was.
    const said = tags.filter((one) => one.kind !== 'tag' || one.trailer.key !== 'Cc');
    const isDoubted = (one: Statement) => one.kind === 'tag' && one.doubt !== undefined;
    return [...said.filter(isDoubted), ...withdrawals, ...said.filter((one) => !isDoubted(one))];
  });
  const copied = (copy < 0 ? [] : lines.slice(copy)).flatMap((line): Tag[] => {
    const trailer = readTagLine(line)?.trailer;
    const doubt = 'it stands in or below another patch or mail';
    return trailer && /^(?:Reviewed|Acked|Tested)/.test(trailer.key)
      ? [{ kind: 'tag', trailer, doubt, except: [], discussed: [] }]
      : [];
  });
  return [...statements, ...rest.flatMap(inProse), ...copied];
}

/** A passage without its tags, and without words that only introduce them. */
export function proseOf(passage: readonly string[]): string[] {
  const lines = unwrapTrailers(passage);
  const prose = lines.flatMap((line) => {
    const tag = readTagLine(line);
    if (!tag || tag.trailer.key === 'Cc' || !introducesTag.test(tag.before)) return [line];
    return tag.before === '' ? [] : [tag.before];
  });
  const words = prose.filter((line) => !isBlank(line));
  const hasTag = prose.join() !== lines.join();
  const isLeadIn =
    hasTag && words.length === 1 && /(?:[:,]|\b(?:is|are))\s*$/.test(words[0]) && !/[.?!] /.test(words[0]);
  return isLeadIn ? [] : prose;
}
