/** One draw: from its vertices, through the hull stage if there is one and the NGG stage, to the rasterizer. */
import type { Api } from '@tepui/core';
import { buildBufferDescriptor, primitiveTypes } from '@tepui/gpu-isa-backend/rdna3';
import type {
  FragmentLaunch,
  HullLaunch,
  PrimitiveLaunch,
  Rdna3Options,
  VertexLaunch,
} from '@tepui/gpu-isa-backend/rdna3';
import type { DomainGroup, VertexGroup } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { captureCounters, readField, shaderStages } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { DrawCall, TransformFeedback } from '../device.js';
import { assemble, checkPatches, separatePrimitives, withoutAdjacency } from '../raster/assemble.js';
import { Rasterizer } from '../raster/rasterizer.js';
import { baseVertexOf, vertexIndices } from '../raster/vertex-input.js';
import { formGroups } from './groups.js';
import { HullStage } from './hull-stage.js';
import { PixelStage } from './pixel-stage.js';
import { ringOffset, Rings } from './rings.js';
import type { LoadedShader, StageValues, Submission } from './submission.js';
import { vertexBuffers, VertexStage } from './vertex-stage.js';

export interface GraphicsShaders {
  readonly api: Api;
  readonly hull: LoadedShader<HullLaunch> | undefined;
  readonly ngg: LoadedShader<VertexLaunch | PrimitiveLaunch>;
  readonly fragment: LoadedShader<FragmentLaunch> | undefined;
}

/** By the value of `VGT_GS_OUT_PRIM_TYPE`. */
const outputTopologies = ['points', 'lines', 'triangles'] as const;
const fourIds = [0, 1, 2, 3];

export function draw(submission: Submission, shaders: GraphicsShaders, call: DrawCall, options: Rdna3Options): void {
  const { api, hull, ngg, fragment } = shaders;
  const { launch } = ngg;
  checkPatches(call, hull !== undefined);
  const assembled = assemble(call.topology, call.count, call.raster.provokingVertex, call.patchVertices);
  const seesAdjacency = hull ?? readField([launch.registers.VGT_SHADER_STAGES_EN], shaderStages.gs);
  const drawn = seesAdjacency ? assembled : withoutAdjacency(assembled);
  const outputType = launch.stage === 'vertex' ? drawn.size - 1 : launch.registers.VGT_GS_OUT_PRIM_TYPE;
  const topology = outputTopologies[outputType];

  const baseVertex = baseVertexOf(call, api);
  const values: StageValues = {
    ...stateValues(submission, call),
    'vertex-buffers': () => submission.upload(vertexBuffers(submission, (hull ?? ngg).launch, call, options)),
    'base-vertex': () => baseVertex,
    'primitive-type': () => primitiveTypes[topology],
  };
  const rings = new Rings(submission);
  const patches = hull && new HullStage(submission, hull, call, rings, values);
  const stage = new VertexStage(submission, ngg, outputType, rings, values);
  const pixels = fragment && new PixelStage(submission, fragment, launch.parameters, { ...call, topology }, options);
  const rasterizer = new Rasterizer(call, stage.outputs, pixels);
  const run = (group: VertexGroup | DomainGroup): void => {
    const { vertices, primitives } = stage.shade(group);
    rasterizer.draw(vertices, primitives);
  };

  const { provokingVertex } = call.raster;
  const ids = vertexIndices(call).map((index) => index - baseVertex);
  const inputs = separatePrimitives(drawn).map((corners, id) => ({ vertices: corners.map((at) => ids[at]), id }));
  const groups = patches ? [] : formGroups(inputs, launch.registers, provokingVertex);
  withCounters(call.transformFeedback, stage.counters, () => {
    for (let instanceId = 0; instanceId < call.instanceCount; instanceId++) {
      for (const { vertices, primitives } of groups) run({ vertexIds: vertices, instanceId, primitives, ringOffset });
      for (const made of patches?.tessellate(ids, instanceId) ?? []) {
        for (const { vertices, primitives } of formGroups(made, launch.registers, provokingVertex))
          run({ points: vertices, patchOffset: ringOffset, primitives, ringOffset });
      }
    }
  });
}

/** The user SGPRs that follow from a draw's state alone. A buffer that captures nothing has no size. */
function stateValues(submission: Submission, call: DrawCall): StageValues {
  const { outer = [1, 1, 1, 1], inner = [1, 1] } = call.defaultTessLevels ?? {};
  const descriptor = (id: number): number[] => {
    const buffer = call.transformFeedback?.buffers.at(id) ?? new Uint8Array();
    return [...buildBufferDescriptor({ address: submission.memory.map(buffer), bytes: buffer.length })];
  };
  return {
    'base-instance': () => call.firstInstance,
    'provoking-vertex': () => +(call.raster.provokingVertex === 'last'),
    'default-tess-level': (id) => new Uint32Array(Float32Array.of(id < 4 ? outer[id] : inner[id - 4]).buffer)[0],
    'capture-buffers': () => submission.upload(fourIds.flatMap(descriptor)),
  };
}

/** Writes the counters of transform feedback to their registers before the draw, and reads them back after it. */
function withCounters(feedback: TransformFeedback | undefined, registers: Float64Array, run: () => void): void {
  const kinds = feedback ? (['bytes', 'generated', 'written'] as const) : [];
  const places = kinds.flatMap((kind) =>
    fourIds.map((id) => ({ counts: feedback?.[kind] ?? [], id, at: captureCounters[kind](id) })),
  );
  for (const { counts, id, at } of places) registers[at] = counts.at(id) ?? 0;
  run();
  for (const { counts, id, at } of places) counts[id] = registers[at];
}
