/** Mesa's own Gen7 code judges our decoder, our compaction and our emulator. The interpreter says what it must draw. */
import { compile } from '@tepui/compiler';
import { compact, decodeProgram, encode, printInstruction } from '@tepui/gpu-isa-backend/unstable/i965';
import { createI965Device, createImage, createNirDevice, createView, defaultSampler, drawCall } from '@tepui/simulator';
import type { CompiledProgram, Device } from '@tepui/simulator';
import assert from 'node:assert/strict';
import { Random, times } from '../../fuzz/random.js';
import { compileWithMesa, shadersOf } from '../i965/crocus.js';
import { standIns } from '../i965/gen4disasm.js';
import { programs, type MesaProgram } from '../i965/programs.js';
import { attempt, type Suite } from '../suite.js';

const side = 22;
const bytesOf = (floats: readonly number[]) => new Uint8Array(Float32Array.from(floats).buffer);

/** The colours and depths of some triangles: large ones, which take SIMD16 threads, and a small one, which takes SIMD8. */
function picture(device: Device, program: CompiledProgram): Float32Array {
  const random = new Random(1);
  const unit = () => random.between(50, 990) / 1001;
  const texture = createImage({ format: 'rgba8unorm', width: 8, height: 8 }, 4);
  for (const level of texture.levels) level.set(times(level.length, () => random.below(256)));
  const sampler = { ...defaultSampler, magFilter: 'linear', minFilter: 'linear', mipFilter: 'linear' } as const;
  const resources = { buffer: bytesOf(times(8, unit)), view: createView(texture), sampler };
  const corners = [
    [-1, -1],
    [0.9, -1],
    [-1, 0.9],
    [1, -0.7],
    [1, 1],
    [-0.7, 1],
    [0, -0.1],
    [0.17, -0.1],
    [0, 0.09],
  ];
  const attribute = { format: 'rgba32float', offset: 0, stride: 16, perInstance: false } as const;
  const size = { width: side, height: side };
  const [color, depth] = [
    createImage({ format: 'rgba32float', ...size }),
    createImage({ format: 'depth32float', ...size }),
  ];
  device.load(program).draw(
    drawCall({
      descriptors: program.reflection.resources.map(({ set, binding, holds }) => ({
        set,
        binding,
        index: 0,
        ...(holds ? { buffer: resources.buffer } : { view: resources.view, sampler }),
      })),
      attributes: [
        { ...attribute, location: 0, data: bytesOf(corners.flatMap(([x, y]) => [x, y, 0.5, 1])) },
        { ...attribute, location: 1, data: bytesOf(times(4 * corners.length, unit)) },
      ],
      count: corners.length,
      framebuffer: { ...size, colors: [color], depth },
      raster: { depthTest: { compare: 'always', write: true } },
    }),
  );
  return new Float32Array(Uint8Array.of(...color.levels[0], ...depth.levels[0]).buffer);
}

function checkEncoding(code: Uint8Array): void {
  for (const { offset, compacted, instr } of decodeProgram(code)) {
    const words = compacted ? compact(encode(instr)) : encode(instr);
    const ours = words && new Uint8Array(words.buffer);
    assert.deepEqual(
      ours,
      Uint8Array.from(code.subarray(offset, offset + (compacted ? 8 : 16))),
      printInstruction(instr, compacted),
    );
  }
}

function check(program: MesaProgram, kernels: readonly Uint8Array[]): void {
  assert.equal(kernels.length, 3, 'Mesa did not make three kernels');
  kernels.forEach(checkEncoding);
  const interpreter = createNirDevice();
  const sources = [
    { name: 'a.vert', text: program.vertex },
    { name: 'a.frag', text: program.fragment },
  ];
  const reference = compile({ sources, api: 'opengl', ...interpreter.compileOptions() });
  const { reflection } = reference;
  const expected = picture(interpreter, reference);
  const actual = picture(createI965Device(), { reflection, shaders: shadersOf(program, kernels, reflection) });
  assert(new Set(expected).size > 4, 'the picture shows nothing');
  const at = expected.findIndex((value, i) => !(Math.abs(value - actual[i]) <= 1e-4 * (1 + Math.abs(value))));
  assert(at < 0, `word ${at} is ${actual[at]}, not ${expected[at]}`);
}

/** Mesa's code is the only judge of the opcodes that Intel's disassembler does not know, so it must have them all. */
function checkCoverage(kernels: readonly Uint8Array[]): void {
  const seen = new Set<string>(kernels.flatMap(decodeProgram).map(({ instr }) => instr.opcode));
  for (const opcode of Object.keys(standIns)) assert(seen.has(opcode), `Mesa made no ${opcode}`);
}

export const i965MesaCode: Suite = {
  name: 'i965-mesa-code',
  run({ scratch }) {
    const compiled = compileWithMesa(programs, scratch);
    return [
      ...compiled.map((kernels, i) => attempt(programs[i].name, () => check(programs[i], kernels))),
      attempt('opcodes that the disassembler lacks', () => checkCoverage(compiled.flat())),
    ];
  },
};
