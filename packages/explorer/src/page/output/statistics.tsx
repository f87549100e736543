import type { Code } from '../../worker/report.js';
import { sideNames } from '../toolbar.js';
import { differenceOf } from './assembly.js';

const inWords = (name: string) => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function Statistics({ code }: { code: Code }) {
  return (
    <dl class="statistics">
      {Object.entries(code.statistics).map(([name, value]) => (
        <div>
          <dt>{inWords(name)}</dt>
          <dd>{value.toLocaleString('en')}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Less is better in every statistic. Those that both sides have come first. */
export function Comparison({ codes }: { codes: readonly (Code | undefined)[] }) {
  const sides = codes.map((code): Partial<Code['statistics']> => code?.statistics ?? {});
  const [a, b] = sides;
  const all = sides.flatMap((side) => Object.keys(side));
  const names = [...new Set([...all.filter((name) => name in a && name in b), ...all])];
  const trend = (name: string) => ['less', undefined, 'more'][Math.sign((b[name] ?? NaN) - (a[name] ?? NaN)) + 1];
  return (
    <div class="comparison" role="group" aria-label="Statistics" tabIndex={0}>
      <table>
        <tr>
          <td />
          {names.map((name) => (
            <th scope="col">{inWords(name)}</th>
          ))}
        </tr>
        {sides.map((side, index) => (
          <tr>
            <th scope="row">{sideNames[index]}</th>
            {names.map((name) => (
              <td>{side[name]?.toLocaleString('en')}</td>
            ))}
          </tr>
        ))}
        <tr>
          <th scope="row">B − A</th>
          {names.map((name) => (
            <td class={trend(name)}>{differenceOf(a[name], b[name])}</td>
          ))}
        </tr>
      </table>
    </div>
  );
}
