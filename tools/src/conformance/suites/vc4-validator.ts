/** Linux's own shader validator must accept our VideoCore IV programs, and find in them the uniforms that we list. */
import { compile } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { CompileError, type CompiledShader } from '@tepui/core';
import { disassemble, type Entry, type Launch, type Uniform } from '@tepui/gpu-isa-backend/vc4';
import { runTest } from '@tepui/shader-runner';
import { createVc4Device, type Device } from '@tepui/simulator';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, corpusFiles, type CaseResult, type Suite } from '../suite.js';
import { drawScene } from '../vc4/draw-scene.js';
import { stateCases } from '../vc4/state-cases.js';

interface QpuProgram {
  readonly name: string;
  readonly code: Uint8Array;
  readonly uniforms: readonly Uniform[];
  readonly threaded: boolean;
}

/** A line of `tools/peers/vc4-validator`. */
interface Verdict {
  readonly refusal?: string;
  readonly threaded: boolean;
  readonly uniformWords: number;
  readonly streamAddresses: readonly number[];
  readonly lookups: readonly { readonly direct: boolean; readonly words: readonly number[] }[];
}

function validate(programs: readonly Pick<QpuProgram, 'code'>[]): Verdict[] {
  const validator = process.env.VC4_VALIDATOR;
  if (!validator) throw new Error('VC4_VALIDATOR is not set: source .ci/install-vc4-validator');
  const input = Buffer.concat(programs.flatMap(({ code }) => [Buffer.from(Uint32Array.of(code.length).buffer), code]));
  const lines = execFileSync(validator, { input, encoding: 'utf8', maxBuffer: Infinity }).split('\n').slice(0, -1);
  assert.equal(lines.length, programs.length);
  return lines.map((line) => JSON.parse(line) as Verdict);
}

function programsOf(name: string, shaders: readonly CompiledShader[]): QpuProgram[] {
  return (shaders as readonly CompiledShader<Launch>[]).flatMap(({ code, launch }) => {
    const entries: Record<string, Entry> =
      launch.stage === 'vertex'
        ? { vertex: launch.vertex, coordinate: launch.coordinate }
        : { fragment: launch.fragment };
    return Object.entries(entries).map(([kind, { offset, size, uniforms }]) => ({
      name: `${name} ${kind}`,
      code: code.subarray(offset, offset + size),
      uniforms,
      threaded: launch.stage === 'fragment' && launch.threaded,
    }));
  });
}

const isBufferAddress = ({ kind }: Uniform) => kind === 'buffer-address' || kind === 'constant-data-address';

function checkLookup({ direct, words }: Verdict['lookups'][number], uniforms: readonly Uniform[]): void {
  const [first, ...rest] = words.map((word) => uniforms[word]);
  if (direct) {
    assert(isBufferAddress(first), `${first.kind} is taken for an address`);
    assert.match(rest.map(({ kind }) => kind).join(), /^(constant|buffer-size)$/);
    return;
  }
  assert.equal(first.kind, 'texture-config');
  const expected = [
    { ...first, parameter: 1 },
    { ...first, parameter: 2 },
    { kind: 'constant', bits: 0 },
  ];
  assert.deepEqual(rest, expected.slice(0, Math.max(rest.length, 1)));
}

function checkAgreement({ uniforms, threaded }: QpuProgram, verdict: Verdict): void {
  if (verdict.refusal !== undefined) throw new Error(`Linux refuses it: ${verdict.refusal}`);
  const placesOf = (test: (uniform: Uniform) => boolean) => uniforms.flatMap((it, word) => (test(it) ? word : []));
  assert.equal(verdict.threaded, threaded);
  assert.equal(verdict.uniformWords, uniforms.length);
  assert.deepEqual(
    verdict.streamAddresses,
    placesOf(({ kind }) => kind === 'stream-address'),
  );
  // A driver lists its buffer handles in the order of these words.
  assert.deepEqual(
    verdict.lookups.map(({ words }) => words[0]),
    placesOf((it) => isBufferAddress(it) || (it.kind === 'texture-config' && it.parameter === 0)),
  );
  for (const lookup of verdict.lookups) checkLookup(lookup, uniforms);
}

