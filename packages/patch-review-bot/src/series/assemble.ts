/** From a heap of messages to series, with each reply's comments and tags on the patches that they are for. */
import type { Message, Patch, PullRequest, Series } from '../model.js';
import { countLines } from '../read/diff/diffstat.js';
import { quotedDiffDepth, readPatch, recoverPatch } from '../read/patch.js';
import { samePerson } from '../read/person.js';
import { readPullRequest } from '../read/pull-request.js';
import { parseConversation } from '../read/quotes.js';
import { parseSubject } from '../read/subject.js';
import { discuss } from './discussion.js';
import { groupIntoSeries } from './group.js';
import { applyTag } from './trailers.js';
import { linkVersions } from './versions.js';

export interface Assembly {
  readonly series: readonly Series[];
  readonly pullRequests: readonly PullRequest[];
  /** The messages that neither hold a patch nor answer one. */
  readonly unplaced: readonly Message[];
}

export function assemble(input: readonly Message[]): Assembly {
  const byId = new Map<string | Message, Message>(input.map((message) => [message.id ?? message, message]));
  const patches = new Map<Message, Patch>();
  const pullRequests: PullRequest[] = [];
  const others: Message[] = [];
  for (const message of byId.values()) {
    const request = message.commit ? undefined : readPullRequest(message);
    const patch = carriedPatch(message);
    if (request && !patch?.subject.isPatch) pullRequests.push(request);
    else if (patch) patches.set(message, patch);
    else others.push(message);
  }
  adoptPlainCovers(patches, byId);

  const replies = others.filter((message) => !patches.has(message));
  const targets = findTargets(replies, patches, byId);
  const series = groupIntoSeries([...new Set([...patches.values(), ...targets.values()])]);
  const seriesOf = new Map(series.flatMap((one) => [one.cover, ...one.patches].map((patch) => [patch, one] as const)));
  for (const [reply, patch] of targets) {
    patch.replies.push(reply);
    const owner = seriesOf.get(patch);
    if (owner && !reply.answered) for (const tag of discuss(patch, reply)) applyTag(owner, patch, tag);
  }
  linkVersions(series);
  return { series, pullRequests, unplaced: replies.filter((reply) => !targets.has(reply)) };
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
function adoptPlainCovers(patches: Map<Message, Patch>, byId: ReadonlyMap<string | Message, Message>): void {
  for (const { message, subject } of [...patches.values()]) {
    const parent = byId.get(message.references.at(0) ?? '');
    if (!parent?.from || !message.from || patches.has(parent) || (subject.index ?? 1) !== 1) continue;
    const cover = readPatch(parent);
    if (cover.subject.isReply || !samePerson(parent.from, message.from)) continue;
    const { version, part, total } = subject;
    patches.set(parent, { ...cover, subject: { ...cover.subject, version, part, total, index: 0 } });
  }
}

function subjectKey(message: Message): string {
  const { title, version = 1, index = 1 } = parseSubject(message.subject);
  return title === '' ? '' : `${version} ${index} ${title}`;
}

/** Finds the patch that each reply answers. One that is not at hand is recovered from its fullest quotation. */
function findTargets(
  replies: readonly Message[],
  patches: ReadonlyMap<Message, Patch>,
  byId: ReadonlyMap<string | Message, Message>,
): Map<Message, Patch> {
  const bySubject = new Map([...patches].map(([message, patch]) => [subjectKey(message), patch]));
  bySubject.delete('');
  const known = (reply: Message) => {
    const ancestor = nearestPatch(reply, patches, byId);
    const named = bySubject.get(subjectKey(reply));
    // The nearest ancestor is the cover letter when the patch itself is missing.
    const { index } = parseSubject(reply.subject);
    return ancestor && (index === undefined || index === ancestor.subject.index) ? ancestor : named;
  };

  const size = ({ files }: Patch) => countLines(files, '+') + countLines(files, '-');
  const recovered = new Map<string | Message, Patch>();
  for (const reply of replies.filter((message) => !known(message) && !message.answered)) {
    const patch = recoverPatch(reply, parseConversation(reply.body, reply.from));
    const worthListing =
      patch.files.length > 0 || (patch.subject.isPatch && (reply.isPage ?? /-by:/i.test(reply.body)));
    const rival = recovered.get(subjectKey(reply) || reply);
    if (worthListing && (!rival || size(patch) > size(rival))) recovered.set(subjectKey(reply) || reply, patch);
  }

  const inOrder = replies.toSorted((a, b) => (a.date?.getTime() ?? 0) - (b.date?.getTime() ?? 0));
  return new Map(
    inOrder.flatMap((reply) => {
      const patch = known(reply) ?? recovered.get(subjectKey(reply) || reply);
      return patch ? [[reply, patch] as const] : [];
    }),
  );
}

function nearestPatch(
  reply: Message,
  patches: ReadonlyMap<Message, Patch>,
  byId: ReadonlyMap<string | Message, Message>,
): Patch | undefined {
  // A set grows while it is walked, and so ends even on a thread that loops.
  const ancestors = new Set(reply.references);
  for (const id of ancestors) {
    const message = byId.get(id);
    const patch = message && patches.get(message);
    if (patch) return patch;
    for (const further of message?.references ?? []) ancestors.add(further);
  }
  return undefined;
}
