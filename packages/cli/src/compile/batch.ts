/** `tepui compile --batch`: a compiler that stays warm for a driver in another language. See docs/library.md. */
import { cacheKey, compile, type CompileOptions, type Plugin } from '@tepui/compiler';
import { CompileError, stages } from '@tepui/core';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { includeOnlyFrom } from './include.js';

const source = z
  .strictObject({
    name: z.string(),
    stage: z.enum(stages).optional(),
    text: z.string().optional(),
    base64: z.base64().optional(),
  })
  .refine(({ text, base64 }) => (text === undefined) !== (base64 === undefined), "give either 'text' or 'base64'");

const requestShape = z
  .strictObject({
    id: z.json(),
    keyOnly: z.boolean(),
    assembly: z.boolean(),
    includeFolders: z.array(z.string()),
    api: z.enum(['opengl', 'vulkan']),
    defines: z.record(z.string(), z.string()),
    entryPoint: z.string(),
    separable: z.boolean(),
    specialization: z.record(z.string().regex(/^\d+$/), z.union([z.number(), z.boolean()])),
    target: z.string(),
    targetOptions: z.record(z.string(), z.json()),
    passes: z.string(),
    optimize: z.boolean(),
    fastMath: z.boolean(),
    validate: z.boolean(),
  })
  .partial()
  .extend({ sources: z.array(source) });

export async function runBatch(plugins: readonly Plugin[]): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue;
    if (!process.stdout.write(`${JSON.stringify(answer(line, plugins))}\n`)) await once(process.stdout, 'drain');
  }
}

/** No request ends the process: whatever goes wrong is its answer. */
function answer(line: string, plugins: readonly Plugin[]): object {
  let id: unknown;
  try {
    const data: unknown = JSON.parse(line.trim());
    id = z.object({ id: z.json() }).safeParse(data).data?.id;
    return { id, status: 'ok', ...serve(requestShape.parse(data), plugins) };
  } catch (error) {
    if (error instanceof CompileError)
      return { id, status: 'error', message: error.message, diagnostics: error.diagnostics };
    if (error instanceof z.ZodError) return { id, status: 'bad-request', message: z.prettifyError(error) };
    return { id, status: error instanceof SyntaxError ? 'bad-request' : 'bug', message: String(error) };
  }
}

function serve(request: z.infer<typeof requestShape>, plugins: readonly Plugin[]): object {
  const { id, keyOnly, assembly, includeFolders, sources, ...rest } = request;
  const options: CompileOptions = {
    ...rest,
    plugins,
    include: includeFolders && includeOnlyFrom(includeFolders),
    sources: sources.map(({ base64, ...own }) => ({
      ...own,
      bytes: base64 === undefined ? undefined : Buffer.from(base64, 'base64'),
    })),
  };
  if (keyOnly) return { key: cacheKey(options) };
  const { reflection, shaders, warnings } = compile(options);
  const described = shaders.map((shader) => ({
    stage: shader.stage,
    code: Buffer.from(shader.code).toString('base64'),
    statistics: shader.statistics,
    launch: shader.launch,
    assembly: assembly ? shader.assembly() : undefined,
  }));
  return { shaders: described, reflection, diagnostics: warnings };
}
