/** What a stored state must look like, whether it comes from a link or from the browser's storage. */
import { stages } from '@tepui/core';
import * as z from 'zod/mini';
import { allEntries, type Entry } from './pipeline.js';
import { targetNames } from './targets.js';

/** As in pipeline text. */
export const maxNesting = 4;

export type StoredEntry<Id> = { readonly id: Id; readonly off?: boolean } & (
  { readonly pass: string } | { readonly repeat: readonly StoredEntry<Id>[] }
);

export function entriesShape<Id>(id: z.ZodMiniType<Id>, depth = 0): z.ZodMiniType<StoredEntry<Id>[]> {
  const common = { id, off: z.optional(z.boolean()) };
  const pass = z.object({ ...common, pass: z.string() });
  if (depth === maxNesting) return z.array(pass);
  return z.array(z.union([pass, z.object({ ...common, repeat: entriesShape(id, depth + 1) })]));
}

const areDistinct = (keys: readonly string[]) => new Set(keys).size === keys.length;
const hasDistinctIds = (entries: readonly Entry[]) => areDistinct(allEntries(entries).map(({ id }) => id));

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
export const stageShape = z.optional(z.enum(stages));
export const sourcesShape = z
  .array(z.object({ name: z.string(), text: z.string(), stage: stageShape }))
  .check(z.minLength(1));

const settings = z.object({
  pipeline: z.optional(entriesShape(z.string()).check(z.refine(hasDistinctIds))),
  options: text,
});
const setup = z.object({
  target: z.enum(targetNames),
  settings: z.optional(z.partialRecord(z.enum(targetNames), settings)),
  macros: text,
  fastMath: flag,
  unoptimized: flag,
});

export const stateShape = z.object({
  sources: sourcesShape.check(z.refine((sources) => areDistinct(sources.map(({ name }) => name)))),
  values: z.optional(z.record(z.string(), z.string())),
  setups: z.array(setup).check(z.minLength(1), z.maxLength(2)),
  side: z.optional(z.int().check(z.minimum(0))),
  file: text,
  stage: stageShape,
  selected: text,
});
