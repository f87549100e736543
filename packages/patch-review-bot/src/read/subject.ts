import type { Subject } from '../model.js';

const prefix = /^(?:(re|aw|sv|fwd?) ?:|\[([^\]]*)\]:?) ?/i;
const patchWord = /patch|\brfc|\bresend\b/i;
const numbering = /(\d{1,4}) ?(?:\/| of ) ?(\d{1,4})/;

const numberIn = (text: string, pattern: RegExp, group = 1): number | undefined => {
  const found = pattern.exec(text);
  return found ? Number(found[group]) : undefined;
};

/** Reads a subject such as `Re: [list] [PATCH v3 (part2) 10/56] area: Title`. */
export function parseSubject(text: string): Subject {
  let title = text.replace(/\s+/g, ' ').trim();
  let isReply = false;
  let list: string | undefined;
  let tags = '';
  for (let found = prefix.exec(title); found; found = prefix.exec(title)) {
    const bracketed = found.at(2);
    if (bracketed === undefined) isReply ||= !/^fw/i.test(found[1]);
    else if (patchWord.test(bracketed) || numbering.test(bracketed) || /^v\d+$/i.test(bracketed))
      tags += ` ${bracketed}`;
    else list ??= bracketed;
    title = title.slice(found[0].length);
  }
  return {
    title,
    isReply,
    isPatch: tags !== '',
    resend: /resend|repost/i.test(tags),
    list,
    version: numberIn(tags, /(?:\b|patch|rfc)v(\d+)/i),
    part: numberIn(tags, /\bpart ?(\d+)/i),
    index: numberIn(tags, numbering),
    total: numberIn(tags, numbering, 2),
  };
}
