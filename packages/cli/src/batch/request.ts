/** A request of `--batch`: the options of `compile()` that are data, with bytes in base64. */
import type { CompileOptions, Source } from '@tepui/compiler';
import { stages } from '@tepui/core';
import { isInteger, parse } from 'lossless-json';
import { z } from 'zod';

/** A shape for each field of `Options` but `Left`, so that a new option cannot be forgotten here. */
type ShapesFor<Options, Left extends keyof Options> = Record<Exclude<keyof Options, Left>, z.ZodType>;

/** `compile()` checks what is inside. */
const object = z.record(z.string(), z.unknown());
const bytes = z.base64().transform((text) => Buffer.from(text, 'base64'));

const specialization = z.union([
  z.record(z.string().regex(/^\d+$/), z.union([z.number(), z.bigint(), z.boolean()])),
  z
    .strictObject({
      mapEntries: z.array(z.strictObject({ constantID: z.number(), offset: z.number(), size: z.number() })),
      base64: bytes,
    })
    .transform(({ mapEntries, base64 }) => ({ mapEntries, data: base64 })),
]);

const sourceOptions = {
  text: z.string(),
  stage: z.enum(stages),
  entryPoint: z.string(),
  specialization,
  subgroupSize: z.number(),
  fullSubgroups: z.boolean(),
} satisfies ShapesFor<Source, 'name' | 'bytes' | 'nir'>;

const source = z
  .strictObject({ ...sourceOptions, base64: bytes })
  .partial()
  .extend({ name: z.string() })
  .refine(({ text, base64 }) => (text === undefined) !== (base64 === undefined), "give either 'text' or 'base64'")
  .transform(({ base64, ...rest }) => ({ ...rest, bytes: base64 }));

type NotData = 'include' | 'plugins' | 'beforeLink' | 'aroundPhase' | 'aroundPass' | 'afterPhase';

const programOptions = {
  api: z.enum(['opengl', 'vulkan']),
  defines: z.record(z.string(), z.string()),
  defaultVersion: z.number(),
  compatibility: z.boolean(),
  extensions: z.array(z.string()),
  constants: z.record(z.string(), z.union([z.number(), z.array(z.number())])),
  limits: z.record(z.string(), z.number()),
  strict: z.boolean(),
  entryPoint: z.string(),
  separable: z.union([z.boolean(), z.literal('program')]),
  specialization,
  resourceLimits: object,
  target: z.string(),
  targetOptions: object,
  passes: z.string(),
  optimize: z.boolean(),
  fastMath: z.boolean(),
  stopAt: z.enum(['glsl-ir', 'nir']),
  validate: z.boolean(),
  runEveryPass: z.boolean(),
} satisfies ShapesFor<CompileOptions, 'sources' | 'locations' | NotData>;

export const requestShape = z
  .strictObject({
    id: z.unknown(),
    keyOnly: z.boolean(),
    assembly: z.boolean(),
    includeFolders: z.array(z.string()),
    ...programOptions,
  })
  .partial()
  .extend({ sources: z.array(source) });

export type Request = z.infer<typeof requestShape>;

const parseNumber = (text: string) =>
  isInteger(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text);

/** An integer that a double would round becomes a `bigint`. It has 16 digits at least, and few lines hold one. */
export function parseExactly(line: string): unknown {
  if (!/\d{16}/.test(line)) return JSON.parse(line);
  return parse(line, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}
