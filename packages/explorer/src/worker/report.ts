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
  /** The back end's phases that ran, in order. */
  readonly phases: readonly StepId[];
}

/** A line of a source. */
export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Download {
  readonly title: string;
  readonly extension: string;
  readonly data: string | Uint8Array<ArrayBuffer>;
}

export interface Code {
  readonly stage: Stage;
  /** The stages that run as one shader with this one, if there are any, itself included. */
  readonly merged?: readonly Stage[];
  readonly assembly: string;
  readonly statistics: Readonly<Record<string, number>>;
  readonly liveRegisters?: Readonly<Record<string, readonly number[]>>;
  /** For each instruction, the lines that it comes from. */
  readonly places?: readonly (readonly Place[])[];
  readonly downloads: readonly Download[];
}

/** Something that a run reads. */
export interface Field {
  /** Under which the state keeps the user's text. */
  readonly key: string;
  readonly type: string;
  /** What it holds unless the user says otherwise: numbers, or words if it `isFixed`. */
  readonly text: string;
  readonly isFixed?: boolean;
  /** What is wrong with the user's text. */
  readonly problem?: string;
}

export interface PassInfo {
  readonly summary: string;
  /** The options that pipeline text can set, each with its default. */
  readonly options: readonly string[];
}

export interface Report {
  /** The target's own pipeline. */
  readonly standard: readonly Entry[];
  /** Every pass and preset that can be added, by its name. */
  readonly passes: ReadonlyMap<string, PassInfo>;
  readonly exampleOptions: string;
  readonly diagnostics: readonly Diagnostic[];
  /** How the sources were read, if not just as they stand. */
  readonly remark?: string;
  /** Why the pipeline cannot work. */
  readonly refusal?: Diagnostic;
  /** The pass in which the compilation stopped. */
  readonly failedAt?: StepId;
  /** As far as the compilation came. */
  readonly traces: readonly Trace[];
  /** Both are empty if it failed. */
  readonly code: readonly Code[];
  readonly fields: readonly Field[];
}

/** A square of opaque RGBA pixels, top row first. */
export interface Picture {
  readonly size: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** One number of a buffer, as a run left it. */
export interface Cell {
  readonly text: string;
  readonly isChanged: boolean;
}

export interface Output {
  readonly runner: string;
  readonly picture?: Picture;
  /** What the members of storage buffers hold afterwards, by the keys of their fields. */
  readonly buffers: Readonly<Partial<Record<string, readonly Cell[]>>>;
}

/** What a run gave, or the reason that there was none. */
export type RunResult = Output | { readonly reason: string };

/** `run` asks for a run of the job before it. */
export type Question = { readonly compile: Job } | 'run';
export type Answer = { readonly report: Report } | { readonly result: RunResult };
