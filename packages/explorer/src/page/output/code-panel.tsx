import { useMemo, useState } from 'preact/hooks';
import type { Code } from '../../worker/report.js';
import { CopyButton, Panel } from '../controls.js';
import { Listing } from './listing.js';
import { PressurePlot } from './pressure-plot.js';
import { annotate } from './pressure.js';

const inWords = (name: string) => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function CodePanel({ code, outdated }: { code: Code | undefined; outdated: boolean }) {
  const tools = code && <CopyButton label="Copy" text={() => code.assembly} />;
  return (
    <Panel name="code" title="Assembly" tools={tools} outdated={outdated}>
      {code ? <CodeView code={code} /> : <p class="empty">There is no code.</p>}
    </Panel>
  );
}

function CodeView({ code }: { code: Code }) {
  const [cursor, setCursor] = useState<number>();
  const { lines, instructionLines } = useMemo(() => annotate(code), [code]);
  return (
    <>
      <dl class="statistics">
        {Object.entries(code.statistics).map(([name, value]) => (
          <div>
            <dt>{inWords(name)}</dt>
            <dd>{value.toLocaleString('en')}</dd>
          </div>
        ))}
      </dl>
      {code.liveRegisters && <PressurePlot liveRegisters={code.liveRegisters} cursor={cursor} onCursor={setCursor} />}
      <Listing
        label="Instructions"
        lines={lines}
        marked={cursor === undefined ? undefined : instructionLines.at(cursor)}
      />
    </>
  );
}
