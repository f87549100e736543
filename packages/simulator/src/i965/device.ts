/** An Ivy Bridge in software: this folder plays the driver and the fixed-function hardware, and the emulator the EUs. */
import { checkOptions, type CompiledShader, type OptionShapes } from '@tepui/core';
import type { ComputeLaunch, FragmentLaunch, Launch, VertexLaunch } from '@tepui/gpu-isa-backend/i965';
import type { CompiledProgram, Device, Executable } from '../device.js';
import { drawPrimitives } from '../raster/rasterizer.js';
import { resolveSamples } from '../raster/samples.js';
import { runWorkgroups } from './compute-stage.js';
import { FragmentStage } from './fragment-stage.js';
import { LoadedShader } from './loaded-shader.js';
import { swizzleOptions } from './swizzles.js';
import { VertexStage } from './vertex-stage.js';

function load({ shaders, reflection }: CompiledProgram, stepLimit: number): Executable {
  const loaded = <L extends Launch>(stage: L['stage']): LoadedShader<L> | undefined => {
    const shader = shaders.find((candidate) => candidate.stage === stage);
    if (shader && !('kernels' in Object(shader.launch)))
      throw new TypeError('the program was not compiled for the target i965');
    return shader && new LoadedShader(shader as CompiledShader<L>, stepLimit);
  };
  const [vertex, fragment] = [loaded<VertexLaunch>('vertex'), loaded<FragmentLaunch>('fragment')];
  const compute = loaded<ComputeLaunch>('compute');
  return {
    dispatch(call) {
      if (!compute) throw new TypeError('the program has no compute shader');
      runWorkgroups(compute, call);
    },
    draw(call) {
      if (!vertex) throw new TypeError('the program has no vertex shader');
      drawPrimitives(
        call,
        new VertexStage(vertex, call, reflection.api),
        fragment && new FragmentStage(fragment, call, vertex.launch),
      );
      resolveSamples(call.framebuffer);
    },
  };
}

/** Runs shaders as Ivy Bridge code, on the emulator. `stepLimit` is how many instructions one thread may run. */
export function createI965Device(limits: { readonly stepLimit?: number } = {}): Device {
  checkOptions(limits, { 'stepLimit?': 'number' } satisfies OptionShapes<typeof limits>);
  return {
    name: 'i965',
    stages: ['vertex', 'fragment', 'compute'],
    compileOptions: (state) => ({ target: 'i965', targetOptions: state && swizzleOptions(state) }),
    load: (program) => load(program, limits.stepLimit ?? 10_000_000),
  };
}
