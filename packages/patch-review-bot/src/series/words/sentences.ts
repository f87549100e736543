/** Cuts prose into sentences and clauses, for the readers of tags beside this file. */

/** No sentence about a tag is longer, and the patterns that read one are kept from longer text. */
const longestSentence = 400;

const smiley = /[.!]?(?:^|\s{1,3})[:;]-?[()DP](?=\s|$)/g;
const sentenceEnd = /(?<=[.!?]\)?)(?<!\be\.g\.|\bi\.e\.|\b(?:so|is|are|but)\.{2,3})\s+/;

export function sentencesOf(lines: readonly string[]): string[] {
  const paragraphs = lines
    .map((line) => line.trim())
    .join('\n')
    .split(/\n{2,}/);
  return paragraphs
    .flatMap((text) => text.replace(smiley, '.').replace(/\s+/g, ' ').replaceAll('’', "'").trim().split(sentenceEnd))
    .filter((sentence) => /[\p{L}\d]/u.test(sentence))
    .map((sentence) => sentence.slice(-longestSentence));
}

/** A sentence that has ended does not lead into what follows it. */
export const hasEnded = (sentence: string): boolean => /(?:(?<!\.)\.|[!?])\)?$/.test(sentence);

export const withoutStop = (sentence: string): string => sentence.replace(/[\s:,.!…-]{1,10}$/, '');

export const lastClause = (sentence: string): string =>
  withoutStop(sentence)
    .split(/[,;] |\.{2,} | - |\b(?:but|so|hence|thus) /i)
    .at(-1) ?? '';

/** Joins alternatives into one group of a pattern. */
export const anyOf = (...alternatives: string[]): string => `(?:${alternatives.join('|')})`;
