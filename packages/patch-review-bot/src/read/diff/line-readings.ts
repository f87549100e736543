/** What each line of a damaged hunk might be, and how unlikely that is. `fit-hunk.ts` chooses. */
import { isBlank } from '../../text.js';

/** A line with one of the three markers, the rest of the line before it, or a blank that a mailer added. */
export type Role = '+' | '-' | ' ' | 'continuation' | 'noise';

/** The cost of each role that a line could have. The likeliest costs about nothing. */
export type Readings = Partial<Record<Role, number>>;

/** How a diff was damaged, judged over all of it. */
export interface Condition {
  readonly flattened: boolean;
  /** Context lines no longer start with a space. */
  readonly unmarkedContext: boolean;
  /** The length of the longest line that could have been wrapped, and was not. */
  readonly longestLine: number;
}

export const markerOf = (line: string): '+' | '-' | undefined =>
  line.startsWith('+') ? '+' : line.startsWith('-') ? '-' : undefined;

const endsStatement = (line: string): boolean => /(?:[;{}:\\]|\*\/)\s*$/.test(line);

const widestMargin = 82;

export function readingsOf(line: string, previous: string, beforeComment: boolean, condition: Condition): Readings {
  const marker = markerOf(line);
  if (condition.flattened) return marker ? flattenedChange(marker, line, previous) : { ' ': 0, continuation: 0.5 };
  // Web mailers close a quotation with an empty quoted line.
  if (isBlank(line)) return beforeComment ? { noise: 0, ' ': 0.3 } : { ' ': 0, noise: 2 };

  const wrap = wrapCost(line, previous) + (condition.longestLine > widestMargin ? 2 : 0);
  if (marker) return { [marker]: 0, continuation: 2 + wrap, ...(condition.unmarkedContext && { ' ': 3 }) };
  if (condition.unmarkedContext) return { ' ': 0.3, continuation: wrap };
  return /^\s/.test(line) ? { ' ': 0, continuation: 3 + wrap } : { continuation: wrap / 2, ' ': 1.5 };
}

/** A mailer wraps where the next word does not fit. The margins are low because indentation may be gone. */
function wrapCost(line: string, previous: string): number {
  if (isBlank(previous)) return 5;
  const width = previous.length + 1 + line.trimStart().split(' ', 1)[0].length;
  // A hunk's heading was never indented, and rarely goes on after a parenthesis.
  if (previous.startsWith('@@')) return width > 70 && !/[):]$/.test(previous) ? 1 : 4;
  const standsAlone = endsStatement(previous) || /^\s*[{}]\s*$/.test(line);
  return Number(standsAlone) * 1.2 + [30, 60].filter((margin) => width < margin).length;
}

const startsLine = /^(?:$|\S| (?:[*#{}]|\/[*/]|(?:if|else|for|while|return|case|break|const|static)\b))/;
const wholeLine = /^(?:(?:\} )?else|do|(?:if|for|while) ?\(.*\)|#.*|.*\/\/.*)$/;

/** In flattened text, a sign after a space is a line's marker or an operator. */
function flattenedChange(marker: '+' | '-', piece: string, previous: string): Readings {
  const before = previous.replace(/^[+-]/, '').trim();
  const rest = piece.slice(1);
  const asMarker = (cost: number): Readings => ({ [marker]: 0, continuation: cost });
  const asOperator = (cost: number): Readings => ({ [marker]: cost, continuation: 0 });

  if (/^(?:\+\+|--|[+-]=|->)/.test(piece)) return asOperator(2);
  if (before === '' || endsStatement(before)) return asMarker(4);
  if (/(?:[,(=&|?*/<>]|\breturn)$/.test(before)) return /^[\w(]/.test(rest) ? asOperator(1) : asMarker(3);
  // It may be an option in a command.
  if (/^-\w/.test(piece)) return asMarker(0.4);
  if (startsLine.test(rest)) return asMarker(3);
  return wholeLine.test(before) ? asMarker(2) : asOperator(1);
}
