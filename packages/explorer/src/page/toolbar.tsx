import type { Stage } from '@tepui/core';
import { examples } from '../state/examples.js';
import { targetNames, type State } from '../state/state.js';
import { linkTo } from './address.js';
import { Choice, CopyButton } from './controls.js';

interface Props {
  readonly state: State;
  readonly stages: readonly Stage[];
  readonly stage: Stage | undefined;
  readonly activity: string;
  readonly update: (change: Partial<State>) => void;
  readonly navigate: (state: State) => void;
}

export function Toolbar({ state, stages, stage, activity, update, navigate }: Props) {
  const current = examples.findIndex(({ sources }) => JSON.stringify(sources) === JSON.stringify(state.sources));
  const openExample = (index: number) => navigate({ sources: examples[index].sources, target: state.target });
  return (
    <header class="toolbar">
      <h1>
        Tepui <span>explorer</span>
      </h1>
      <label>
        Example
        <select value={current} onChange={({ currentTarget }) => openExample(Number(currentTarget.value))}>
          <option value={-1} disabled hidden>
            Your own shader
          </option>
          {examples.map(({ title }, index) => (
            <option value={index}>{title}</option>
          ))}
        </select>
      </label>
      <Choice
        legend="Target"
        options={targetNames}
        value={state.target}
        onChange={(target) => navigate({ sources: state.sources, stage: state.stage, target })}
      />
      {stages.length > 1 && (
        <Choice legend="Stage" options={stages} value={stage} onChange={(next) => update({ stage: next })} />
      )}
      <span class="activity">{activity}</span>
      <CopyButton label="Copy link" text={() => linkTo(state)} />
    </header>
  );
}
