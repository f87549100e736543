import { CompileError, type Cause, type Diagnostic, type Note, type SourceLocation } from '@tepui/core';
import { ExpandedToken, Token } from './token.js';

/** Thrown once an error is reported, to give up the construct at hand. Whoever can resume catches it. */
export class Abandon extends Error {}

/** A note, or a hint with no place. Those that are absent are dropped. */
export type Remark = Note | string | undefined;

const mostErrors = 20;
const mostWarnings = 100;
const longestMessage = 500;

/** Gathers the diagnostics of one compilation or link. */
export class Reporter {
  private readonly diagnostics: Diagnostic[] = [];
  errorCount = 0;

  constructor(private readonly strict = false) {}

  error(at: SourceLocation | undefined, message: string, ...remarks: Remark[]): void {
    this.add('error', 'invalid', at, message, remarks);
    if (++this.errorCount === mostErrors) this.stop('invalid', undefined, 'too many errors; stopping here');
  }

  fail(at: SourceLocation | undefined, message: string, ...remarks: Remark[]): never {
    this.error(at, message, ...remarks);
    throw new Abandon();
  }

  warn(at: SourceLocation | undefined, message: string, ...remarks: Remark[]): void {
    if (this.diagnostics.length - this.errorCount < mostWarnings) this.add('warning', 'invalid', at, message, remarks);
  }

  /** Warns that something valid is read, and then has no effect. */
  ignore(at: SourceLocation | undefined, message: string, ...remarks: Remark[]): void {
    if (this.diagnostics.length - this.errorCount < mostWarnings)
      this.add('warning', 'unsupported', at, message, remarks);
  }

  /** Reports a breach of the specification that real applications rely on. */
  tolerate(at: SourceLocation | undefined, message: string, ...remarks: Remark[]): void {
    if (this.strict) this.error(at, message, ...remarks);
    else this.warn(at, message, ...remarks);
  }

  /** Reports an error after which nothing more can be read. */
  stop(cause: Cause, at: SourceLocation | undefined, message: string, ...remarks: Remark[]): never {
    this.add('error', cause, at, message, remarks);
    throw new CompileError(this.diagnostics);
  }

  /** Throws if there was an error, and otherwise gives the warnings. */
  conclude(): readonly Diagnostic[] {
    if (this.errorCount > 0) throw new CompileError(this.diagnostics);
    return this.diagnostics;
  }

  private add(
    severity: Diagnostic['severity'],
    cause: Cause,
    at: SourceLocation | undefined,
    message: string,
    remarks: readonly Remark[],
  ): void {
    const notes = [...provenance(at), ...remarks]
      .filter((remark) => remark !== undefined)
      .map((remark) => (typeof remark === 'string' ? { message: remark } : plainNote(remark.message, remark.location)));
    this.diagnostics.push({ severity, cause, ...plainNote(message, at), notes });
  }
}

export function noteAt(location: SourceLocation, message: string): Note {
  return { message, location };
}

function plainNote(message: string, at: SourceLocation | undefined): Note {
  const shortened = message.length > longestMessage ? `${message.slice(0, longestMessage)}...` : message;
  return { message: shortened, location: at instanceof Token ? at.toJSON() : at };
}

const mostIncludesShown = 8;

/** The macro and the inclusions through which a token came. */
function provenance(at: SourceLocation | undefined): Note[] {
  const notes: Note[] = [];
  if (at instanceof ExpandedToken) notes.push(noteAt(at.spelling, `in the expansion of macro '${at.use.text}'`));
  for (let place = at; place instanceof Token && notes.length < mostIncludesShown;) {
    place = place.source.includedAt;
    if (place) notes.push(noteAt(place, 'in the file included here'));
  }
  return notes;
}
