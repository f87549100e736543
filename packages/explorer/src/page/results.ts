/** What the page knows of its compilations, and how each event changes that. */
import type { Job } from '../state/state.js';
import type { Picture, Report } from '../worker/report.js';
import type { Outcome } from './compiler-client.js';

export interface Results {
  readonly activity: 'Compiling…' | 'Drawing…' | 'Ready';
  readonly job?: Job;
  readonly report?: Report;
  /** The last report that came as far as the passes. It stays in view while a line is half typed. */
  readonly shown?: Report;
  readonly picture?: Picture;
  /** Why no report came. */
  readonly failure?: string;
}

export type ResultEvent = Outcome | { readonly submitted: Job };

export const noResults: Results = { activity: 'Compiling…' };

const subjectOf = ({ target, sources }: Job) => [target, ...sources.map(({ name }) => name)].join();

export function nextResults(results: Results, event: ResultEvent): Results {
  if ('submitted' in event) {
    const kept = results.job && subjectOf(results.job) === subjectOf(event.submitted) ? results : noResults;
    return { ...kept, job: event.submitted, activity: 'Compiling…', failure: undefined };
  }
  if ('report' in event) {
    const { report } = event;
    const cameFar = report.traces.length > 0 || report.code.length > 0;
    return { ...results, activity: 'Drawing…', report, shown: cameFar ? report : (results.shown ?? report) };
  }
  const ready = { ...results, activity: 'Ready' } as const;
  if ('picture' in event) return isOutdated(results) ? ready : { ...ready, picture: event.picture };
  return results.activity === 'Drawing…' ? { ...ready, picture: { reason: event.failure } } : { ...ready, ...event };
}

/** Whether what is shown comes from an earlier text, or an earlier pipeline, than the one that failed. */
export function isOutdated({ report, shown, failure }: Results): boolean {
  return shown !== report || failure !== undefined;
}
