/** The device that runs NIR on the reference interpreter, and so tests the front ends and passes with no back end. */
import { basicStages, checkOptions, type OptionShapes, type Stage } from '@tepui/core';
import { lowerExplicitIo, lowerIo, prepare } from '@tepui/lowering-passes';
import { cloneShader, features, subgroupSizes, type Shader } from '@tepui/nir';
import { asRegisterHardware, type Interpreter } from '@tepui/nir/interpreter';
import {
  type CompiledProgram,
  type Device,
  type DispatchCall,
  type DrawCall,
  type Executable,
  type MeshDrawCall,
} from '../device.js';
import { DescriptorTable } from '../descriptor-table.js';
import { nirFeatures } from '../features.js';
import { resolveSamples } from '../raster/samples.js';
import { GraphicsPipeline } from './graphics-pipeline.js';
import { MeshPipeline } from './mesh-pipeline.js';
import { interpret, type Environment } from './stage.js';

/** Whatever pipeline made it, the device reaches a shader's inputs, outputs and loose uniforms only by intrinsics. */
function withLoweredInterface(shader: Shader): Shader {
  const { input, output, uniform } = features.derefs;
  if (![input, output, uniform].some((feature) => feature.presentIn(shader))) return shader;
  const lowered = cloneShader(shader);
  for (const step of [...prepare(), lowerExplicitIo({ modes: ['uniform'] }), lowerIo()]) {
    if ('run' in step) step.run([lowered], { isLegal: () => true });
  }
  return lowered;
}

class NirExecutable implements Executable {
  private readonly shaders = new Map<Stage, Shader>();
  private compute: Interpreter | undefined = undefined;
  private graphics: GraphicsPipeline | undefined = undefined;
  private mesh: MeshPipeline | undefined = undefined;

  constructor(
    { shaders }: CompiledProgram,
    prepared: (shader: Shader) => Shader,
    private readonly environment: Environment,
  ) {
    for (const shader of shaders) {
      if (!('nir' in shader)) throw new TypeError('the program was not compiled for the target nir');
      this.shaders.set(shader.stage, prepared(withLoweredInterface(shader.nir as Shader)));
    }
  }

  dispatch(call: DispatchCall): void {
    const shader = this.shaders.get('compute');
    if (!shader) throw new TypeError('the program has no compute shader');
    this.environment.descriptors.bind(call);
    (this.compute ??= interpret(shader, this.environment)).dispatch(call.workgroups);
  }

  draw(call: DrawCall): void {
    this.environment.descriptors.bind(call);
    (this.graphics ??= new GraphicsPipeline(this.shaders, this.environment)).draw(call);
    resolveSamples(call.framebuffer);
  }

  drawMeshTasks(call: MeshDrawCall): void {
    this.environment.descriptors.bind(call);
    (this.mesh ??= new MeshPipeline(this.shaders, this.environment)).draw(call);
  }
}

/**
 * With `registerHardware`, registers are read where they are used and written where their values are computed.
 * `maxSteps` is how many operations one batch of invocations may take. `subgroupSize` is for the shaders that require
 * none: 32 by default.
 */
export function createNirDevice(
  options: { readonly registerHardware?: boolean; readonly maxSteps?: number; readonly subgroupSize?: number } = {},
): Device {
  checkOptions(options, {
    'registerHardware?': 'boolean',
    'maxSteps?': 'number',
    'subgroupSize?': new Set(subgroupSizes),
  } satisfies OptionShapes<typeof options>);
  const { registerHardware, maxSteps, subgroupSize } = options;
  const prepared = registerHardware ? asRegisterHardware : (shader: Shader) => shader;
  return {
    name: registerHardware ? 'nir-vec4' : 'nir',
    stages: [...basicStages, 'task', 'mesh'],
    features: nirFeatures(),
    subgroupSizes,
    compileOptions: () => ({ target: 'nir' }),
    load: (program) =>
      new NirExecutable(program, prepared, { descriptors: new DescriptorTable(), maxSteps, subgroupSize }),
  };
}
