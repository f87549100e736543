/** Mail comes from anyone, so its size and its depth have limits. */
import { inputError } from '../errors.js';

const mebibyte = 2 ** 20;
export const mailboxLimit = 512 * mebibyte;
export const messageLimit = 16 * mebibyte;

export function checkSize(size: number, limit: number, origin: string, what = 'it'): void {
  if (size > limit) throw inputError(origin, `${what} is larger than the limit of ${limit / mebibyte} MiB`, 'limit');
}

/** Far above any discussion, since a row of `>` may also be a ruler. */
const deepestQuotation = 1000;
const tooDeep = new RegExp(`^(?:> ?){${deepestQuotation + 1}}`, 'm');

export function checkQuoteDepth(body: string, origin: string): void {
  if (tooDeep.test(body))
    throw inputError(origin, `quotations nest deeper than the limit of ${deepestQuotation}`, 'limit');
}

const deepestElement = 2000;

export function checkElementDepth(depth: number, origin: string): void {
  if (depth > deepestElement)
    throw inputError(origin, `HTML elements nest deeper than the limit of ${deepestElement}`, 'limit');
}
