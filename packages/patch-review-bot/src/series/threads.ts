/** Finds the patch that each reply answers. */
import type { Message, Patch } from '../model.js';
import { countLines } from '../read/diff/diffstat.js';
import { carriesDiff, recoverPatch } from '../read/patch.js';
import { parseConversation } from '../read/quotes.js';
import { parseSubject } from '../read/subject.js';
import { sentAt } from './group.js';

export interface Answer {
  readonly reply: Message;
  readonly patch: Patch;
  /** The replies through which it answers the patch, nearest first. */
  readonly between: readonly Message[];
  /** Why its writer may have had other code in view. */
  readonly doubt?: string;
}

interface Ancestry {
  readonly patch?: Patch;
  readonly between: readonly Message[];
  /** A message on the way is not at hand, and may have been a patch itself. */
  readonly hasGap: boolean;
}

/** No discussion runs deeper, and the search ends even in a thread that loops. */
const deepestThread = 200;

function subjectKey(message: Message): string {
  const { title, version = 1, revision = 0, index = 1, branch = '' } = parseSubject(message.subject);
  return title === '' ? '' : `${branch} ${version}.${revision} ${index} ${title}`;
}

export class Threads {
  private readonly bySubject = new Map<string, Patch[]>();
  private readonly hasDiff = new Map<Message, boolean>();

  constructor(
    private readonly byId: ReadonlyMap<string, Message>,
    private readonly patches: ReadonlyMap<Message, Patch>,
  ) {
    for (const [message, patch] of patches) {
      const key = subjectKey(message);
      if (key !== '' && !this.bySubject.get(key)?.push(patch)) this.bySubject.set(key, [patch]);
    }
  }

  /** The nearest patch or cover letter above a message. */
  ancestry(message: Message): Ancestry {
    const between: Message[] = [];
    let hasGap = false;
    const pending = [...message.references].reverse();
    for (let step = 0; step < deepestThread && pending.length > 0; step++) {
      const parent = this.byId.get(pending.pop() ?? '');
      const patch = parent && this.patches.get(parent);
      if (patch) return { patch, between, hasGap };
      if (!parent) hasGap = true;
      else if (!between.includes(parent)) {
        between.push(parent);
        pending.push(...parent.references.slice(0, deepestThread).reverse());
      }
    }
    return { between, hasGap };
  }

  /** Whether a reply has a diff of its own. */
  suggests(reply: Message): boolean {
    const known = this.hasDiff.get(reply) ?? carriesDiff(reply);
    this.hasDiff.set(reply, known);
    return known;
  }

  private answerOf(reply: Message): Answer | undefined {
    const { patch, between, hasGap } = this.ancestry(reply);
    const suggestion = between.find((message) => this.suggests(message));
    const doubt = suggestion && 'it answers a reply that has a diff of its own, and may be for that';
    // The nearest ancestor is the cover letter, or an earlier version, when the patch itself is missing.
    const { index, version } = parseSubject(reply.subject);
    const fits =
      (index ?? patch?.subject.index) === patch?.subject.index &&
      (version ?? patch?.subject.version) === patch?.subject.version;
    if (patch && (hasGap ? subjectKey(reply) === subjectKey(patch.message) : fits))
      return { reply, patch, between, doubt };

    const named = this.bySubject.get(subjectKey(reply)) ?? [];
    const earlier = named.findLast((one) => (sentAt(one) ?? -Infinity) <= (reply.date?.getTime() ?? Infinity));
    const chosen = earlier ?? named.at(0);
    if (!chosen)
      return patch && !hasGap ? { reply, patch, between, doubt: 'its subject names another patch' } : undefined;
    const isElsewhere = chosen.message.id !== undefined && reply.references.length > 0 && (hasGap || !patch);
    const isSure = named.length === 1 && earlier !== undefined && !isElsewhere;
    return { reply, patch: chosen, between, doubt: isSure ? doubt : 'only its subject ties it to this patch' };
  }

  /** In the order of their sending. A patch that is not at hand is recovered from its fullest quotation. */
  answers(replies: readonly Message[]): Answer[] {
    const known = new Map(replies.map((reply) => [reply, this.answerOf(reply)]));
    const size = ({ files }: Patch) => countLines(files, '+') + countLines(files, '-');
    const recovered = new Map<string | Message, Patch>();
    for (const reply of replies.filter((message) => !known.get(message) && !message.answered)) {
      const patch = recoverPatch(reply, parseConversation(reply.body, reply.from));
      const worthListing =
        patch.files.length > 0 ||
        (patch.subject.isPatch && (reply.isPage ?? (patch.subject.isReply && /-by:/i.test(reply.body))));
      const rival = recovered.get(subjectKey(reply) || reply);
      if (worthListing && (!rival || size(patch) > size(rival))) recovered.set(subjectKey(reply) || reply, patch);
    }

    const inOrder = replies.toSorted((a, b) => (a.date?.getTime() ?? 0) - (b.date?.getTime() ?? 0));
    return inOrder.flatMap((reply) => {
      const patch = recovered.get(subjectKey(reply) || reply);
      return known.get(reply) ?? (patch ? { reply, patch, between: [] } : []);
    });
  }
}
