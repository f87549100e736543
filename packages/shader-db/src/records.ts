/** The stored form of a run: one JSON object a line, each with the format's version, so that runs concatenate. */
import { CompileError } from '@tepui/core';
import { z } from 'zod';

const formatVersion = 1;

/** The statistics of one stage of a program. */
export interface CompiledRecord {
  readonly version: 1;
  /** The file, relative to the folder that was compiled. */
  readonly shader: string;
  readonly target: string;
  /** Present if the run was made with it. */
  readonly fastMath?: boolean;
  readonly stage: string;
  readonly statistics: Readonly<Record<string, number>>;
  /** This stage's even share of the time that its program took. */
  readonly compileMs: number;
}

/** A file that did not compile. */
export interface FailedRecord extends Pick<CompiledRecord, 'version' | 'shader' | 'target' | 'fastMath'> {
  readonly error: string;
}

/** One line of a run. */
export type ShaderRecord = CompiledRecord | FailedRecord;

const common = z.object({
  version: z.literal(formatVersion, `this release reads version ${formatVersion} of the format`),
  shader: z.string(),
  target: z.string(),
  fastMath: z.boolean().optional(),
});
const compiled = common.extend({
  stage: z.string(),
  statistics: z.record(z.string(), z.number()),
  compileMs: z.number(),
});
const failed = common.extend({ error: z.string() });

/** What every record starts with. */
export const recordHead = (shader: string, { target, fastMath }: Pick<CompiledRecord, 'target' | 'fastMath'>) =>
  ({ version: formatVersion, shader, target, ...(fastMath && { fastMath }) }) as const;

/** A run as JSON lines, which `parseRun` reads. */
export const formatRun = (records: readonly ShaderRecord[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const recordName = (record: ShaderRecord): string =>
  'stage' in record ? `${record.shader} (${record.stage})` : record.shader;

/** Reads a stored run. A fault in it is a `CompileError` about `file`. */
export function parseRun(text: string, file: string): ShaderRecord[] {
  const records = new Map<string, ShaderRecord>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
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
    throw fault('this line is not JSON; a run has one object a line');
  }
  const result = (value instanceof Object && 'error' in value ? failed : compiled).safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw fault(`${path.join('.') || 'record'}: ${message}`);
}
