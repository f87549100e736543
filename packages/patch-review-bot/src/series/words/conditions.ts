/** Recognises words that make a tag depend on something, refuse it, or limit it to a part of the work. */
import { anyOf, lastClause, withoutStop } from './sentences.js';

const mended = anyOf(
  ...['fixed', 'addressed', 'resolved', 'changed', 'corrected', 'updated', 'added', 'dropped', 'removed', 'renamed'],
  ...['squashed', 'folded', 'reworded', 'moved', 'done', 'sorted', 'confirmed', 'clarified', 'in place', 'taken care'],
);

const mend = anyOf(
  ...['fix', 'address', 'add', 'change', 'drop', 'remove', 'delete', 'rename', 'move', 'split', 'squash', 'fold'],
  ...['update', 'make', 'do', 'use', 'put', 'replace', 'reword', 'mention', 'document', 'explain'],
);

/** These ask for something wherever near a tag they stand. */
const demand = new RegExp(
  anyOf(
    String.raw`\b(?:with|w/|once|after) .{0,120}\b${mended}\b`,
    String.raw`\b(?:when|if) .{0,120}(?:\b(?:is|are|gets?|be|been|have)|'s|'ve) (?:\w+ )?${mended}\b`,
    String.raw`^\W*with (?!(?:this|the|your) (?:patch|series)).{0,120}\b(?:looks? (?:good|fine|ok)|lgtm)\b`,
    String.raw`(?:^\W*|, |\b(?:but|and|good|fine|ok|lgtm|me) )(?:assuming|presuming)\b`,
    String.raw`(?:^\W*|, |\b(?:but|and|so) )(?:with|w/) (?:that|those|these(?! patches)|this(?= ?[,:]| (?:change|fix|nit))|the (?:above|below|following))\b`,
    String.raw`\b(?:provided(?= (?:that|you|the|it|this|CI)\b)(?<!(?:have|you|is|are|be) provided)|providing that|(?:as|so) long as|only (?:if|when|once|after)|conditional(?:ly)? (?:on|r-?b|reviewed|ack|a-b|t-b|tested)|on (?:the )?condition|contingent|subject to|modulo)\b`,
    String.raw`\b(?:if|once|after|when|should) you (?:also |can |could )?${mend}\b`,
    String.raw`(?:^\W*|\b(?:please|but|just) )${mend}\b.{0,120}\bfirst(?:,? though)?\W*$`,
    String.raw`\b(?:before|prior to) (?:you )?(?:merg|apply|push|land|commit)`,
    String.raw`\b(?:fix|address|do|change) (?:that|this|those|these|it) (?:and|first)\b`,
    String.raw`\b(?:looks? (?:good|fine|ok)|lgtm|fine|ok)(?: to me| by me)?,? (?:if|once|when|after|with(?! (?:me|my)\b)|except|apart|aside|other than|pending)\b`,
    String.raw`^\W*(?:otherwise|(?:other than|apart from|aside from|besides) (?:that|this|these|those))\b`,
  ),
  'i',
);

/** These do in the sentence that the tag is a part of. */
const proviso = new RegExp(
  anyOf(
    String.raw`\b(?:if|iff|once|unless|until|when|after|pending|provided|assuming|presuming|given that you|otherwise|except|barring)\b`,
    String.raw`\b(?:other than|apart from|aside|besides|in (?:that|which) case|the rest (?:is|looks))\b`,
    String.raw`(?:^\W*|[,;] |\b(?:but|and|so|then) )(?:with|w/) (?!(?:this|the|your|these) (?:patch|series)\w*(?: applied)?\b|pleasure)`,
    String.raw`\b(?:with|w/) (?:that|those|these|it)\W*$`,
    String.raw`(?:\b(?:fix|address|please)|(?:^\W*|[,;] |\b(?:just|but|so) )${mend})\b.* (?:and|then)\b|\bthen\W*$`,
    String.raw`\b(?:tentative|provisional)|\b(?:given|following) (?:the|that|this|these|those) (?:\w+ )?(?:fix|change|tweak)`,
    String.raw`\b(?:next|future|fixed|corrected) (?:version|revision|spin|round)|\b(?:version|v\d+) (?:with|without|that)\b`,
  ),
  'i',
);

const waiver =
  /.*\b(?:anyways?|any way|anyhow|regardless|either way|nevertheless|nonetheless|in any case|with or without \w+|even so)\b/i;
