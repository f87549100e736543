/** What the compiling process does with one request. */
import type { CompileOptions, Plugin } from '@tepui/compiler';
import { includeFrom } from '@tepui/compiler/node';
import { stringify } from 'lossless-json';
import { z } from 'zod';
import type { CacheSettings } from '../cache/settings.js';
import { plainProgram } from '../compile/plain-program.js';
import { describeFailure, type Reply } from './reply.js';
import { parseExactly, requestShape, type Request } from './request.js';

export interface Service {
  readonly plugins: readonly Plugin[];
  readonly cache?: CacheSettings;
}

export const loadCompiler = () => import('@tepui/compiler');

/** `tell` gets the id before any compiling starts, and then the answer. */
export async function answer(line: string, service: Service, tell: (reply: Reply) => Promise<void>): Promise<void> {
  const conclude = (fields: object) => tell({ fields: Buffer.from(JSON.stringify(fields)) });
  let request: Request;
  try {
    const data = parseExactly(line);
    if (data instanceof Object && 'id' in data) await tell({ id: stringify(data.id) });
    request = requestShape.parse(data);
  } catch (error) {
    return conclude({
      status: 'bad-request',
      message: error instanceof z.ZodError ? z.prettifyError(error) : String(error),
    });
  }
  try {
    await conclude({ status: 'ok', ...(await serve(request, service)) });
  } catch (error) {
    await conclude(describeFailure(error));
  }
}

async function serve(request: Request, { plugins, cache }: Service): Promise<object> {
  const { id, keyOnly, assembly, includeFolders, ...rest } = request;
  const options: CompileOptions = {
    ...rest,
    plugins,
    include: includeFolders && includeFrom(includeFolders, { confined: true }),
  };
  if (keyOnly) return { key: (await loadCompiler()).cacheKey(options) };
  const compile = async (given: CompileOptions) => (await loadCompiler()).compile(given);
  const { reflection, shaders, warnings, includedFiles } = await plainProgram(options, { assembly }, cache, compile);
  const described = shaders.map((shader) => ({
    stage: shader.stage,
    mergedStages: shader.mergedStages,
    code: Buffer.from(shader.code).toString('base64'),
    statistics: shader.statistics,
    launch: shader.launch,
    assembly: assembly ? shader.assembly : undefined,
  }));
  return { shaders: described, reflection, diagnostics: warnings, includedFiles };
}
