/** The worker's entry point. */
import { analyse, type Analysis } from './analyse.js';
import type { Answer, Question } from './report.js';

let last: Analysis | undefined;

function answer(question: Question): Answer {
  if (question === 'run') return { result: last?.run() ?? { reason: 'Nothing is compiled.' } };
  last = analyse(question.compile);
  return { report: last.report };
}

self.addEventListener('message', ({ data }: MessageEvent<Question>) => self.postMessage(answer(data)));
