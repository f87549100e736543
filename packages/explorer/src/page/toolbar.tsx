import type { Stage } from '@tepui/core';
import { useState } from 'preact/hooks';
import { chooseStage, newFile } from '../state/file-edits.js';
import { sideOf, toggleComparison, withSettings, withSetup, type Job } from '../state/state.js';
import { targetNames } from '../state/targets.js';
import type { Report } from '../worker/report.js';
import { linkTo } from './address.js';
import { Action, Choice, codeField, CopyButton, Menu, type MenuItem } from './controls.js';
import type { Listed, Workspace } from './workspace.js';

export const sideNames = ['A', 'B'];

interface Props {
  readonly workspace: Workspace;
  readonly job: Job;
  readonly report: Report | undefined;
  readonly stages: readonly Stage[];
  readonly stage: Stage | undefined;
  readonly activity: string;
  /** Asks for files with which to start a program. */
  readonly onOpen: () => void;
}

/** The options that are set, in few words. */
export function optionWords({ macros, options, fastMath, unoptimized }: Job): string[] {
  return [macros?.trim(), options?.trim(), fastMath && 'fast math', unoptimized && '-O0'].flatMap((word) =>
    word ? [word] : [],
  );
}

export function Toolbar({ workspace, job, report, stages, stage, activity, onOpen }: Props) {
  const { state, update } = workspace;
  const optionCount = optionWords(job).length;
  const [showsOptions, setShowsOptions] = useState(optionCount > 0);
  const isComparing = state.setups.length > 1;
  return (
    <>
      <header class="toolbar">
        <h1>
          Tepui <span>explorer</span>
        </h1>
        <ProgramControls workspace={workspace} onOpen={onOpen} />
        {stages.length > 1 && (
          <Choice
            legend="Stage"
            options={stages}
            value={stage}
            onChange={(next) => update((now) => chooseStage(now, next))}
          />
        )}
        <Choice
          legend="Target"
          options={targetNames}
          value={job.target}
          onChange={(target) => update((now) => withSetup(now, { target }))}
        />
        <div class="group">
          <button aria-expanded={showsOptions} onClick={() => setShowsOptions(!showsOptions)}>
            Options{optionCount > 0 && ` (${optionCount})`}
          </button>
          <Action pressed={isComparing} onClick={() => update(toggleComparison)}>
            Compare
          </Action>
          {isComparing && (
            <Choice
              legend="Set up"
              options={[0, 1]}
              value={sideOf(state)}
              labelOf={(side) => sideNames[side]}
              onChange={(side) => update((now) => ({ ...now, side }))}
            />
          )}
        </div>
        <span class="activity">{activity}</span>
        <CopyButton label="Copy link" text={() => linkTo(state)} />
      </header>
      {showsOptions && <Options job={job} example={report?.exampleOptions} update={update} />}
    </>
  );
}

function ProgramControls({ workspace, onOpen }: Pick<Props, 'workspace' | 'onOpen'>) {
  const { own, examples } = workspace.list();
  const group = (label: string, entries: readonly Listed[]) =>
    entries.length > 0 && (
      <optgroup label={label}>
        {entries.map(({ key, title }) => (
          <option key={key} value={key}>
            {title}
          </option>
        ))}
      </optgroup>
    );
  const start = (...wanted: Stage[]) => workspace.start(wanted.map((stage) => newFile(stage, [])));
  const items: MenuItem[] = [
    ['Fragment shader', () => start('fragment')],
    ['Vertex and fragment shaders', () => start('vertex', 'fragment')],
    ['Compute shader', () => start('compute')],
    ['From files…', onOpen],
  ];
  return (
    <div class="group program">
      <select
        aria-label="Program"
        value={workspace.key}
        onChange={({ currentTarget }) => workspace.choose(currentTarget.value)}
      >
        {group('Yours', own)}
        {group('Examples', examples)}
      </select>
      <Menu label="New" items={items} />
      <Action enabled={!workspace.isExample} onClick={() => workspace.deleteProgram()}>
        Delete
      </Action>
    </div>
  );
}

function Options({ job, example, update }: { job: Job; example: string | undefined; update: Workspace['update'] }) {
  return (
    <section class="options" aria-label="Options">
      <label>
        Macros
        <input
          {...codeField}
          placeholder="N=4 FAST"
          value={job.macros ?? ''}
          onInput={({ currentTarget: { value } }) => update((now) => withSetup(now, { macros: value }))}
        />
      </label>
      <label>
        Target options
        <input
          {...codeField}
          placeholder={example}
          value={job.options ?? ''}
          onInput={({ currentTarget: { value } }) => update((now) => withSettings(now, { options: value }))}
        />
      </label>
      <label>
        <input
          type="checkbox"
          checked={job.fastMath ?? false}
          onChange={() => update((now) => withSetup(now, { fastMath: !job.fastMath }))}
        />
        Fast math
      </label>
      <label>
        <input
          type="checkbox"
          checked={!job.unoptimized}
          onChange={() => update((now) => withSetup(now, { unoptimized: !job.unoptimized }))}
        />
        Optimise
      </label>
    </section>
  );
}
