import { checkOptions, Pipeline, type FrontEnd, type OptionShapes, type Step } from '@tepui/core';
import { cloneShader } from '../build/clone.js';
import type { Shader } from '../ir/shader.js';
import { forEachInstr } from '../ir/walk.js';
import type { AluOp } from '../ops/alu-op.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { nirIr } from '../pass.js';
import { parseShader } from '../text/parse.js';
import { printShader } from '../text/print.js';
import { Baseline } from './baseline.js';
import type { BehaviourOptions } from './behaviour.js';

export type Steps = Step | readonly Step[];

/** How the runs before and after a pass are made, and how close they must be. */
export interface CompareOptions extends BehaviourOptions {
  /** How far a float result may move, relative to its size or to 1, whichever is more. By default not a bit. */
  readonly tolerance?: number;
}

/** What `checkPass` takes. */
export interface PassTest extends CompareOptions {
  readonly steps: Steps;
  /** NIR text, or a shader, which is then changed in place. */
  readonly input: string | Shader;
  /** NIR text. The names of its values and blocks, and its spacing, do not count. */
  readonly expected?: string;
  /** A team's own opcodes that `input` names. Those that the steps bring in need no listing. */
  readonly opcodes?: readonly (AluOp | IntrinsicOp)[];
}

const testShapes: OptionShapes<PassTest> = {
  steps: 'any',
  input: 'any',
  'expected?': 'string',
  'opcodes?': ['object'],
  'tolerance?': 'number',
  'implement?': 'function',
};

/** A test's input holds only what the test put there, so no pass is refused for what a front end might make. */
const frontEnd: FrontEnd = { name: 'test', ir: nirIr, mayProduce: () => false };

/** Runs steps on the stages of a program, validating the IR and each pass's claims. Returns the first stage. */
export function runSteps(steps: Steps, ...shaders: [Shader, ...Shader[]]): Shader {
  new Pipeline([steps].flat(), { frontEnd }).run(nirIr, shaders, { validate: true });
  return shaders[0];
}

/** The second is for a shader that runs for long on all inputs. */
const stepLimits = [100_000, 10_000_000];

/** Runs steps, and throws unless the shader still does what it did. */
function runAndCompare(steps: Steps, shader: Shader, { tolerance = 0, implement }: CompareOptions): void {
  const original = [cloneShader(shader)];
  const within = (maxSteps: number) => new Baseline(original, { maxSteps, tolerance, implement });
  const quick = within(stepLimits[0]);
  const baseline = quick.obstacle ? within(stepLimits[1]) : quick;
  const change = baseline.obstacle ? undefined : baseline.advance([runSteps(steps, shader)]);
  if (baseline.obstacle) throw baseline.obstacle;
  if (!change) return;
  if ('failure' in change) throw change.failure;
  const { place, before, after } = change.difference;
  throw new Error(`the shader behaves differently: ${place} was ${before}, and is ${after}\n${printShader(shader)}`);
}

function opcodesIn(shader: Shader): (AluOp | IntrinsicOp)[] {
  const found = new Set<AluOp | IntrinsicOp>();
  for (const fn of shader.functions) {
    forEachInstr(fn, (instr) => {
      if (instr.kind === 'alu' || instr.kind === 'intrinsic') found.add(instr.op);
    });
  }
  return [...found];
}

/** Throws unless the steps keep the shader valid, keep what it does, and give the expected text. Returns the text. */
export function checkPass(test: PassTest): string {
  checkOptions(test, testShapes);
  const { steps, input, expected, opcodes = [], ...options } = test;
  const shader = typeof input === 'string' ? parseShader(input, { opcodes }) : input;
  const known = [...opcodes, ...opcodesIn(shader)];
  runAndCompare(steps, shader, options);
  known.push(...opcodesIn(shader));
  const actual = printShader(shader);
  const wanted = expected === undefined ? actual : printShader(parseShader(expected, { opcodes: known }));
  if (actual === wanted) return actual;
  const [actualLines, wantedLines] = [actual, wanted].map((text) => text.split('\n').map((line) => line.trim()));
  const line = actualLines.findIndex((text, i) => text !== wantedLines[i]);
  throw new Error(`line ${line + 1} is '${actualLines[line]}', but should be '${wantedLines[line]}'\n${actual}`);
}
