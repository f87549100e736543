/** From a heap of messages to series, with each reply's comments and tags on the patches that they are for. */
import type { Message, Patch, PullRequest, Series } from '../model.js';
import { quotedDiffDepth, readPatch } from '../read/patch.js';
import { sameAddress } from '../read/person.js';
import { readPullRequest } from '../read/pull-request.js';
import { parseConversation } from '../read/quotes.js';
import { parseSubject } from '../read/subject.js';
import { TagCollector } from './collect.js';
import { sameCode } from './compare.js';
import { discuss } from './discussion.js';
import { groupIntoSeries, postedIn } from './group.js';
import { numberSeries } from './select.js';
import { Threads } from './threads.js';
import { linkVersions, noteUntouched } from './versions.js';

/** A message that has a diff, or is marked as a patch, and is in no series. */
export interface SetAside {
  readonly message: Message;
  readonly reason: string;
  /** The patch in whose thread it stands. */
  readonly near?: Patch;
}

export interface Assembly {
  readonly series: readonly Series[];
  /** The latest version of each series, with its number in the listing. */
  readonly numbers: ReadonlyMap<Series, number>;
  readonly pullRequests: readonly PullRequest[];
  readonly setAside: readonly SetAside[];
  /** The messages that neither hold a patch nor answer one. */
  readonly unplaced: readonly Message[];
}

export function assemble(input: readonly Message[]): Assembly {
  const byId = new Map<string, Message>();
  const patches = new Map<Message, Patch>();
  const pullRequests: PullRequest[] = [];
  const setAside: SetAside[] = [];
  const others: Message[] = [];
  for (const message of input) {
    const patch = carriedPatch(message);
    // A mail that went to two lists arrives twice, with other footers.
    const first = byId.get(message.id ?? '');
    if (first) {
      const near = patches.get(first);
      const isOther = patch && patch.files.length > 0 && !(near && sameCode(near, patch));
      if (isOther) setAside.push({ message, near, reason: 'an earlier, different message has the same Message-ID' });
      continue;
    }
    if (message.id !== undefined) byId.set(message.id, message);
    const request = message.commit ? undefined : readPullRequest(message);
    if (request && !patch?.subject.isPatch) {
      pullRequests.push(request);
      if (patch) setAside.push({ message, reason: 'its diff is that of a pull request' });
    } else if (patch) patches.set(message, patch);
    else others.push(message);
  }
  adoptPlainCovers(patches, byId);

  const replies = others.filter((message) => !patches.has(message));
  const threads = new Threads(byId, patches);
  const answers = threads.answers(replies);
  const series = groupIntoSeries([...new Set([...patches.values(), ...answers.map(({ patch }) => patch)])]);
  linkVersions(series, (patch) => (patch.recovered ? undefined : threads.ancestry(patch.message).patch));

  const seriesOf = new Map(series.flatMap((one) => postedIn(one).map((patch) => [patch, one] as const)));
  const collector = new TagCollector();
  const twins = new Set(setAside.map(({ near }) => near));
  for (const answer of answers) {
    const { reply, patch } = answer;
    patch.replies.push(reply);
    const doubt = twins.has(patch) ? 'another patch has the same Message-ID' : answer.doubt;
    const owner = seriesOf.get(patch);
    if (owner && !reply.answered) collector.take({ ...answer, doubt }, owner, discuss(patch, reply));
  }
  for (const patch of seriesOf.keys()) noteUntouched(patch);

  const targets = new Map(answers.map(({ reply, patch }) => [reply, patch]));
  for (const message of replies.filter(({ isPage, origin }) => !isPage && !/^https?:/.test(origin))) {
    const { isPatch, isReply } = parseSubject(message.subject);
    const near = targets.get(message);
    if (threads.suggests(message))
      setAside.push({ message, near, reason: 'a diff in a reply is taken as a suggestion' });
    else if (isPatch && !isReply && !near)
      setAside.push({ message, reason: 'it is marked as a patch, but has no diff' });
  }
  return {
    series,
    numbers: numberSeries(series),
    pullRequests,
    setAside,
    unplaced: replies.filter((reply) => !targets.has(reply)),
  };
}

/** The patch or cover letter that a message is, if it is one. A diff in a reply is a suggestion. */
function carriedPatch(message: Message): Patch | undefined {
  if (message.commit) return readPatch(message);
  const { isReply, index } = parseSubject(message.subject);
  if (isReply || message.place) return undefined;
  if (message.isPage) {
    const conversation = parseConversation(message.body, message.from);
    if (conversation.speakers.size > 1 || quotedDiffDepth(conversation) !== undefined) return undefined;
  }
  const patch = readPatch(message);
  return index === 0 || patch.files.length > 0 ? patch : undefined;
}

/** A plain message that starts the thread of its sender's first patch is that patch's cover letter. */
function adoptPlainCovers(patches: Map<Message, Patch>, byId: ReadonlyMap<string, Message>): void {
  for (const { message, subject } of [...patches.values()]) {
    const parent = byId.get(message.references.at(0) ?? '');
    if (!parent?.from || !message.from || patches.has(parent) || (subject.index ?? 1) !== 1) continue;
    const cover = readPatch(parent);
    if (cover.subject.isReply || !sameAddress(parent.from, message.from)) continue;
    const { version, revision, part, total } = subject;
    patches.set(parent, { ...cover, subject: { ...cover.subject, version, revision, part, total, index: 0 } });
  }
}
