/**
 * Pixel shaders in LLVM IR, and the wave that runs them. A body has the interpolated `%s` and `%t`, an `%image` and a
 * `%sampler`, and exports to the first colour target.
 */
import { Memory, PixelShader, Program, type PixelPort } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { Dim, firstImageType, imageDescriptor, packFields } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { RecordingTextures } from './recording-textures.js';
import { assemble, compileIr, configRegister, reservedSgprs } from './toolchain.js';

export interface PixelKernel {
  readonly name: string;
  readonly body: string;
  /** The colour, or undefined for a pixel that is killed. */
  readonly expected: (s: number, t: number) => readonly number[] | undefined;
  readonly packsHalves?: boolean;
}

/** The wave is a row of eight quads, and i and j are its pixels' x and y. These are P0, P10 and P20 of s and of t. */
const parameters = [0.25, 0.125, 0.5, 2, -0.25, 1.5];
const implicitLod = parameters[1] + 10 * parameters[4] + 100 * parameters[2] + 1000 * parameters[5];
/** Most quads are covered in part, so need helper lanes. */
const coverage = 0x8f61e4f1 | 0;
const pixelOf = (lane: number): number[] => [2 * (lane >> 2) + (lane & 1), (lane >> 1) & 1];

const exportColor = (channels: string): string =>
  `call void @llvm.amdgcn.exp(i32 0, i32 15, ${channels.replaceAll('%', 'float %')}, i1 true, i1 true)`;

function sample(kind: string, address: string): string {
  const resources = '<8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0';
  const channels = [0, 1, 2, 3].map((index) => `%c${index} = extractelement <4 x float> %texel, i32 ${index}`);
  const call = `%texel = call <4 x float> @llvm.amdgcn.image.sample.${kind}(i32 15, ${address}, ${resources})`;
  return [call, ...channels, exportColor('%c0, %c1, %c2, %c3')].join(';');
}

// prettier-ignore
export const pixelKernels: readonly PixelKernel[] = [
  { name: 'interpolation', body: exportColor('%s, %t, %t, %s'), expected: (s, t) => [s, t, t, s] },
  { name: 'implicit-level', body: sample('2d', 'float %s, float %t'), expected: (s, t) => [s, t, 0, implicitLod] },
  { name: 'offset-bias-compare', body: sample('c.b.o.2d', 'i32 830, float 0.5, float 7.0, float %s, float %t'),
    expected: (s, t) => [s - 2, t + 3, 7, implicitLod + 0.5] },
  { name: 'gradients', body: sample('d.2darray', 'float 1.0, float 2.0, float 3.0, float %s, float %s, float %t, float 5.0'),
    expected: (s, t) => [s, t, 5, 321 + 1000 * s] },
  { name: 'explicit-level', body: sample('l.2d', 'float %t, float %s, float %t'), expected: (s, t) => [t, s, 0, t] },
  { name: 'demotion', body: `%keep = fcmp ogt float %t, 0.75; call void @llvm.amdgcn.wqm.demote(i1 %keep); ${sample('2d', 'float %s, float %t')}`,
    expected: (s, t) => (t > 0.75 ? [s, t, 0, implicitLod] : undefined) },
  { name: 'kill-all', body: `%keep = fcmp ogt float %t, 100.0; call void @llvm.amdgcn.kill(i1 %keep); ${exportColor('%s, %t, %t, %s')}`,
    expected: () => undefined },
  { name: 'packed-export', packsHalves: true, expected: (s, t) => [s, t, 1, s],
    body: `%rg = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %s, float %t); %ba = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 1.0, float %s)
      %p = bitcast <2 x half> %rg to float; %q = bitcast <2 x half> %ba to float
      call void @llvm.amdgcn.exp(i32 0, i32 3, float %p, float %q, float poison, float poison, i1 true, i1 true)` },
];

function moduleOf({ body }: PixelKernel): string {
  const interpolate = (name: string, channel: number): string => `
    %${name}.p = call float @llvm.amdgcn.lds.param.load(i32 ${channel}, i32 1, i32 %primitives)
    %${name}.i = call float @llvm.amdgcn.interp.inreg.p10(float %${name}.p, float %i, float %${name}.p)
    %${name} = call float @llvm.amdgcn.interp.inreg.p2(float %${name}.p, float %j, float %${name}.i)`;
  return `define amdgpu_ps void @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %primitives, <2 x float> %atSample, <2 x float> %ij) {
      %i = extractelement <2 x float> %ij, i32 0; %j = extractelement <2 x float> %ij, i32 1
      ${interpolate('s', 2)}; ${interpolate('t', 3)}; ${body}; ret void
    }`.replaceAll(';', '\n');
}

const Register = { rsrc1: 0xb028, inputEnable: 0x286cc, inputAddress: 0x286d0 };
const ExportFormat = { halves: 4, singles: 9 };

export interface CompiledPixelKernel {
  readonly kernel: PixelKernel;
  readonly assembly: string;
  readonly code: Uint8Array;
}

export function compilePixelKernel(kernel: PixelKernel): CompiledPixelKernel {
  const assembly = compileIr(moduleOf(kernel));
  return { kernel, assembly, code: assemble(assembly) };
}

/** Throws unless every covered pixel gets what the kernel expects. */
export function runPixelKernel({ kernel, assembly, code }: CompiledPixelKernel): void {
  const colors: Float32Array[] = [];
  const port: PixelPort = {
    input: (_, component, { floats }) => floats.set(floats.map((_value, lane) => pixelOf(lane)[component])),
    output: (_, channel, { floats }) => (colors[channel] = floats.slice()),
  };
  const userData = [
    ...reservedSgprs,
    ...packFields(imageDescriptor, { type: firstImageType + Dim['2d'] }, 8),
    0,
    0,
    0,
    0,
  ];
  const state = {
    program: new Program(code, configRegister(assembly, Register.rsrc1)),
    rsrc2: userData.length << 1,
    userData,
    inputEnable: configRegister(assembly, Register.inputEnable),
    inputAddress: configRegister(assembly, Register.inputAddress),
    attributeCount: 2,
    colorFormat: kernel.packsHalves ? ExportFormat.halves : ExportFormat.singles,
    depthFormat: 0,
    mayKill: true,
  };
  const shader = new PixelShader({ memory: new Memory(), textures: new RecordingTextures() }, state, port);
  new Float32Array(shader.parameters.buffer).set(parameters, 18);
  const surviving = shader.run(coverage);
  for (let lane = 0; lane < 32; lane++) {
    const [i, j] = pixelOf(lane);
    const [s, t] = [0, 3].map((at) => parameters[at] + i * parameters[at + 1] + j * parameters[at + 2]);
    const expected = (coverage >> lane) & 1 ? kernel.expected(s, t)?.join() : undefined;
    const actual = (surviving >> lane) & 1 ? colors.map((channel) => channel[lane]).join() : undefined;
    if (actual !== expected) throw new Error(`lane ${lane} gave ${actual ?? 'nothing'}, not ${expected ?? 'nothing'}`);
  }
}