/** Each program that the test loads, with the state of its draws compiled in. */
function fromPiglit(name: string, text: string): QpuProgram[] {
  const vc4 = createVc4Device();
  const loaded: (readonly CompiledShader[])[] = [];
  const load: Device['load'] = (program) => {
    loaded.push(program.shaders);
    return vc4.load(program);
  };
  runTest({ name, text }, { device: { ...vc4, load } });
  return loaded.flatMap((shaders, index) => programsOf(`${name} ${index}`, shaders));
}

const withThreads = { target: 'vc4', targetOptions: { threaded: true } } as const;

/** The suite `vc4-shader-db` checks the programs that we refuse. */
function fromShaderDb(name: string, text: string): QpuProgram[] {
  try {
    const { sources, separable } = parseShaderTest(text, name);
    return programsOf(name, compile({ sources, separable, api: 'opengl', ...withThreads }).shaders);
  } catch (error) {
    if (error instanceof CompileError) return [];
    throw error;
  }
}

function judge(programs: readonly QpuProgram[]): CaseResult[] {
  return validate(programs).map((verdict, i) => attempt(programs[i].name, () => checkAgreement(programs[i], verdict)));
}

const withState: Suite = {
  name: 'vc4-validator-state',
  run({ sample }) {
    const device = createVc4Device();
    return judge(sample(stateCases(), 11).flatMap((it) => programsOf(it.name, drawScene(device, it.scene()).shaders)));
  },
};

function suite(name: string, folder: string, every: number, collect: typeof fromPiglit): Suite {
  return {
    name,
    run({ corpus, sample }) {
      const files = sample(corpusFiles(corpus, folder, /\.shader_test$/), every);
      const programs = files.flatMap((file) => collect(file, readFileSync(join(corpus, file), 'utf8')));
      return judge(programs);
    },
  };
}

const controlSource = `#version 330
  uniform sampler2D image; uniform vec4 table[8]; uniform int n; in vec2 at; out vec4 color;
  const float weights[40] = float[](${Array.from({ length: 40 }, (_, i) => i / 7).join()});
  void main() { color = vec4(0); for (int i = 0; i < n; i++) color += texture(image, at * table[i].xy) * weights[i]; }`;

const nopWord = 0x100009e7009e7000n;
/** The validator's complaint, and the instructions that are made `nop`s to cause it, by their text. */
const sabotage: readonly [complaint: string, instruction: RegExp][] = [
  ['undefined uniform address', /add unif_addr/],
  ['Resetting uniforms with offset', /ldi r0/],
  ["direct TMU load wasn't clamped", /\bmin r\w+, r\w+, unif/],
  ['shader failed to terminate', /thrend/],
];

/** One program with every form that Linux prescribes, and copies of it that each lack one. */
function controls(): CaseResult[] {
  const { shaders } = compile({
    sources: [{ name: 'control.frag', text: controlSource }],
    separable: true,
    ...withThreads,
  });
  const [whole] = programsOf('control', shaders);
  const lines = disassemble(whole.code);
  const without = (pattern: RegExp) => {
    const words = new BigUint64Array(whole.code.slice().buffer);
    return { code: new Uint8Array(words.map((word, i) => (pattern.test(lines[i]) ? nopWord : word)).buffer) };
  };
  const [verdict, ...broken] = validate([whole, ...sabotage.map(([, pattern]) => without(pattern))]);
  return [
    attempt('the whole program', () => checkAgreement(whole, verdict)),
    attempt('a stream in the wrong order', () =>
      assert.throws(() => checkAgreement({ ...whole, uniforms: whole.uniforms.toReversed() }, verdict)),
    ),
    attempt('a threaded program that is marked as single-threaded', () =>
      assert.throws(() => checkAgreement({ ...whole, threaded: false }, verdict)),
    ),
    ...sabotage.map(([complaint], i) =>
      attempt(complaint, () => assert.match(broken[i].refusal ?? '', new RegExp(complaint))),
    ),
  ];
}

export const vc4Validator: Suite[] = [
  { name: 'vc4-validator-controls', run: controls },
  withState,
  suite('vc4-validator-piglit', 'piglit/render-gl2', 13, fromPiglit),
  suite('vc4-validator-shader-db', 'shader-db', 5, fromShaderDb),
];
