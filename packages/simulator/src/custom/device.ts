/** A device of which a team writes only the shader core. The fixed-function stages and the texture unit are ours. */
import { checkOptions, type CompiledShader, type OptionShapes } from '@tepui/core';
import { UnsupportedByDevice, type CompiledProgram, type Device, type Executable } from '../device.js';
import type { Bindings, PipelineState } from '../device.js';
import { drawPrimitives } from '../raster/rasterizer.js';
import { resolveSamples } from '../raster/samples.js';
import { CallResources, type BoundResources } from './bound-resources.js';
import { runWorkgroups } from './compute-stage.js';
import { FragmentStage } from './fragment-stage.js';
import type { InvocationRunner } from './invocation.js';
import { VertexStage } from './vertex-stage.js';

/** Called once for each draw or dispatch. It returns what runs one invocation of the shader. */
export type StageCallback<Launch = unknown> = (
  shader: CompiledShader<Launch>,
  resources: BoundResources,
) => InvocationRunner;

/** For `createDevice`. The device has the stages for which there is a callback. */
export interface DeviceSpec<Launch = unknown> {
  readonly name: string;
  /** The target whose code it runs. By default, the one of the same name. */
  readonly target?: string;
  /** The options to compile with, which may depend on the state of a draw. */
  readonly targetOptions?: (state: PipelineState | undefined) => Readonly<Record<string, unknown>>;
  readonly vertex?: StageCallback<Launch>;
  readonly fragment?: StageCallback<Launch>;
  readonly compute?: StageCallback<Launch>;
}

const specShapes: OptionShapes<DeviceSpec> = {
  name: 'string',
  'target?': 'string',
  'targetOptions?': 'function',
  'vertex?': 'function',
  'fragment?': 'function',
  'compute?': 'function',
};

const stages = ['vertex', 'fragment', 'compute'] as const;

/** Makes a device from callbacks that run one invocation of each stage. */
export function createDevice<Launch = unknown>(spec: DeviceSpec<Launch>): Device {
  checkOptions(spec, specShapes);
  const { name, target = name, targetOptions } = spec;
  return {
    name,
    stages: stages.filter((stage) => spec[stage]),
    compileOptions: (state) => ({ target, targetOptions: targetOptions?.(state) }),
    load: (program) => load(spec, program),
  };
}

function load<Launch>(spec: DeviceSpec<Launch>, { shaders, reflection }: CompiledProgram): Executable {
  const stray = shaders.find((shader) => !stages.some((stage) => stage === shader.stage && spec[stage]));
  if (stray) throw new UnsupportedByDevice(`the ${spec.name} device has no ${stray.stage} stage`);
  const start = (stage: (typeof stages)[number], call: Bindings) => {
    const shader = shaders.find((candidate) => candidate.stage === stage);
    return shader && spec[stage]?.(shader as CompiledShader<Launch>, new CallResources(call));
  };
  const reflected = (stage: string) => reflection.stages.find((candidate) => candidate.stage === stage);
  return {
    dispatch(call) {
      const compute = start('compute', call);
      if (!compute) throw new TypeError('the program has no compute shader');
      runWorkgroups(compute, call.workgroups, reflected('compute')?.workgroupSize ?? [1, 1, 1]);
    },
    draw(call) {
      const [vertex, fragment] = [start('vertex', call), start('fragment', call)];
      if (!vertex) throw new TypeError('the program has no vertex shader');
      drawPrimitives(
        call,
        new VertexStage(vertex, call, reflection.api),
        fragment && new FragmentStage(fragment, reflected('fragment')),
      );
      resolveSamples(call.framebuffer);
    },
  };
}
