import { useLayoutEffect, useMemo, useReducer } from 'preact/hooks';
import type { Job } from '../state/state.js';
import { CompilerClient } from './compiler-client.js';
import { nextResults, noResults, type Results } from './results.js';

/** The build puts the worker's script here. A page that is opened from the disk may not load it as a file. */
declare const WORKER_SCRIPT: string;
let workerUrl: string | undefined;

function startWorker(): Worker {
  return new Worker((workerUrl ??= URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }))));
}

/** Compiles and runs a job in a worker of its own, whenever the job changes. With no job there is no worker. */
export function useCompiler(job: Job | undefined, programId: string): Results {
  const [results, dispatch] = useReducer(nextResults, noResults);
  const client = useMemo(() => new CompilerClient(startWorker, dispatch), []);
  const { sources, values, target, pipeline, options, macros, fastMath, unoptimized } = job ?? {};
  useLayoutEffect(() => {
    dispatch({ submitted: `${programId} ${target}` });
    if (job) client.submit(job);
    else client.close();
  }, [programId, sources, values, target, pipeline, options, macros, fastMath, unoptimized]);
  return results;
}
