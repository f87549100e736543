import type { SourceLocation, Stage } from '@tepui/core';
import { useMemo, useState } from 'preact/hooks';
import { rootsOf } from '../../state/files.js';
import { stageRows } from '../../state/stages.js';
import type { Job } from '../../state/state.js';
import type { Code } from '../../worker/report.js';
import { CopyButton, Menu, Panel, TallButton, type MenuItem } from '../controls.js';
import { save } from '../disk.js';
import type { Pointing } from '../pointing.js';
import { isOutdated, type Results } from '../results.js';
import { Problem } from '../source/problems.js';
import { optionWords, sideNames } from '../toolbar.js';
import { annotate } from './assembly.js';
import { Listing } from './listing.js';
import { PressurePlot } from './pressure-plot.js';
import { Comparison, Statistics } from './statistics.js';

interface Side {
  readonly job: Job;
  readonly results: Results;
}

interface Props {
  /** One, or two that stand side by side. */
  readonly sides: readonly Side[];
  readonly stage: Stage | undefined;
  readonly openFile: string;
  readonly pointing: Pointing;
  readonly goTo: (location: SourceLocation) => void;
}

export function CodePanel({ sides, stage, openFile, pointing, goTo }: Props) {
  const [isTall, setTall] = useState(false);
  const codes = sides.map(({ results }) => results.compiled?.code.find((code) => code.stage === stage));
  const outdated = sides.map(({ results }) => isOutdated(results, results.compiled));
  const isAlone = sides.length === 1;
  const toolsOf = (index: number) => codes[index] && <CodeTools code={codes[index]} job={sides[index].job} />;
  const viewOf = (index: number, label: string) =>
    codes[index] ? (
      <CodeView code={codes[index]} {...{ label, openFile, pointing }} />
    ) : (
      <NoCode results={sides[index].results} goTo={goTo} />
    );
  return (
    <Panel
      name={isTall ? 'code tall' : 'code'}
      title="Assembly"
      subjects={[(isAlone ? codes[0]?.merged?.join(' + ') : undefined) ?? stage]}
      tools={[isAlone && toolsOf(0), <TallButton isTall={isTall} setTall={setTall} />]}
      outdated={isAlone && outdated[0]}
    >
      {isAlone ? (
        <>
          {codes[0] && <Statistics code={codes[0]} />}
          {viewOf(0, 'Instructions')}
        </>
      ) : (
        <>
          <Comparison codes={codes} />
          <div class="sides">
            {sides.map(({ job }, index) => (
              <Panel
                name="side"
                title={sideNames[index]}
                subjects={[job.target, job.pipeline && 'edited pipeline', ...optionWords(job)]}
                tools={toolsOf(index)}
                outdated={outdated[index]}
              >
                {viewOf(index, `Instructions of ${sideNames[index]}`)}
              </Panel>
            ))}
          </div>
        </>
      )}
    </Panel>
  );
}

function CodeTools({ code, job }: { code: Code; job: Job }) {
  const stem = rootsOf(job.sources)[0].name.replace(/\.[^/]*$/, '');
  const items = code.downloads.map(({ title, extension, data }): MenuItem => [
    `${title} (.${extension})`,
    () => save(`${stem}.${stageRows[code.stage].extension}.${job.target}.${extension}`, data),
  ]);
  return (
    <>
      <CopyButton label="Copy" text={() => code.assembly} />
      <Menu label="Download" items={items} />
    </>
  );
}

function NoCode({ results: { report }, goTo }: { results: Results; goTo: Props['goTo'] }) {
  const diagnostic = report?.refusal ?? report?.diagnostics.find(({ severity }) => severity === 'error');
  if (!diagnostic) return <p class="empty">{report && 'There is no code.'}</p>;
  return (
    <div class="empty">
      <p>There is no code{report?.traces.length ? ', but the IR shows how far the passes came' : ''}.</p>
      <Problem diagnostic={diagnostic} goTo={goTo} />
    </div>
  );
}

const instructionSteps: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

function CodeView({
  code,
  label,
  openFile,
  pointing,
}: { code: Code; label: string } & Pick<Props, 'openFile' | 'pointing'>) {
  const [cursor, setCursor] = useState<number>();
  const { lines, heading, instructionLines } = useMemo(() => annotate(code, openFile), [code, openFile]);
  const choose = (instruction: number | undefined) => {
    setCursor(instruction);
    pointing.pin(code.places?.[instruction ?? -1] ?? []);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = instructionSteps[event.key];
    if (step === undefined || instructionLines.length === 0) return;
    event.preventDefault();
    choose(Math.min(Math.max((cursor ?? -1) + step, 0), instructionLines.length - 1));
  };
  return (
    <>
      {code.liveRegisters && <PressurePlot liveRegisters={code.liveRegisters} cursor={cursor} onCursor={choose} />}
      <Listing
        {...{ label, lines, heading, pointing, onKeyDown }}
        marked={cursor === undefined ? undefined : instructionLines.at(cursor)}
        onChoose={({ instruction }) => choose(instruction)}
      />
    </>
  );
}
