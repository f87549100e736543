/** A VideoCore IV in software: this folder plays the driver and the fixed-function hardware, and the emulator the QPU. */
import type { CompiledShader } from '@tepui/core';
import type { FragmentLaunch, Launch, Vc4Options, VertexLaunch } from '@tepui/gpu-isa-backend/vc4';
import { UnsupportedByDevice, type CompiledProgram, type Device, type Executable, type Topology } from '../device.js';
import { drawPrimitives } from '../raster/rasterizer.js';
import { sampleCount } from '../raster/samples.js';
import { FragmentStage } from './fragment-stage.js';
import { Job } from './job.js';
import { loadProgram } from './kernel.js';
import { tileView } from './memory-layouts.js';
import { checkOutputState, stateOptions } from './state.js';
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
  const fragmentCode = fragment && loadProgram(fragment.code, fragment.launch.fragment, fragment.launch.threaded);
  return {
    dispatch() {
      throw new UnsupportedByDevice('VideoCore IV has no compute stage');
    },
    draw(call) {
      if (!vertex || !vertexCode) throw new TypeError('the program has no vertex shader');
      if (fragment && fragment.launch.primitive !== primitiveOf(call.topology)) {
        throw new TypeError(`the program was compiled for ${fragment.launch.primitive}, not for ${call.topology}`);
      }
      if (sampleCount(call.framebuffer) > 1) throw new UnsupportedByDevice('the vc4 device has no multisampling');
      const jobFor = (launch: Launch) => new Job(call, launch, program.reflection);
      const vertexStage = new VertexStage(jobFor(vertex.launch), call, vertex.launch, vertexCode);
      if (!fragment || !fragmentCode) {
        drawPrimitives(call, vertexStage, undefined);
        return;
      }
      const { launch } = fragment;
      checkOutputState(call, launch.state);
      const colors = call.framebuffer.colors.slice(0, 1).map((image) => tileView(image, launch.state.color?.format));
      const tiled = { ...call, framebuffer: { ...call.framebuffer, colors }, color: undefined };
      // The shader blends, and its stage runs the tests. The rasterizer is left to store the colour.
      const raster = { ...call.raster, depthTest: undefined, depthBounds: undefined, stencilTest: undefined };
      drawPrimitives({ ...tiled, raster }, vertexStage, new FragmentStage(jobFor(launch), tiled, launch, fragmentCode));
    },
  };
}

/** Runs vertex and fragment shaders as VideoCore IV code, on the emulator. */
export function createVc4Device(): Device {
  return {
    name: 'vc4',
    stages: ['vertex', 'fragment'],
    features: ['dualSrcBlend', 'logicOp'],
    compileOptions: (state) => ({
      target: 'vc4',
      targetOptions: {
        primitive: primitiveOf(state?.topology ?? 'triangles'),
        threaded: true,
        borderColors: state?.descriptors.some(({ sampler }) => sampler?.wrap.includes('clamp-to-border')) ?? true,
        ...(state && stateOptions(state)),
      },
    }),
    load,
  };
}
