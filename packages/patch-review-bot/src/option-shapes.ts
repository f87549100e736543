/** What `checkOptions` holds the options of each call to. */
import type { OptionRule, OptionShapes } from '@tepui/core';
import type { MailOptions } from './answer/mail.js';
import type { VersionRange } from './answer/range-diff.js';
import type { ReviewOptions } from './bot.js';
import { severities } from './review/severity.js';

const nameOrNumber: OptionRule = (value: unknown) => (typeof value === 'number' ? 'number' : 'string');

export const severityShape = new Set(severities);

export const reviewShapes: OptionShapes<ReviewOptions> = {
  'repository?': 'string',
  'base?': 'string',
  'config?': 'string',
  'preset?': 'string',
  'post?': severityShape,
  'series?': nameOrNumber,
  'mailmap?': 'string',
  'measure?': { 'shaders?': 'string', 'sandbox?': 'boolean', 'signal?': 'object', 'onProgress?': 'function' },
  'tokens?': { 'github?': 'string', 'gitlab?': 'string' },
};

export const mailShapes: OptionShapes<MailOptions> = {
  'from?': 'string',
  'to?': ['string'],
  'smtp?': 'string',
  'sentLog?': 'string',
};

export const versionShapes: OptionShapes<VersionRange> = { 'from?': nameOrNumber, 'to?': nameOrNumber };
