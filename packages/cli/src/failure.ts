import { CompileError, formatDiagnostic, type Diagnostic } from '@tepui/core';
import { copyFileSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { getSystemErrorMap, styleText } from 'node:util';

/** A command that ends without throwing sets `process.exitCode` if it has anything but success to report. */
export const ExitStatus = { success: 0, fault: 1, usage: 2, bug: 70 } as const;

const colours = { error: 'red', warning: 'magenta', note: 'cyan' } as const;

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const paint = (_: string, place: string, label: keyof typeof colours) =>
    place + styleText(colours[label], `${label}:`, { stream: process.stderr });
  for (const diagnostic of diagnostics) {
    process.stderr.write(`${formatDiagnostic(diagnostic).replace(/^((?:\S.*?: )??)(error|warning|note):/gm, paint)}\n`);
  }
}

/** What the operating system refused, as a diagnostic about the file. */
export function asFileError(error: unknown, file?: string): CompileError | undefined {
  if (!(error instanceof Error) || !('errno' in error) || typeof error.errno !== 'number') return undefined;
  const path = file ?? ('path' in error ? String(error.path) : undefined);
  const reason = getSystemErrorMap().get(error.errno)?.[1] ?? error.message;
  return CompileError.of('invalid', reason, path === undefined ? undefined : { file: path, line: 0, column: 0 });
}

/** Says why a command failed, and returns its exit status. */
export function reportFailure(error: unknown, args: readonly string[], version: string): number {
  const fault = error instanceof CompileError ? error : asFileError(error);
  if (fault) {
    printDiagnostics(fault.diagnostics);
    return ExitStatus.fault;
  }
  const message = `internal error: ${error instanceof Error ? error.message : String(error)}`;
  const hint = `this is a bug in Tepui or a plug-in; please report it with the files in ${saveReproducer(error, args, version)}`;
  printDiagnostics(CompileError.of('invalid', message, undefined, hint).diagnostics);
  return ExitStatus.bug;
}

function saveReproducer(error: unknown, args: readonly string[], version: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-bug-'));
  const stack = error instanceof Error ? error.stack?.split('\n') : undefined;
  writeFileSync(join(folder, 'report.json'), JSON.stringify({ version, node: process.version, args, stack }, null, 2));
  for (const [index, arg] of args.entries()) {
    const isFile = arg.length < 256 && statSync(arg, { throwIfNoEntry: false })?.isFile();
    if (isFile) copyFileSync(arg, join(folder, `${index}-${basename(arg)}`));
  }
  return folder;
}
