/** What passes between the page and the worker: plain data, one answer to each question. */
import type { Diagnostic, Stage } from '@tepui/core';
import type { Entry, StepId } from '../state/pipeline.js';
import type { Job } from '../state/state.js';

/**
 * One run of a pass or a phase on one stage. `before` and `after` are indices in `Trace.texts`, and are equal if it
 * changed nothing.
 */
export interface Run {
  readonly step: StepId;
  readonly before: number;
  readonly after: number;
}

/** One stage's way through the pipeline and the back end. */
export interface Trace {
  readonly stage: Stage;
  /** Each state of the IR, from the one that the first pass found, which is empty if no pass ran. */
  readonly texts: readonly string[];
  readonly runs: readonly Run[];
}

export interface Code {
  readonly stage: Stage;
  readonly assembly: string;
  readonly statistics: Readonly<Record<string, number>>;
  readonly liveRegisters?: Readonly<Record<string, readonly number[]>>;
}

export interface Report {
  /** The target's own pipeline. */
  readonly standard: readonly Entry[];
  /** By the name of the pass. */
  readonly summaries: ReadonlyMap<string, string>;
  readonly diagnostics: readonly Diagnostic[];
  /** Why the pipeline cannot work. */
  readonly refusal?: Diagnostic;
  /** As far as the compilation came. */
  readonly traces: readonly Trace[];
  /** Empty if it failed. */
  readonly code: readonly Code[];
}

/** A square of opaque RGBA pixels, top row first, or the reason that there is none. */
export type Picture =
  { readonly size: number; readonly pixels: Uint8ClampedArray<ArrayBuffer> } | { readonly reason: string };

/** `draw` asks for the picture of the job before it. */
export type Question = { readonly compile: Job } | 'draw';
export type Answer = { readonly report: Report } | { readonly picture: Picture };
