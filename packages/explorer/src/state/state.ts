import type { Stage } from '@tepui/core';
import type { Entry, StepId } from './pipeline.js';
import type { TargetName } from './targets.js';

export interface SourceFile {
  /** Unique in its program. It may have folders. */
  readonly name: string;
  readonly text: string;
  /** Where the name does not say. */
  readonly stage?: Stage;
}

/** What the user has set for one target. It waits there while another target is chosen. */
export interface TargetSettings {
  /** Absent while it is the target's own. */
  readonly pipeline?: readonly Entry[];
  /** The target's options, as the JSON that was typed. */
  readonly options?: string;
}

/** What the user has set for every target. */
export interface CommonSettings {
  /** As typed: `N=4 FAST`. */
  readonly macros?: string;
  readonly fastMath?: boolean;
  readonly unoptimized?: boolean;
}

/** One way to compile the program. */
export interface Setup extends CommonSettings {
  readonly target: TargetName;
  readonly settings?: Readonly<Partial<Record<TargetName, TargetSettings>>>;
}

/** The texts that the user typed in place of a run's own values, by each field's key. */
export type Values = Readonly<Record<string, string>>;

/** Everything that a link holds. */
export interface State {
  readonly sources: readonly SourceFile[];
  readonly values?: Values;
  /** One, or two that are compared. */
  readonly setups: readonly Setup[];
  /** The index of the setup that the controls are for. */
  readonly side?: number;
  /** The name of the open file, and the stage that is shown. Each follows the other by default. */
  readonly file?: string;
  readonly stage?: Stage;
  /** The step whose work is shown. With none, the front end's is. */
  readonly selected?: StepId;
}

/** What decides a compilation and its run. */
export interface Job extends CommonSettings, TargetSettings {
  readonly sources: readonly SourceFile[];
  readonly values?: Values;
  readonly target: TargetName;
}

export const sideOf = ({ side = 0, setups }: State): number => Math.min(side, setups.length - 1);

export function jobOf({ sources, values, setups }: State, side: number): Job {
  const { settings, ...common } = setups[side];
  return { sources, values, ...common, ...settings?.[common.target] };
}

/** Changes the setup that the controls are for. */
export function withSetup(state: State, change: Partial<Setup>): State {
  const side = sideOf(state);
  return { ...state, setups: state.setups.with(side, { ...state.setups[side], ...change }) };
}

/** Changes what that setup has for its present target. */
export function withSettings(state: State, change: TargetSettings): State {
  const { target, settings } = state.setups[sideOf(state)];
  return withSetup(state, { settings: { ...settings, [target]: { ...settings?.[target], ...change } } });
}

/** Starts a comparison with a copy of the setup, or ends one and keeps the first. */
export function toggleComparison(state: State): State {
  const [first, second] = [state.setups[0], state.setups.at(1)];
  return second ? { ...state, setups: [first], side: undefined } : { ...state, setups: [first, first], side: 1 };
}
