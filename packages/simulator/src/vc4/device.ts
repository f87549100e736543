/** A VideoCore IV in software: this folder plays the driver and the fixed-function hardware, and the emulator the QPU. */
import type { CompiledShader } from '@tepui/core';
import type { FragmentLaunch, Launch, Vc4Options, VertexLaunch } from '@tepui/gpu-isa-backend/vc4';
import { UnsupportedByDevice, type CompiledProgram, type Device, type Executable, type Topology } from '../device.js';
import { drawPrimitives } from '../raster/rasterizer.js';
import { sampleCount } from '../raster/samples.js';
import { FragmentStage } from './fragment-stage.js';
import { Job } from './job.js';
import { loadProgram } from './kernel.js';
import { VertexStage } from './vertex-stage.js';

function primitiveOf(topology: Topology): Vc4Options['primitive'] {
  return topology === 'points' ? 'points' : topology.startsWith('line') ? 'lines' : 'triangles';
}

function shaderOf<L extends Launch>({ shaders }: CompiledProgram, stage: L['stage']): CompiledShader<L> | undefined {
  const shader = shaders.find((candidate) => candidate.stage === stage);
  if (shader && !(stage in Object(shader.launch)))
    throw new TypeError('the program was not compiled for the target vc4');
  return shader as CompiledShader<L> | undefined;
}

function load(program: CompiledProgram): Executable {
  const vertex = shaderOf<VertexLaunch>(program, 'vertex');
  const fragment = shaderOf<FragmentLaunch>(program, 'fragment');
  const vertexCode = vertex && {
    vertex: loadProgram(vertex.code, vertex.launch.vertex),
    coordinate: loadProgram(vertex.code, vertex.launch.coordinate),
  };
  const fragmentCode = fragment && loadProgram(fragment.code, fragment.launch.fragment);
  return {
    dispatch() {
      throw new UnsupportedByDevice('VideoCore IV has no compute stage');
    },
    draw(call) {
      if (!vertex || !vertexCode) throw new TypeError('the program has no vertex shader');
      if (fragment && fragment.launch.primitive !== primitiveOf(call.topology)) {
        throw new TypeError(`the program was compiled for ${fragment.launch.primitive}, not for ${call.topology}`);
      }
      if (call.framebuffer.colors.some(({ format }) => format !== 'rgba8unorm' && format !== 'bgra8unorm')) {
        throw new UnsupportedByDevice('VideoCore IV draws only to colour buffers of four bytes');
      }
      if (sampleCount(call.framebuffer) > 1 || call.color?.logicOp || call.color?.targets.some(({ blend }) => blend)) {
        throw new UnsupportedByDevice('the vc4 device has no blending or multisampling, which its shaders would do');
      }
      const job = new Job(call);
      drawPrimitives(
        call,
        new VertexStage(job, call, vertex.launch, vertexCode),
        fragment && fragmentCode && new FragmentStage(job, fragment.launch, fragmentCode),
      );
    },
  };
}

/** Runs vertex and fragment shaders as VideoCore IV code, on the emulator. */
export function createVc4Device(): Device {
  return {
    name: 'vc4',
    stages: ['vertex', 'fragment'],
    compileOptions: (state) => ({
      target: 'vc4',
      targetOptions: { primitive: primitiveOf(state?.topology ?? 'triangles'), borderColors: true },
    }),
    load,
  };
}
