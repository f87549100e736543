/** Prints a comparison in the words of Mesa's shader-db, which people paste into commit messages. */
import type { Change, Comparison, StatisticComparison } from './compare.js';
import type { Interval } from './confidence.js';

const listedShaders = 10;

/** File names and compiler errors are others' text. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

const amount = (value: number): string => String(Number(value.toFixed(2)));

function formatPercent(percent: number | null): string {
  if (percent === null) return 'from zero';
  return percent !== 0 && Math.abs(percent) < 0.005 ? '<.01%' : `${percent.toFixed(2)}%`;
}

export const formatChange = ({ before, after, percent }: Change): string =>
  `${amount(before)} -> ${amount(after)} (${formatPercent(percent)})`;

const formatInterval = ({ low, high }: Interval, unit = ''): string =>
  `${low.toFixed(2)}${unit} ${high.toFixed(2)}${unit}`;

function formatVerdict({ name, verdict, interval }: StatisticComparison): string {
  if (verdict !== 'inconclusive') return `Result for ${name}: ${verdict === 'hurt' ? 'HURT' : verdict}.`;
  const why = interval ? 'a confidence interval includes 0, or the two disagree' : 'only one shader changed';
  return `Result for ${name}: inconclusive (${why}).`;
}

function statisticText(statistic: StatisticComparison): string[] {
  const { name, shared, affected, helped, hurt, interval, percentInterval, worst } = statistic;
  const total = `total ${name} in shared programs: ${formatChange(shared)}`;
  if (statistic.verdict === 'unchanged') return [total];
  return [
    total,
    `${name} in affected programs: ${formatChange(affected)}`,
    `helped: ${helped}`,
    `HURT: ${hurt}`,
    ...worst.map((one) => `  ${one.shader}: ${formatChange(one)}`),
    ...(interval ? [`95% mean confidence interval for ${name} value: ${formatInterval(interval)}`] : []),
    ...(percentInterval
      ? [`95% mean confidence interval for ${name} %-change: ${formatInterval(percentInterval, '%')}`]
      : []),
    formatVerdict(statistic),
  ];
}

function listed(items: readonly string[], prefix: string): string[] {
  const more = items.length > listedShaders ? [`and ${items.length - listedShaders} more`] : [];
  return [...items.slice(0, listedShaders), ...more].map((item) => prefix + item);
}

function text({ statistics, lost, gained, shaders, compileMs }: Comparison): string[][] {
  return [
    ...statistics.map(statisticText),
    [
      `LOST:   ${lost.length}`,
      ...listed(
        lost.map(({ shader, reason }) => `${shader}: ${reason}`),
        '  ',
      ),
      `GAINED: ${gained.length}`,
      ...listed(gained, '  '),
    ],
    [`Shaders in both runs: ${shaders}`, `Compile time (ms): ${formatChange(compileMs)}`],
  ];
}

const code = (name: string): string => `\`${name.replace(/[`|]/g, '\ufffd')}\``;
const row = (...cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;

function markdown({ statistics, lost, gained, shaders, compileMs }: Comparison): string[][] {
  const section = (title: string, items: string[]) => (items.length > 0 ? [[`**${title}**`], listed(items, '- ')] : []);
  const table = statistics.map(({ name, shared, affected, helped, hurt, percentInterval, verdict }) => {
    const interval = percentInterval ? formatInterval(percentInterval, '%').replace(' ', ' to ') : '';
    return row(code(name), formatChange(shared), formatChange(affected), helped, hurt, interval, verdict);
  });
  return [
    [
      row('Statistic', 'Shared programs', 'Affected programs', 'Helped', 'Hurt', '95% interval', 'Result'),
      row('---', '--:', '--:', '--:', '--:', '--:', '---'),
      ...table,
    ],
    ...statistics.flatMap(({ name, worst }) =>
      section(
        `Worst for ${code(name)}`,
        worst.map((one) => `${code(one.shader)}: ${formatChange(one)}`),
      ),
    ),
    ...section(
      'Lost',
      lost.map(({ shader, reason }) => `${code(shader)}: ${code(reason)}`),
    ),
    ...section('Gained', gained.map(code)),
    [
      `${shaders} shaders in both runs, ${lost.length} lost, ${gained.length} gained. Compile time (ms): ${formatChange(compileMs)}.`,
    ],
  ];
}

/** The report that `tepui db report` prints. */
export function formatComparison(comparison: Comparison, format: 'text' | 'markdown' | 'json' = 'text'): string {
  if (format === 'json') return `${JSON.stringify(comparison, null, 2)}\n`;
  const paragraphs = { text, markdown }[format](comparison);
  return `${paragraphs.map((lines) => lines.map(oneLine).join('\n')).join('\n\n')}\n`;
}
