import type { Subject } from '../model.js';

const prefix = /^(?:(re|aw|sv|antw|odp|回复|答复|fwd?)(?:\[\d+\])? ?[:：]|\[([^\]]*)\]:?) ?/i;
const patchWord = /patch|\brfc|\bresend\b/i;
const numbering = /(?<!\d\.?)(\d{1,4}) ?(?:\/| of ) ?(\d{1,4})(?!\.?\d)/;
const version = /(?:\b|patch|rfc)v(\d+)(?:\.(\d+))?/i;
const branch = /(?<![v\d.])\d+\.\d+(?![\d/])|\bstable\b/i;

const numberIn = (text: string, pattern: RegExp, group = 1): number | undefined => {
  const found = pattern.exec(text)?.at(group);
  return found === undefined ? undefined : Number(found);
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
    else if (patchWord.test(bracketed) || numbering.test(bracketed) || /^v[\d.]+$/i.test(bracketed))
      tags += ` ${bracketed}`;
    else list ??= bracketed;
    title = title.slice(found[0].length);
  }
  return {
    title,
    isReply,
    isPatch: tags !== '',
    resend: /resend|repost/i.test(tags),
    isRfc: /\brf[ct]/i.test(tags),
    list,
    branch: branch.exec(tags)?.[0],
    version: numberIn(tags, version),
    revision: numberIn(tags, version, 2),
    part: numberIn(tags, /\bpart ?(\d+)/i),
    index: numberIn(tags, numbering),
    total: numberIn(tags, numbering, 2),
  };
}
