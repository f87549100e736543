import { peakOf, stepPath } from './pressure.js';

interface Props {
  readonly liveRegisters: Readonly<Record<string, readonly number[]>>;
  /** The instruction that the user points at. */
  readonly cursor: number | undefined;
  readonly onCursor: (instruction: number) => void;
}

export function PressurePlot({ liveRegisters, cursor, onCursor }: Props) {
  const files = Object.entries(liveRegisters).map(([name, counts]) => ({ name, counts, peak: peakOf(counts) }));
  const { length } = files[0].counts;
  const height = 4 * Math.floor(Math.max(...files.map(({ peak }) => peak)) / 4) + 4;
  const at = cursor !== undefined && cursor < length ? cursor : undefined;
  const readings = files.map(({ name, counts }) => `${counts[at ?? 0]} ${name}`);
  return (
    <figure class="pressure">
      <figcaption>
        Live registers{at !== undefined && ` after instruction ${at}`}
        {files.map(({ name, counts, peak }, index) => (
          <span class={`legend series-${index}`}>
            {name} <b>{at === undefined ? `peak ${peak}` : `${counts[at]} of ${peak}`}</b>
          </span>
        ))}
      </figcaption>
      <div class="axis" aria-hidden="true">
        <span>{height}</span>
        <span>{height / 2}</span>
        <span>0</span>
      </div>
      <div class="plot">
        <svg viewBox={`0 0 ${length} ${height}`} preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d={`M0 0H${length}M0 ${height / 2}H${length}M0 ${height}H${length}`} />
          {files.map(({ counts }, index) => (
            <path class={`series series-${index}`} d={stepPath(counts, height)} />
          ))}
          {at !== undefined && <path class="cursor" d={`M${at + 0.5} 0V${height}`} />}
        </svg>
        <input
          type="range"
          aria-label="Instruction"
          aria-valuetext={`${at ?? 0}: ${readings.join(', ')}`}
          max={length - 1}
          value={at ?? 0}
          onInput={({ currentTarget }) => onCursor(currentTarget.valueAsNumber)}
        />
      </div>
    </figure>
  );
}
