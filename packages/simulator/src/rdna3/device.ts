/** A Radeon in software: this folder plays the driver and the fixed-function hardware, and the emulator the shader core. */
import { basicStages, checkOptions, type CompiledShader, type OptionShapes, type Stage } from '@tepui/core';
import { rdna3, type Launch, type Rdna3Options } from '@tepui/gpu-isa-backend/rdna3';
import { dispatch, Program, type Usage } from '@tepui/gpu-isa-backend/rdna3-emulator';
import type { CompiledProgram, Device, DispatchCall, DrawCall, Executable } from '../device.js';
import { rdna3Features } from '../features.js';
import { resolveSamples } from '../raster/samples.js';
import { draw } from './draw.js';
import { pipelineOptions } from './pipeline-options.js';
import { Submission, type LoadedShader, type RunSettings } from './submission.js';

type ShaderOf<Name extends Stage> = LoadedShader<Launch & { readonly stage: Name }>;

const isMachineCode = (shader: CompiledShader): shader is CompiledShader<Launch> =>
  typeof shader.launch === 'object' && shader.launch !== null && 'registers' in shader.launch;

class Rdna3Executable implements Executable {
  private readonly shaders: readonly LoadedShader[];

  constructor(
    private readonly program: CompiledProgram,
    private readonly options: Rdna3Options,
    private readonly settings: RunSettings,
  ) {
    this.shaders = program.shaders.map((shader) => {
      if (!isMachineCode(shader)) throw new TypeError('the program was not compiled for the target rdna3');
      return {
        program: new Program(shader.code, shader.launch.registers.PGM_RSRC1, shader.launch.waveSize),
        launch: shader.launch,
      };
    });
  }

  dispatch(call: DispatchCall): void {
    const shader = this.require('compute');
    const submission = new Submission(call, shader.launch.addressHigh, this.settings);
    const state = submission.shaderState(shader, { 'workgroup-count': (axis) => call.workgroups[axis] });
    dispatch(submission, { ...state, workgroupSize: shader.launch.workgroupSize }, call.workgroups);
  }

  draw(call: DrawCall): void {
    const { api, stages } = this.program.reflection;
    // A vertex shader that is merged with the next stage shows only in the reflection.
    if (!stages.some(({ stage }) => stage === 'vertex')) this.require('vertex');
    const ngg = this.find('geometry') ?? this.find('tess-eval') ?? this.require('vertex');
    const shaders = { api, hull: this.find('tess-control'), ngg, fragment: this.find('fragment') };
    const options = { ...pipelineOptions(call), ...this.options };
    draw(new Submission(call, ngg.launch.addressHigh, this.settings), shaders, call, options);
    resolveSamples(call.framebuffer);
  }

  private find<Name extends Stage>(stage: Name): ShaderOf<Name> | undefined {
    return this.shaders.find((shader): shader is ShaderOf<Name> => shader.launch.stage === stage);
  }

  private require<Name extends Stage>(stage: Name): ShaderOf<Name> {
    const shader = this.find(stage);
    if (!shader) throw new TypeError(`the program has no ${stage} shader`);
    return shader;
  }
}

/**
 * `options` are the driver's choices, such as its descriptor-set layouts. Programs must be compiled with them.
 * They take the place of what follows from a draw's state. `stepLimit` is how many instructions one wave may run.
 * Each run adds its instructions and modelled cycles to `usage`.
 */
export function createRdna3Device(
  options: Rdna3Options = {},
  settings: { readonly stepLimit?: number; readonly usage?: Usage } = {},
): Device {
  rdna3.checkOptions?.(options);
  const usage = { instructions: 'number', cycles: 'number' } as const;
  checkOptions(settings, { 'stepLimit?': 'number', 'usage?': usage } satisfies OptionShapes<typeof settings>);
  return {
    name: 'rdna3',
    stages: basicStages,
    features: rdna3Features(options),
    withFeatures(features) {
      const robustness = features.filter((name) => /^robustBufferAccess2?$/.test(name));
      const turnedOn = Object.fromEntries(robustness.map((name) => [name, true]));
      return robustness.length > 0 ? createRdna3Device({ ...turnedOn, ...options }, settings) : undefined;
    },
    subgroupSizes: [32, 64],
    compileOptions: (state) => ({
      target: 'rdna3',
      targetOptions: { ...pipelineOptions(state), ...options },
    }),
    load: (program) => new Rdna3Executable(program, options, settings),
  };
}
