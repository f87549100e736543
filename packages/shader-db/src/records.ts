/** The stored form of a run: one JSON object a line, each with the format's version, so that runs concatenate. */
import { CompileError } from '@tepui/core';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';

export const formatVersion = 1;

const common = {
  version: z.literal(formatVersion, `this release reads version ${formatVersion} of the format`),
  /** The file, relative to the folder that was compiled. */
  shader: z.string(),
  target: z.string(),
};
const compiled = z.object({
  ...common,
  stage: z.string(),
  statistics: z.record(z.string(), z.number()),
  /** This stage's even share of the time that its program took. */
  compileMs: z.number(),
});
const failed = z.object({ ...common, error: z.string() });

export type CompiledRecord = z.infer<typeof compiled>;
/** The statistics of one stage, or the error of a file that did not compile. */
export type ShaderRecord = CompiledRecord | z.infer<typeof failed>;

export const failedRecord = (shader: string, target: string, error: string): ShaderRecord => ({
  version: formatVersion,
  shader,
  target,
  error,
});

/** A run as JSON lines, which `parseRun` reads. */
export const formatRun = (records: readonly ShaderRecord[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const recordName = (record: ShaderRecord): string =>
  'stage' in record ? `${record.shader} (${record.stage})` : record.shader;

/** Reads a stored run. `file` names it in errors. */
export function parseRun(text: string, file: string): ShaderRecord[] {
  const records = new Map<string, ShaderRecord>();
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const fault = (message: string) => CompileError.of('invalid', message, { file, line: index + 1, column: 1 });
    const record = parseRecord(line.trim(), fault);
    if (records.has(recordName(record))) throw fault(`${recordName(record)} is in this run twice`);
    records.set(recordName(record), record);
  }
  if (records.size === 0) throw CompileError.of('invalid', 'this run holds no shaders', { file, line: 0, column: 0 });
  return [...records.values()];
}

function parseRecord(line: string, fault: (message: string) => Error): ShaderRecord {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    throw fault('this line is not JSON; a run is UTF-8 text with one object a line');
  }
  const result = (value instanceof Object && 'error' in value ? failed : compiled).safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw fault(`${path.join('.') || 'record'}: ${message}`);
}

/** Reads a stored run. Throws a `CompileError` if it cannot. */
export async function readRun(file: string): Promise<ShaderRecord[]> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw CompileError.of('invalid', `cannot read it: ${(error as Error).message}`, { file, line: 0, column: 0 });
  });
  return parseRun(text, file);
}
