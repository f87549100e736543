import { useLayoutEffect, useMemo, useReducer } from 'preact/hooks';
import type { Job } from '../state/state.js';
import { CompilerClient } from './compiler-client.js';
import { nextResults, noResults, type Results } from './results.js';

/** The build puts the worker's script here. A page that is opened from the disk may not load it as a file. */
declare const WORKER_SCRIPT: string;

export function useCompiler({ sources, target, pipeline }: Job): Results {
  const [results, dispatch] = useReducer(nextResults, noResults);
  const client = useMemo(() => {
    const url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }));
    return new CompilerClient(() => new Worker(url), dispatch);
  }, []);
  useLayoutEffect(() => {
    const job = { sources, target, pipeline };
    dispatch({ submitted: job });
    client.submit(job);
  }, [sources, target, pipeline]);
  return results;
}
