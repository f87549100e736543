/** What the sandbox does with an input: what a user's command would. */
import { compile, preprocess, type CompileOptions } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { reviewPatches } from '@tepui/patch-review-bot';
import { runTest } from '@tepui/shader-runner';
import {
  createNirDevice,
  createRdna3Device,
  createVc4Device,
  UnsupportedByDevice,
  type Device,
} from '@tepui/simulator';
import { disassemble, readModule } from '@tepui/spirv';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { guarded } from '../outcome.js';
import { sourceOf, textOf, type Input } from './inputs.js';

function compileAlone(input: Input, target: string, options?: Partial<CompileOptions>): void {
  compile({ sources: [sourceOf(input)], separable: true, target, ...options });
}

const headers = new Map([
  ['guarded.h', '#ifndef GUARDED\n#define GUARDED 1\nconst int included = __LINE__;\n#endif\n'],
  ['nested.h', '#include "guarded.h"\n#define NESTED(x) ((x) + GUARDED)\n'],
  ['itself.h', '#include "itself.h"\n'],
]);

function include(name: string) {
  const text = headers.get(name);
  return text === undefined ? undefined : { name, text };
}

const pipelineSubject = {
  name: 'subject.frag',
  content: `#version 450
    uniform sampler2D image; uniform int count; in vec2 place; out vec4 color;
    vec4 tap(int i) { return texture(image, place / float(i % 3)); }
    void main() { for (int i = 0; i < count; i++) color += tap(i); }`,
};

/** A test may ask for hours of honest work, which only the runner's `--timeout` bounds. This device declines it. */
function impatient(device: Device): Device {
  const admit = (work: number, most: number): void => {
    if (work > most) throw new UnsupportedByDevice('this is too much work for a fuzzer');
  };
  return {
    ...device,
    load(program) {
      const executable = device.load(program);
      return {
        dispatch(call) {
          admit(Math.max(...call.workgroups, call.workgroups[0] * call.workgroups[1] * call.workgroups[2]), 64);
          executable.dispatch(call);
        },
        draw(call) {
          admit(Math.max(call.count, 1) * Math.max(call.instanceCount, 1), 512);
          admit(call.framebuffer.width * call.framebuffer.height, 256 * 256);
          executable.draw(call);
        },
      };
    },
  };
}

const [interpreter, ...emulators] = [createNirDevice(), createRdna3Device(), createVc4Device()].map(impatient);

const readers = {
  shader: compileAlone,
  preprocessor(input: Input, target: string) {
    preprocess(sourceOf(input), { include });
    compileAlone(input, target, { include });
  },
  module(input: Input, target: string) {
    if (typeof input.content !== 'string') disassemble(readModule(input.content));
    compileAlone(input, target);
  },
  pipeline: (input: Input, target: string) => compileAlone(pipelineSubject, target, { passes: textOf(input) }),
  test(input: Input, target: string) {
    const device = emulators.find(({ name }) => name === target) ?? interpreter;
    const { status, message = '' } = runTest({ name: input.name, text: textOf(input) }, { device });
    const [, stack] = message.split(/^internal error: /) as [string, string?];
    if (stack !== undefined) throw Object.assign(new Error(), { stack });
    if (status !== 'pass') throw CompileError.of('invalid', message);
  },
  async mail({ name, content }: Input) {
    // The sandbox's own folder, which goes when it closes.
    const path = join(import.meta.dirname, name);
    writeFileSync(path, content);
    const review = await reviewPatches([path]);
    const pieces: string[] = [];
    for (const format of ['text', 'json', 'sarif', 'mbox'] as const)
      for await (const piece of review.format(format)) pieces.push(piece);
  },
};

export type Reader = keyof typeof readers;

export interface Job {
  readonly reader: Reader;
  readonly input: Input;
  readonly target: string;
}

/** No input here is larger than some tens of kilobytes. */
const mostSeconds = 10;

export const read = guarded(async ({ reader, input, target }: Job) => {
  const start = process.cpuUsage();
  const checkTime = (): void => {
    if (process.cpuUsage(start).user > mostSeconds * 1e6) throw new Error(`it took over ${mostSeconds} seconds`);
  };
  await Promise.resolve()
    .then(() => readers[reader](input, target))
    .finally(checkTime);
});

/** Of all of this process's threads, so far. */
export const cpuSeconds = guarded(() => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
});
