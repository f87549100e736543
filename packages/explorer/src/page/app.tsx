import { useAddress, type Opened } from './address.js';
import { CodePanel } from './output/code-panel.js';
import { IrPanel } from './output/ir-panel.js';
import { PicturePanel } from './output/picture-panel.js';
import { PipelinePanel } from './pipeline/pipeline-panel.js';
import { isOutdated } from './results.js';
import { SourcePanel } from './source/source-panel.js';
import { Toolbar } from './toolbar.js';
import { useCompiler } from './use-compiler.js';

export function App({ opened }: { opened: Opened }) {
  const { state, update, navigate, problem, dismissProblem } = useAddress(opened);
  const results = useCompiler(state);
  const { report, shown, activity, failure } = results;

  const stages = (shown?.traces.length ? shown.traces : (shown?.code ?? [])).map(({ stage }) => stage);
  const stage = stages.find((candidate) => candidate === state.stage) ?? stages.at(-1);
  const trace = shown?.traces.find((candidate) => candidate.stage === stage);
  const entries = state.pipeline ?? report?.standard ?? [];
  const outdated = isOutdated(results);

  return (
    <>
      <Toolbar {...{ state, stages, stage, activity, update, navigate }} />
      {problem && (
        <p class="notice" role="alert">
          {problem} <button onClick={dismissProblem}>Dismiss</button>
        </p>
      )}
      {failure && (
        <p class="notice" role="alert">
          {failure}
        </p>
      )}
      <main aria-busy={activity !== 'Ready'}>
        <SourcePanel
          sources={state.sources}
          diagnostics={report?.diagnostics}
          onChange={(sources) => update({ sources })}
        />
        <PipelinePanel {...{ state, entries, trace, update }} refusal={report?.refusal} />
        <IrPanel
          {...{ entries, trace, outdated }}
          selected={state.selected}
          summaries={report?.summaries}
          onSelect={(selected) => update({ selected })}
        />
        <CodePanel code={shown?.code.find((code) => code.stage === stage)} outdated={outdated} />
        <PicturePanel picture={results.picture} outdated={outdated} />
      </main>
    </>
  );
}
