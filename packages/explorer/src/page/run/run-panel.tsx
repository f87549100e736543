/** What the code gives when it runs, and the values that it runs on. */
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Values } from '../../state/state.js';
import type { Cell, Field, Picture } from '../../worker/report.js';
import { Action, codeField, Panel } from '../controls.js';
import { isOutdated, type Results } from '../results.js';
import type { Workspace } from '../workspace.js';
import { agreement } from './agreement.js';

interface Props {
  readonly results: Results;
  /** Those of the other side, in a comparison. */
  readonly other: Results | undefined;
  readonly sideName: string | undefined;
  readonly values: Values | undefined;
  readonly update: Workspace['update'];
}

/** More numbers than this make typing slow. */
const maxCells = 4096;

const outputOf = ({ result }: Results) => (result && 'buffers' in result ? result : undefined);
const isFresh = (results: Results) => results.activity === 'Ready' && !isOutdated(results, results.compiled);

export function RunPanel({ results, other, sideName, values, update }: Props) {
  const { compiled, result } = results;
  const [output, otherOutput] = [outputOf(results), other && isFresh(results) && isFresh(other) && outputOf(other)];
  const fields = compiled?.fields ?? [];
  const typed = new Map(Object.entries(values ?? {}));
  const buffers = new Map(Object.entries(output?.buffers ?? {}));
  const set = (key: string, text: string) => update((now) => ({ ...now, values: { ...now.values, [key]: text } }));
  const tools = (
    <Action enabled={typed.size > 0} onClick={() => update((now) => ({ ...now, values: undefined }))}>
      Reset values
    </Action>
  );
  return (
    <Panel
      name="run"
      title="Run"
      subjects={[sideName, output && `on ${output.runner}`]}
      tools={tools}
      outdated={isOutdated(results, compiled)}
    >
      <div class="outcome">
        {output?.picture && <Canvas picture={output.picture} />}
        <div class="fields">
          {result && 'reason' in result && <p class="reason">{result.reason}</p>}
          {output && otherOutput && <p class="reason">{agreement(output, otherOutput)}</p>}
          {output && fields.length === 0 && <p class="empty">It reads no values.</p>}
          {fields.map((field) => (
            <FieldRow
              key={field.key}
              field={field}
              text={typed.get(field.key)}
              cells={buffers.get(field.key)}
              onInput={(text) => set(field.key, text)}
            />
          ))}
        </div>
      </div>
    </Panel>
  );
}

function Canvas({ picture: { size, pixels } }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext('2d')?.putImageData(new ImageData(pixels, size), 0, 0), [pixels]);
  return <canvas ref={canvas} width={size} height={size} role="img" aria-label="What the code draws" />;
}

interface FieldProps {
  readonly field: Field;
  /** What the user typed. */
  readonly text: string | undefined;
  readonly cells: readonly Cell[] | undefined;
  readonly onInput: (text: string) => void;
}

function FieldRow({ field: { key, type, text: standard, isFixed, problem }, text, cells, onInput }: FieldProps) {
  return (
    <div class="field">
      <span class="name">
        {key} <span>{type}</span>
      </span>
      {isFixed ? (
        <span class="fixed">{standard}</span>
      ) : (
        <input
          {...codeField}
          aria-label={key}
          aria-invalid={problem !== undefined}
          class={text === undefined ? undefined : 'edited'}
          value={text ?? standard}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      )}
      {problem && <p class="fault">{problem}</p>}
      {cells?.some(({ isChanged }) => isChanged) && (
        <output aria-label={`${key} after the run`}>
          {cells.slice(0, maxCells).map((cell, index) => (
            <span class={cell.isChanged ? 'changed' : undefined} title={`[${index}]`}>
              {cell.text}{' '}
            </span>
          ))}
          {cells.length > maxCells && `and ${cells.length - maxCells} more`}
        </output>
      )}
    </div>
  );
}
