import type { SourceLocation } from '@tepui/core';
import { useLayoutEffect, useReducer, useState } from 'preact/hooks';
import { openFile, openFileOf, shownStage } from '../state/file-edits.js';
import { nearestStep } from '../state/pipeline.js';
import { jobOf, sideOf, withSettings } from '../state/state.js';
import type { Place } from '../worker/report.js';
import { catchDrops, pickFiles, readFiles } from './disk.js';
import { allSteps } from './output/changes.js';
import { CodePanel } from './output/code-panel.js';
import { IrPanel } from './output/ir-panel.js';
import { PipelinePanel } from './pipeline/pipeline-panel.js';
import { usePointing } from './pointing.js';
import { isOutdated } from './results.js';
import { RunPanel } from './run/run-panel.js';
import { SourcePanel } from './source/source-panel.js';
import { sideNames, Toolbar } from './toolbar.js';
import { useCompiler } from './use-compiler.js';
import type { Workspace } from './workspace.js';

export function App({ workspace }: { workspace: Workspace }) {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const take = (way: 'start' | 'bring' | 'add') => (files: File[]) =>
    void readFiles(files).then(
      (sources) => sources.length > 0 && workspace[way](sources),
      (error: unknown) => workspace.tell({ message: (error as Error).message }),
    );
  useLayoutEffect(() => {
    workspace.onChange = () => redraw(undefined);
    catchDrops(take('bring'));
  }, []);

  const { state, notice, update, id } = workspace;
  const jobs = state.setups.map((_, index) => jobOf(state, index));
  const everyResult = [useCompiler(jobs[0], id), useCompiler(jobs.at(1), id)].slice(0, jobs.length);
  const side = sideOf(state);
  const [job, results] = [jobs[side], everyResult[side]];
  const { report, traced, compiled, failure } = results;
  const sideName = jobs.length > 1 ? sideNames[side] : undefined;
  const activity = everyResult.find((each) => each.activity !== 'Ready')?.activity ?? 'Ready';

  const known = everyResult.flatMap((each) => [...(each.traced?.traces ?? []), ...(each.compiled?.code ?? [])]);
  const stages = [...new Set(known.map((each) => each.stage))];
  const stage = shownStage(state, stages);
  const trace = traced?.traces.find((candidate) => candidate.stage === stage);
  const entries = job.pipeline ?? report?.standard ?? [];
  const selected = nearestStep(allSteps(entries, trace), state.selected);
  const select = (step: string | undefined) => update((now) => ({ ...now, selected: step }));

  const file = openFileOf(state);
  const pointing = usePointing();
  const [problemPlace, setProblemPlace] = useState<SourceLocation>();
  const goTo = (location: SourceLocation) => {
    update((now) => openFile(now, location.file));
    setProblemPlace({ ...location });
  };
  const pinFromCode = (places: readonly Place[]) => {
    pointing.pin(places);
    if (places.length > 0 && places.every((place) => place.file !== file.name)) {
      update((now) => ({ ...openFile(now, places[0].file), stage }));
    }
  };

  return (
    <>
      <Toolbar {...{ workspace, job, report, stages, stage, activity }} onOpen={() => pickFiles(take('start'))} />
      {notice && (
        <p class="notice" role="alert">
          {notice.message} {notice.undo && <button onClick={notice.undo}>Undo</button>}
          <button onClick={() => update((now) => now)}>Dismiss</button>
        </p>
      )}
      {failure && (
        <p class="notice" role="alert">
          {failure}
        </p>
      )}
      <main class={jobs.length > 1 ? 'comparing' : undefined} aria-busy={activity !== 'Ready'}>
        <SourcePanel
          {...{ workspace, file, report, pointing, problemPlace, goTo }}
          code={compiled === report ? compiled?.code.find((code) => code.stage === stage) : undefined}
          onOpen={() => pickFiles(take('add'))}
        />
        <RunPanel
          {...{ results, sideName, update }}
          values={state.values}
          other={everyResult.find((each) => each !== results)}
        />
        <PipelinePanel
          {...{ entries, trace, selected, select, report, sideName }}
          owner={`${id} ${side} ${job.target}`}
          edited={job.pipeline}
          onEdit={(pipeline) => update((now) => withSettings(now, { pipeline }))}
        />
        <IrPanel
          {...{ entries, trace, selected, select, sideName }}
          passes={report?.passes}
          outdated={isOutdated(results, traced)}
        />
        <CodePanel
          {...{ stage, goTo }}
          openFile={file.name}
          sides={jobs.map((each, index) => ({ job: each, results: everyResult[index] }))}
          pointing={{ ...pointing, pin: pinFromCode }}
        />
      </main>
    </>
  );
}
