import { isNumeric, Pipeline, withoutArrays, type Bits, type FrontEnd, type Step, type Type } from '@tepui/core';
import type { Shader } from '../ir/shader.js';
import { decodeFloat } from '../ops/scalars.js';
import { nirIr } from '../pass.js';
import { parseShader } from '../text/parse.js';
import { printShader } from '../text/print.js';
import { behaviourOf, type Behaviour, type BehaviourOptions } from './behaviour.js';

type Steps = Step | readonly Step[];

/** How the runs before and after a pass are made, and how close they must be. */
interface CompareOptions extends BehaviourOptions {
  /** How far a float output may move, relative to its size or to 1, whichever is more. By default not a bit. */
  readonly tolerance?: number;
}

/** What `checkPass` takes. */
interface PassTest extends CompareOptions {
  readonly steps: Steps;
  /** NIR text, or a shader, which is then changed in place. */
  readonly input: string | Shader;
  /** NIR text. The names of its values and blocks, and its spacing, do not count. */
  readonly expected?: string;
}

/** A test's input holds only what the test put there, so no pass is refused for what a front end might make. */
const frontEnd: FrontEnd = { name: 'test', ir: nirIr, mayProduce: () => false };

/** Runs steps on the stages of a program, validating the IR and each pass's claims. Returns the first stage. */
export function runSteps(steps: Steps, ...shaders: [Shader, ...Shader[]]): Shader {
  new Pipeline([steps].flat(), { frontEnd }).run(nirIr, shaders, { validate: true });
  return shaders[0];
}

/** Runs steps, and throws unless the shader still does what it did. */
function runAndCompare(steps: Steps, shader: Shader, options: CompareOptions): Shader {
  const before = behaviourOf(shader, options);
  const after = behaviourOf(runSteps(steps, shader), options);
  const difference = firstDifference(shader, before, after, options.tolerance ?? 0);
  if (difference) throw new Error(`the shader behaves differently: ${difference}\n${printShader(shader)}`);
  return shader;
}

/** Throws unless the steps keep the shader valid, keep what it does, and give the expected text. Returns the text. */
export function checkPass({ steps, input, expected, ...options }: PassTest): string {
  const shader = typeof input === 'string' ? parseShader(input) : input;
  const actual = printShader(runAndCompare(steps, shader, options));
  const wanted = expected === undefined ? actual : printShader(parseShader(expected));
  if (actual === wanted) return actual;
  const [actualLines, wantedLines] = [actual, wanted].map((text) => text.split('\n').map((line) => line.trim()));
  const line = actualLines.findIndex((text, i) => text !== wantedLines[i]);
  throw new Error(`line ${line + 1} is '${actualLines[line]}', but should be '${wantedLines[line]}'\n${actual}`);
}

function firstDifference(shader: Shader, before: Behaviour, after: Behaviour, tolerance: number): string | undefined {
  const variables = shader.variables.filter(({ mode }) => mode === 'output');
  for (const [lane, was] of before.outputs.entries()) {
    const is = after.outputs[lane];
    if (was === 'discarded' || is === 'discarded') {
      if (was !== is) return `lane ${lane} is ${is === 'discarded' ? 'now' : 'no longer'} discarded`;
      continue;
    }
    if (was.length !== is.length) return `it had ${was.length} outputs, and has ${is.length}`;
    for (const [i, { name, type }] of variables.entries()) {
      if (was[i].every((bits, scalar) => isClose(bits, is[i][scalar], type, tolerance))) continue;
      return `in lane ${lane}, the bits of '${name}' were ${was[i].join(', ')}, and are ${is[i].join(', ')}`;
    }
  }
  const byte = before.buffer.findIndex((value, i) => value !== after.buffer[i]);
  return byte < 0 ? undefined : `byte ${byte} of the buffer was ${before.buffer[byte]}, and is ${after.buffer[byte]}`;
}

function isClose(was: Bits, is: Bits, type: Type, tolerance: number): boolean {
  const element = withoutArrays(type);
  if (was === is || tolerance === 0 || !isNumeric(element) || element.class !== 'float') return was === is;
  const [x, y] = [was, is].map((bits) => decodeFloat(bits, element.bitSize));
  return Object.is(x, y) || (Number.isFinite(x) && Math.abs(x - y) <= tolerance * Math.max(Math.abs(x), 1));
}
