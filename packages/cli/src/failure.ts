import { CompileError, formatDiagnostic, type Diagnostic } from '@tepui/core';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { inspect, styleText } from 'node:util';
import { asFileError, filesRead, toJson } from './files.js';
import { tell } from './standard-streams.js';

/** A command that ends without throwing sets `process.exitCode` if it has anything but success to report. */
export const ExitStatus = { success: 0, fault: 1, usage: 2, bug: 70 } as const;

const colours = { error: 'red', warning: 'magenta', note: 'cyan' } as const;

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const paint = (_: string, place: string, label: keyof typeof colours) =>
    place + styleText(colours[label], `${label}:`, { stream: process.stderr });
  for (const diagnostic of diagnostics) {
    tell(`${formatDiagnostic(diagnostic).replace(/^((?:\S.*?: )??)(error|warning|note):/gm, paint)}\n`);
  }
}

/** Says why a command failed, and returns its exit status. */
export function reportFailure(error: unknown, args: readonly string[], version: string): number {
  const fault = error instanceof CompileError ? error : asFileError(error);
  if (fault) {
    printDiagnostics(fault.diagnostics);
    return ExitStatus.fault;
  }
  const message = `internal error: ${error instanceof Error ? error.message : String(error)}`;
  const folder = saveReproducer(error, args, version);
  const hint = `this is a bug in Tepui or a plug-in; please report it with the files in ${folder}`;
  printDiagnostics(CompileError.of('invalid', message, undefined, hint).diagnostics);
  return ExitStatus.bug;
}

function saveReproducer(error: unknown, given: readonly string[], version: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-bug-'));
  // Unlike `stack`, this has the causes too, such as where a pass crashed.
  const stack = inspect(error).split('\n');
  // A URL may hold a password, and the report is for others to read.
  const args = given.map((arg) => arg.replace(/(?<=:\/\/).*@/, ''));
  const copies: Record<string, string> = {};
  for (const [index, [file, bytes]] of [...filesRead].entries()) {
    copies[file] = `${index}-${file === '-' ? 'stdin' : basename(file)}`;
    writeFileSync(join(folder, copies[file]), bytes);
  }
  writeFileSync(join(folder, 'report.json'), toJson({ version, node: process.version, args, copies, stack }));
  return folder;
}
