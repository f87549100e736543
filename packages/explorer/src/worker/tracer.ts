import type { FinishedPhase } from '@tepui/compiler';
import type { AnyShader, Ir, Pass, Stage } from '@tepui/core';
import { printShader, Shader } from '@tepui/nir';
import type { StepId } from '../state/pipeline.js';
import type { Run, Trace } from './report.js';

function print(ir: Ir, shader: AnyShader): string {
  return shader instanceof Shader ? printShader(shader, { stableNames: true }) : ir.print(shader);
}

interface History {
  ir?: Ir;
  readonly texts: string[];
  readonly runs: Run[];
  readonly phases: StepId[];
}

/** @param text What the step left, unless it is known to have changed nothing. */
function addRun({ texts, runs }: History, step: StepId, text: string | undefined): void {
  const before = texts.length - 1;
  if (text !== undefined && text !== texts[before]) texts.push(text);
  runs.push({ step, before, after: texts.length - 1 });
}

/** Keeps the text of each stage before and after every pass and every phase of the back end. */
export class Tracer {
  /** The entry that has started and not finished. */
  running: StepId | undefined;
  private readonly stages = new Map<Stage, History>();

  aroundPass(entry: StepId, { ir }: Pass, shaders: readonly AnyShader[], run: () => boolean): boolean {
    for (const shader of shaders) {
      const history = this.historyOf(shader.stage);
      if (history.ir !== ir) history.texts.push(print(ir, shader));
      history.ir = ir;
    }
    this.running = entry;
    const changed = run();
    this.running = undefined;
    for (const shader of shaders) addRun(this.historyOf(shader.stage), entry, changed ? print(ir, shader) : undefined);
    return changed;
  }

  afterPhase(phase: FinishedPhase): void {
    const history = this.historyOf(phase.stage);
    if (history.texts.length === 0) history.texts.push('');
    if (!history.phases.includes(phase.name)) history.phases.push(phase.name);
    addRun(history, phase.name, phase.print());
  }

  traces(): Trace[] {
    return [...this.stages].map(([stage, { texts, runs, phases }]) => ({ stage, texts, runs, phases }));
  }

  private historyOf(stage: Stage): History {
    const history = this.stages.get(stage) ?? { texts: [], runs: [], phases: [] };
    this.stages.set(stage, history);
    return history;
  }
}
