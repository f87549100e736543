/** The worker's entry point. */
import { analyse } from './analyse.js';
import { drawPicture } from './picture/draw.js';
import type { Answer, Picture, Question } from './report.js';

let drawLast: (() => Picture) | undefined;

function answer(question: Question): Answer {
  if (question === 'draw') return { picture: drawLast?.() ?? { reason: 'Nothing is compiled.' } };
  const { report, program } = analyse(question.compile);
  drawLast = () => drawPicture(question.compile.target, program);
  return { report };
}

self.addEventListener('message', ({ data }: MessageEvent<Question>) => self.postMessage(answer(data)));
