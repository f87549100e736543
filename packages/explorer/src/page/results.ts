/** What the page knows of one setup's compilations, and how each event changes that. */
import type { Report, RunResult } from '../worker/report.js';
import type { Outcome } from './compiler-client.js';

export interface Results {
  readonly activity: 'Compiling…' | 'Running…' | 'Ready';
  /** Names the program and the target. What was shown for another is not kept. */
  readonly subject?: string;
  readonly report?: Report;
  /** The last report that came as far as the passes, and the last with code. They stay in view while a line is half typed. */
  readonly traced?: Report;
  readonly compiled?: Report;
  readonly result?: RunResult;
  /** Why no report came. */
  readonly failure?: string;
}

export type ResultEvent = Outcome | { readonly submitted: string };

export const noResults: Results = { activity: 'Compiling…' };

export function nextResults(results: Results, event: ResultEvent): Results {
  if ('submitted' in event) {
    const kept = results.subject === event.submitted ? results : noResults;
    return { ...kept, subject: event.submitted, activity: 'Compiling…', failure: undefined };
  }
  if ('report' in event) {
    const { report } = event;
    const compiled = report.code.length > 0 ? report : results.compiled;
    const traced = report.traces.length > 0 || compiled === report ? report : results.traced;
    return { ...results, activity: 'Running…', report, traced, compiled };
  }
  const ready = { ...results, activity: 'Ready' } as const;
  if ('result' in event) return isOutdated(results, results.compiled) ? ready : { ...ready, result: event.result };
  return results.activity === 'Running…' ? { ...ready, result: { reason: event.failure } } : { ...ready, ...event };
}

/** Whether what is shown comes from an earlier text, or an earlier pipeline, than the one that failed. */
export function isOutdated({ report, failure }: Results, shown: Report | undefined): boolean {
  return shown !== undefined && (shown !== report || failure !== undefined);
}
