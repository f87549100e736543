/** Runs the code that the page lists, on the target's device. */
import type { CompiledProgram } from '@tepui/compiler';
import type { CompiledShader, Reflection, Stage } from '@tepui/core';
import { createImage, drawCall, type Bindings, type Executable } from '@tepui/simulator';
import type { Picture, RunResult } from '../report.js';
import type { TargetRow } from '../targets.js';
import { geometryFor } from './geometry.js';
import { asPicture, textureSize } from './images.js';
import type { Inputs } from './inputs.js';

function obstacle(stages: readonly Stage[], { fields }: Inputs): string | undefined {
  const faulty = fields.find(({ problem }) => problem);
  if (faulty) return `Correct the value of ${faulty.key}.`;
  if (stages[0] === 'compute') return undefined;
  if (['vertex', 'task', 'mesh', 'fragment'].includes(stages[0])) {
    return stages.includes('fragment') ? undefined : 'Add a fragment shader to get a picture.';
  }
  const isEarly = ['tess-control', 'tess-eval', 'geometry'].includes(stages[0]);
  return isEarly ? 'Add a vertex and a fragment shader to get a picture.' : 'Ray stages are compiled, but not run.';
}

export function run(row: TargetRow, targetOptions: object, program: CompiledProgram, inputs: Inputs): RunResult {
  const { reflection } = program;
  const stages = reflection.stages.map(({ stage }) => stage);
  const reason = obstacle(stages, inputs);
  if (reason) return { reason };
  const { runner, forDevice = (shader: CompiledShader) => shader } = row;
  const load = (shaders: readonly CompiledShader[]): Executable =>
    row.device(targetOptions).load({ reflection, shaders: shaders.map(forDevice) });
  try {
    const bindings = inputs.bindings();
    const { workgroups, pictureSize } = inputs;
    let picture: Picture | undefined;
    if (stages[0] === 'compute') {
      load(program.shaders).dispatch({ ...bindings, workgroups });
      picture = writtenImage(inputs.bindings(), bindings, reflection);
    } else {
      const frame = frameFor(reflection, pictureSize);
      if (stages.includes('mesh')) {
        load(program.shaders).drawMeshTasks?.({ ...bindings, ...frame, workgroups });
      } else {
        const { shaders, ...geometry } = geometryFor(row, targetOptions, program);
        load(shaders).draw(drawCall({ ...bindings, ...frame, ...geometry }));
      }
      picture = asPicture(frame.framebuffer.colors[0].levels[0], pictureSize, reflection.api === 'opengl');
    }
    return { runner, picture, buffers: inputs.buffersIn(bindings.descriptors) };
  } catch (error) {
    return { reason: `The run on ${runner} stopped: ${error instanceof Error ? error.message : String(error)}` };
  }
}

function frameFor({ api }: Reflection, size: number) {
  const extent = { width: size, height: size };
  const depth = createImage({ format: 'depth32float', ...extent });
  new Float32Array(depth.levels[0].buffer).fill(1);
  const depthTest = { compare: 'less-equal', write: true } as const;
  return {
    framebuffer: { ...extent, colors: [createImage({ format: 'rgba8unorm', ...extent })], depth },
    raster: { nearZ: api === 'opengl' ? -1 : 0, frontFace: 'clockwise', depthTest } as const,
  };
}

/** The first image of colours that a dispatch has changed. */
function writtenImage(before: Bindings, after: Bindings, { api }: Reflection): Picture | undefined {
  const image = after.descriptors
    .map(({ view }) => view?.image)
    .find((candidate, index) => {
      const original = before.descriptors[index].view?.image.levels[0];
      return candidate?.format === 'rgba8unorm' && candidate.levels[0].some((byte, at) => byte !== original?.[at]);
    });
  return image && asPicture(image.levels[0], textureSize, api === 'opengl');
}
