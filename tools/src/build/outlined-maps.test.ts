import { expect, test } from 'vitest';
import { withOutlinedMaps } from './outlined-maps.js';

const valueOf = (code) => new Function(`${code}; return value;`)();

test.each([
  ['[1, 2].map((x, i) => x + i).map(String)', 2],
  ['(undefined ?? [1]).map((x) => [x].map((y) => y + 1))', 2],
  ['new Uint8Array([1, 255]).map((x) => x + 1)', 1],
  ['({ map: (x) => x + 1 }).map(2)', 1],
  ['(() => { return[3].map(Math.sqrt); })()', 1],
  ['[1].map(function () { return this.n; }, { n: 5 })', 0],
  ['undefined?.list.map(String)', 0],
  ['[4].map(...[String])', 0],
])('%s keeps its value', (expression, calls) => {
  const code = `const value = ${expression}`;
  const rewritten = withOutlinedMaps(code).toString();
  expect(rewritten.split(' map$(').length - 1).toBe(calls);
  expect(valueOf(rewritten)).toStrictEqual(valueOf(code));
});
