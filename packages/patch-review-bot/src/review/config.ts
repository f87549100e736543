import { parse } from 'yaml';
import { z } from 'zod';
import { inputError, reasonOf } from '../errors.js';
import type { Severity } from '../report.js';
import { builtInRules } from './built-in.js';
import { mesa } from './presets/mesa.js';
import { tepui } from './presets/tepui.js';
import { pattern, ruleSchema, type Rule } from './rule.js';
import { severities } from './severity.js';

export const configName = '.tepui-review.yml';
const formatVersion = 1;

const presets = { mesa, tepui };
const presetName = z.enum(['mesa', 'tepui']);

const testSchema = z.strictObject({
  name: z.string(),
  run: z.string(),
  failure: pattern.optional(),
  finished: pattern.optional(),
});
export type TestConfig = z.output<typeof testSchema>;

const measureSchema = z.strictObject({
  copy: z.array(z.string().min(1)).default([]),
  build: z.string().optional(),
  tests: z.array(testSchema).default([]),
  shaderDb: z.string().optional(),
  timeLimit: z.number().positive().max(86_400).default(600),
});
export type MeasureConfig = z.output<typeof measureSchema>;

const silenceSchema = z
  .strictObject({
    rule: z.string(),
    file: z.string().min(1).optional(),
    text: z.string().min(1).optional(),
    subject: z.string().min(1).optional(),
  })
  .refine(({ file, text, subject }) => file ?? text ?? subject, 'needs a "file", a "text" or a "subject"');
export type Silence = z.output<typeof silenceSchema>;

const fileSchema = z.strictObject({
  version: z.literal(formatVersion, `this release reads "version: ${formatVersion}"`),
  extends: z.array(presetName).default([]),
  trailers: z.array(z.string()).optional(),
  rules: z
    .record(
      z.string().regex(/^[\w./-]+$/),
      z.union([z.literal('off'), z.looseObject({})], "must be 'off', or the fields of a rule"),
    )
    .default({}),
  silence: z.array(silenceSchema).default([]),
  post: z.enum(severities).default('warning'),
  measure: measureSchema.optional(),
});

export interface Config {
  /** Where it came from, for messages. */
  readonly origin: string;
  /** The trailers that each patch needs before it is applied. */
  readonly trailers: readonly string[];
  readonly rules: readonly Rule[];
  readonly silence: readonly Silence[];
  /** Findings below this severity are reported, but not posted. */
  readonly post: Severity;
  readonly measure?: MeasureConfig;
}

export function presetConfig(name: string): Config {
  if (!Object.hasOwn(presets, name))
    throw inputError(name, `no such preset; there are ${presetName.options.join(' and ')}`);
  return resolve({ version: formatVersion, extends: [name] }, `the ${name} preset`);
}

export function parseConfig(text: string, origin: string): Config {
  let value: unknown;
  try {
    value = parse(text.replace(/\r\n?/g, '\n'));
  } catch (error) {
    throw inputError(origin, reasonOf(error));
  }
  return resolve(value, origin);
}

function check<Schema extends z.ZodType>(schema: Schema, value: unknown, origin: string, within: string[] = []) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${[...within, ...path].join('.') || 'file'}: ${message}`,
  );
  throw inputError(origin, faults.join('; '));
}

function resolve(value: unknown, origin: string): Config {
  const file = check(fileSchema, value, origin);
  const extended = file.extends.map((name) => presets[name]);
  const specs = new Map<string, object>(extended.flatMap(({ rules }) => Object.entries(rules)));
  for (const [id, change] of Object.entries(file.rules)) {
    if (change !== 'off') specs.set(id, 'check' in change ? change : { ...specs.get(id), ...change });
    else if (!specs.delete(id)) throw inputError(origin, `rules.${id}: no preset in "extends" has this rule`);
  }
  for (const [index, { rule }] of file.silence.entries()) {
    const isKnown = specs.has(rule) || Object.hasOwn(file.rules, rule) || Object.hasOwn(builtInRules, rule);
    if (!isKnown) throw inputError(origin, `silence.${index}.rule: there is no rule "${rule}"`);
  }
  return {
    origin,
    trailers: file.trailers ?? extended.at(-1)?.trailers ?? [],
    rules: [...specs].map(([id, spec]) => ({ id, ...check(ruleSchema, spec, origin, ['rules', id]) })),
    silence: file.silence,
    post: file.post,
    measure: file.measure,
  };
}
