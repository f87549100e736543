import type { Stage } from '@tepui/core';
import type { Entry, StepId } from './pipeline.js';

export const targetNames = ['rdna3', 'vc4', 'spirv'] as const;
export type TargetName = (typeof targetNames)[number];

export interface SourceFile {
  readonly name: string;
  readonly text: string;
  readonly stage?: Stage;
}

/** What decides a compilation. */
export interface Job {
  readonly sources: readonly SourceFile[];
  readonly target: TargetName;
  /** Absent while it is the target's own. */
  readonly pipeline?: readonly Entry[];
}

/** Everything that a link holds. */
export interface State extends Job {
  /** The step whose work is shown. With none, the front end's is. */
  readonly selected?: StepId;
  /** The stage that is shown, by default the last. */
  readonly stage?: Stage;
}