const courtesy = /\bif (?:you (?:like|want|wish)|(?:it|that) helps(?: you)?|needed)(?=\W*$|,)|\bafter all\b/gi;

export const waives = (sentence: string): boolean => waiver.test(sentence);

export const isDemand = (sentence: string): boolean => demand.test(sentence.replace(waiver, ''));

/** Whether the sentence that a tag stands in makes it depend on something. */
export function isProviso(sentence: string): boolean {
  const binding = sentence.replace(waiver, '').replace(courtesy, '');
  return demand.test(binding) || proviso.test(binding);
}

const refusal = new RegExp(
  String.raw`n't\b|\b` +
    anyOf(
      ...['not', 'no', 'cannot', 'never', 'before', 'without', 'instead of', 'rather than', String.raw`withh[eo]ld\w*`],
      ...[String.raw`withdr[ae]w\w*`, String.raw`retract\w*`, 'drop', 'remove', 'ignore', 'disregard'],
      ...['would', 'should', 'might', 'will', String.raw`\w+'(?:d|ll)`, 'later', 'almost', 'tempted'],
      ...['said', 'says', 'wrote', 'had', 'was', 'were', 'gave', 'example', String.raw`e\.g`, 'such as', 'format'],
    ) +
    String.raw`\b`,
  'i',
);
const ease =
  /\bno (?:objections?|problems?|issues?|complaints|concerns|regressions?)\b.*|\bwhy not\b|\bnot a (?:big deal|blocker)|(?:n't|\bnot) (?:really )?matter\b/i;

const question = /^(?:or |and )?(?:is|isn't|shall|what about|how about) (?:this|that|it|we)\b/i;

/** Whether a lead-in asks about the tag that follows it. */
export const asks = (sentence: string): boolean => question.test(lastClause(sentence));

/** Whether the clause that runs into a tag refuses it, puts it off, or only talks of it. */
export const refuses = (sentence: string): boolean =>
  refusal.test(lastClause(sentence.replace(waiver, '')).replace(ease, ''));

const portion = '(?:parts?|bits?|changes|portions?|side|hunks?|pieces?|files?|code|drivers?)';
const part = new RegExp(
  anyOf(
    String.raw`(?<=^|[,.;] |\b(?:so|but|and|only) )for (?!(?!the (?:\S+ ){0,3}${portion} [^,]*$).*\b(?:I|we|you)\b)(?!now\b|me\b|what\b|the record\b|sure\b|(?:the sake of|completeness|most intents)\b|(?:this|that|it|these|the (?:patch|change))(?: change)?(?: itself)?$).{1,160}$`,
    String.raw`(?<=^|[,.;] |\b(?:but|and|only) )(?!the (?:changes|code) )(?:the )?(?!these )(?:[\w/.-]+ ){1,3}${portion}(?= (?:is|are|lgtm|looks? \w+(?: to me)?)$|$)`,
    String.raw`\bthe (?!patch|change|code|commit|series)[\w/.-]+ itself(?= is$)`,
  ),
  'i',
);

/** The part of the work that a lead-in limits a tag to, such as "for the docs". */
export const partIn = (sentence: string): string | undefined => part.exec(withoutStop(sentence))?.[0];

const partial = new RegExp(
  anyOf(
    String.raw`\b(?:only|just) (?:\w+ )?(?:look|read|review|check|skim|glanc|for\b|patch)`,
    String.raw`(?:n't|\bnot|\bnever) (?:\w+ ){0,4}(?:look|read|review|check|tested|gone|got to|get to)`,
    String.raw`(?:n't|not) (?:\w+ ){0,3}(?:qualified|judge|understand|familiar|comment on|speak (?:for|to)|vouch|know (?:\w+ )?(?:about|th))`,
    String.raw`\b(?:skip\w*|the rest|remaining|so far|up to (?!you)|except|exclud\w+|other (?:patches|commits|ones)|the others)\b`,
    String.raw`\b(?:most|some|half|part) of (?:(?:the|your) (?:series|set|patch\w*|commits|changes|code)|these|this|them|it)\b`,
    String.raw`\bthe (?!(?:whole|entire|above|v\d+|new|updated|quick|nice|these|second|third|fourth|fifth)\b)[\w/-]+ (?:patch(?![ -]?se)|patches|commits?|parts?|bits|side|ones)\b`,
  ),
  'i',
);

/** Whether a sentence suggests that its writer has not dealt with all of a series. */
export const isPartial = (sentence: string): boolean => partial.test(sentence);
