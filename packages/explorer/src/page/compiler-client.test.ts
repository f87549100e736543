import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { CompilerClient, graceMs, pauseMs, timeLimitMs } from './compiler-client.js';
import { isOutdated, nextResults, noResults } from './results.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp() {
  const [threads, delivered] = [[], []];
  const spawn = () => {
    const asked = [];
    const thread = { asked, postMessage: (question) => asked.push(question.compile ?? question), terminate: vi.fn() };
    threads.push(thread);
    return thread;
  };
  const answer = (data, index = -1) => threads.at(index).onmessage?.({ data });
  return { threads, delivered, answer, client: new CompilerClient(spawn, (outcome) => delivered.push(outcome)) };
}
const good = { report: { traces: [{}], code: [{}] } };
const bad = { report: { traces: [], code: [] } };

it('answers only the newest job, and runs it after a pause', () => {
  const { client, threads, delivered, answer } = setUp();
  for (const job of ['a', 'b', 'c']) client.submit(job);
  answer(bad);
  answer(good);
  expect(delivered).toEqual([good]);
  client.submit('d');
  answer(good);
  vi.advanceTimersByTime(pauseMs);
  expect(threads.map(({ asked }) => asked)).toEqual([['a', 'c', 'd', 'run']]);
});

it('replaces a worker that holds up a newer job, and hears no more from it', () => {
  const { client, threads, delivered, answer } = setUp();
  client.submit('endless');
  client.submit('next');
  vi.advanceTimersByTime(graceMs);
  answer(bad, 0);
  answer(good, 1);
  expect(threads[0].terminate).toHaveBeenCalledOnce();
  expect([threads[1].asked, delivered]).toEqual([['next'], [good]]);
});

it('gives up at the time limit, and can go on', () => {
  const { client, threads, delivered } = setUp();
  client.submit('endless');
  vi.advanceTimersByTime(timeLimitMs);
  client.submit('next');
  expect(delivered).toEqual([{ failure: expect.stringMatching(/after 20 seconds/) }]);
  expect(threads.map(({ asked }) => asked)).toEqual([['endless'], ['next']]);
});

const submitted = (target) => ({ submitted: target });
const after = (...events) => [submitted('rdna3'), good, ...events].reduce(nextResults, noResults);

it('keeps the last results in view while the source is broken, but not for another target', () => {
  const broken = after({ result: 'drawn' }, submitted('rdna3'), bad, { result: 'none' });
  expect([broken.traced, broken.result, isOutdated(broken, broken.traced)]).toEqual([good.report, 'drawn', true]);
  expect(after(submitted('vc4'), bad).traced).toBeUndefined();
});

it('keeps the code when only its run is stopped', () => {
  const stopped = after({ failure: 'too slow' });
  expect([stopped.result, isOutdated(stopped, stopped.compiled)]).toEqual([{ reason: 'too slow' }, false]);
});

it("keeps the last code in view after a back end's error, beside the new IR", () => {
  const report = { traces: [{}], code: [] };
  const failed = after(submitted('rdna3'), { report });
  expect([failed.traced === report, failed.compiled === good.report]).toEqual([true, true]);
});
