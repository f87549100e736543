import { stages } from '@tepui/core';
import { isInteger, parse } from 'lossless-json';
import { z } from 'zod';

const source = z
  .strictObject({
    name: z.string(),
    stage: z.enum(stages).optional(),
    text: z.string().optional(),
    base64: z.base64().optional(),
  })
  .refine(({ text, base64 }) => (text === undefined) !== (base64 === undefined), "give either 'text' or 'base64'");

export const requestShape = z
  .strictObject({
    id: z.unknown(),
    keyOnly: z.boolean(),
    assembly: z.boolean(),
    includeFolders: z.array(z.string()),
    api: z.enum(['opengl', 'vulkan']),
    defines: z.record(z.string(), z.string()),
    entryPoint: z.string(),
    separable: z.boolean(),
    specialization: z.record(z.string().regex(/^\d+$/), z.union([z.number(), z.bigint(), z.boolean()])),
    target: z.string(),
    targetOptions: z.record(z.string(), z.unknown()),
    passes: z.string(),
    optimize: z.boolean(),
    fastMath: z.boolean(),
    validate: z.boolean(),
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
