/** The kinds of rule, as a configuration file spells them. */
import { z } from 'zod';
import { severities } from './severity.js';

function compiles(source: string): boolean {
  try {
    return new RegExp(source, 'mu').source !== '';
  } catch {
    return false;
  }
}

export const pattern = z.string().refine(compiles, 'this is not a regular expression');

const globs = z.array(z.string().min(1));
const language = z.enum(['c', 'cpp', 'typescript']);
export type Language = z.infer<typeof language>;

const common = { message: z.string(), severity: z.enum(severities).default('warning') };
/** `unless` is matched against the subject or, for `message`, against what was found. */
const onMessage = { ...common, unless: pattern.optional() };
const onFiles = { ...common, files: globs.optional(), ignore: globs.default([]) };
const onCode = { ...onFiles, languages: z.array(language).default(language.options) };
const syntax = z.record(z.string(), z.unknown());

export const ruleSchema = z.discriminatedUnion('check', [
  z.strictObject({ check: z.literal('subject'), ...onMessage, matches: pattern }),
  z.strictObject({ check: z.literal('subject-length'), ...onMessage, max: z.int().positive() }),
  z.strictObject({ check: z.literal('body-width'), ...common, max: z.int().positive() }),
  z.strictObject({ check: z.literal('trailer'), ...common, key: z.string() }),
  z.strictObject({ check: z.literal('message'), ...onMessage, matches: pattern }),
  z.strictObject({ check: z.literal('named-commit'), ...common, key: z.string() }),
  z.strictObject({
    check: z.literal('companion'),
    ...onFiles,
    on: z.enum(['added', 'changed']).default('added'),
    requires: globs,
  }),
  z.strictObject({ check: z.literal('line'), ...onFiles, matches: pattern }),
  z.strictObject({
    check: z.literal('structure'),
    ...onCode,
    /** An ast-grep rule. */
    match: syntax,
    constraints: z.record(z.string(), syntax).optional(),
    /** Hunks in which this does not occur are not parsed for the rule. */
    mentions: pattern.optional(),
  }),
  z.strictObject({
    check: z.literal('indentation'),
    ...onFiles,
    /** These two hold where no `.editorconfig` can be read. */
    size: z.int().positive(),
    tabs: globs.default([]),
  }),
  z.strictObject({ check: z.literal('comment-alignment'), ...onCode }),
  z.strictObject({ check: z.literal('comment-terms'), ...onCode, terms: z.array(z.string().regex(/^[a-z\d]+$/)) }),
]);

export type RuleSpec = z.input<typeof ruleSchema>;
export type Rule = z.output<typeof ruleSchema> & { readonly id: string };
export type RuleOf<Check extends Rule['check']> = Extract<Rule, { check: Check }>;

/** The part of a configuration that a preset gives. */
export interface Preset {
  readonly trailers: readonly string[];
  readonly rules: Readonly<Record<string, RuleSpec>>;
}

/** Fills each `$NAME` in a rule's message. */
export function fillMessage(message: string, valueOf: (name: string) => string | number | undefined): string {
  return message.replace(/\$([A-Z][A-Z_\d]*)/g, (whole, name: string) => String(valueOf(name) ?? whole));
}
