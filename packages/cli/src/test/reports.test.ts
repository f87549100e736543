import { expect, test } from 'vitest';
import { unexpectedResults } from './expectations.js';
import { formatJunit } from './junit.js';

const result = (path: string, status: string, message?: string) => ({ path, status, message, seconds: 0 });

test('a new failure and a pass of a known one are unexpected', () => {
  const results = [
    result('x/a/one', 'fail'),
    result('x/a/two', 'pass'),
    result('x/ba/one', 'fail'),
    result('x', 'skip'),
  ];
  const unexpected = unexpectedResults(results, '# known\r\na/one # why\rtwo\r\n');
  expect(unexpected.map(({ path }) => path)).toEqual(['x/a/two', 'x/ba/one']);
});

test("JUnit XML keeps a test's text as text", () => {
  const xml = formatJunit([result('dir/a', 'fail', '<b> & \u0001'), result('dir/b', 'pass')], 'nir');
  expect(xml).toContain('tests="2" failures="1" skipped="0"');
  expect(xml).toContain('&lt;b&gt; &amp; \ufffd</failure>');
});
