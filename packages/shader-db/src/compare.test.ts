import { expect, test } from 'vitest';
import { meanInterval } from './confidence.js';
import { checkThresholds, compareRuns, formatComparison, formatRun, parseRun } from './index.js';

const run = (sizes, statistic = 'instructions') =>
  Object.entries(sizes).map(([shader, size]) => ({
    version: 1,
    shader,
    target: 'rdna3',
    ...(typeof size === 'string'
      ? { error: size }
      : { stage: 'compute', statistics: { [statistic]: size }, compileMs: 1 }),
  }));

const comparison = compareRuns(
  run({ a: 100, b: 200, c: 50, d: 650, e: 10, f: 'too big' }),
  run({ a: 90, b: 230, c: 60, d: 650, e: 'too big', f: 10 }),
);

test('the report reads as Mesa developers expect', () => {
  expect(formatComparison(comparison)).toBe(`total instructions in shared programs: 1000 -> 1030 (3.00%)
instructions in affected programs: 350 -> 380 (8.57%)
helped: 1
HURT: 2
  c (compute): 50 -> 60 (20.00%)
  b (compute): 200 -> 230 (15.00%)
95% mean confidence interval for instructions value: -39.69 59.69
95% mean confidence interval for instructions %-change: -31.60% 48.26%
Result for instructions: inconclusive (a confidence interval includes 0, or the two disagree).

LOST:   1
  e (compute): too big
GAINED: 1
  f (compute)

Shaders in both runs: 4
Compile time (ms): 4 -> 4 (0.00%)
`);
  expect(formatComparison(comparison, 'markdown')).toContain(
    '| `instructions` | 1000 -> 1030 (3.00%) | 350 -> 380 (8.57%) | 1 | 2 |',
  );
  expect(JSON.parse(formatComparison(comparison, 'json'))).toEqual(comparison);
});

test.each([
  ['instructions', { a: 90, b: 89, c: 91 }, 'helped'],
  ['waves', { a: 90, b: 89, c: 91 }, 'hurt'],
  ['instructions', { a: 90, b: 100, c: 100 }, 'inconclusive'],
  ['instructions', { a: 100, b: 100, c: 100 }, 'unchanged'],
])('the verdict on %s that go from 100 to %j', (name, after, verdict) => {
  expect(compareRuns(run({ a: 100, b: 100, c: 100 }, name), run(after, name)).statistics[0].verdict).toBe(verdict);
});

test.each([
  [12, 2.201],
  [32, 2.04],
])("an interval over %i values uses Student's t", (count, t) => {
  const values = Array.from({ length: count }, (_, index) => (index % 2 ? 1 : -1));
  expect(meanInterval(values).high * Math.sqrt(count - 1)).toBeCloseTo(t, 2);
});

test('thresholds', () => {
  const kept = { ...comparison, lost: [] };
  expect(checkThresholds(comparison, [])).toEqual([]);
  expect(checkThresholds(comparison, [{ percent: 5 }])).toEqual(['shaders were lost: 1']);
  expect(checkThresholds(kept, [{ percent: 1 }, { statistic: 'instructions', percent: 3 }])).toEqual([]);
  expect(checkThresholds(kept, [{ percent: 1 }])).toEqual([
    'instructions is past its threshold of 1%: 1000 -> 1030 (3.00%)',
  ]);
  expect(checkThresholds(compareRuns(run({ a: 0 }), run({ a: 1 })), [{ percent: 500 }])).toHaveLength(1);
  expect(() => checkThresholds(kept, [{ statistic: 'typo', percent: 1 }])).toThrow("no statistic 'typo'");
});

test('names stay text', () => {
  const odd = compareRuns(run({ 'a`|\n\x1b': 1 }), run({ b: 1 }));
  expect(formatComparison(odd, 'markdown')).toContain('- `a\ufffd\ufffd\ufffd\ufffd (compute)`');
});

const line =
  '{"version":1,"shader":"a","target":"rdna3","stage":"compute","statistics":{"instructions":7},"compileMs":1}';

test('a stored run of version 1 opens, however it was saved', () => {
  expect(parseRun(`\ufeff${line}\r\n\r\n`, 'run')).toEqual(run({ a: 7 }));
  expect(parseRun(formatRun(run({ a: 7, b: 8 })).replaceAll('\n', '\r'), 'run')).toEqual(run({ a: 7, b: 8 }));
});

test.each([
  [`${line}\n${line}`, 'run:2:1: error: a (compute) is in this run twice'],
  [line.slice(0, 40), 'run:1:1: error: this line is not JSON'],
  [line.replace('1', '2'), 'this release reads version 1'],
  [line.replace('7', '"7"'), 'statistics.instructions'],
  ['', 'holds no shaders'],
])('the run %j is refused', (text, message) => {
  expect(() => parseRun(text, 'run')).toThrow(message);
});
