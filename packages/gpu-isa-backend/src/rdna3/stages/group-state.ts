/** The registers that tell the geometry engine how to form the groups of an NGG shader. */
import type { Shader } from '@tepui/nir';
import type { GroupRegisters } from '../abi.js';
import type { Chip } from '../chip.js';
import { geometryInstances, groupAmplification, groupControl, packWord, primitiveIdControl } from '../isa/index.js';
import { shaderStages, VertexSource } from '../isa/index.js';
import type { ArgumentLayout } from '../select/arguments.js';

/** The vertices, and the primitives, of a group in passthrough mode. */
const passthroughSize = 128;
/** How many primitives go to one shader engine at a time. More than this would be slower. */
const primitiveGroupSize = 252;

/** `shaders` are those of the wave, in order. */
export function groupRegisters(shaders: readonly Shader[], layout: ArgumentLayout, chip: Chip): GroupRegisters {
  const { stage, info } = shaders[shaders.length - 1];
  const { groupVertices: vertices = passthroughSize, groupPrimitives: primitives = passthroughSize } = info;
  const [isGeometry, isTessellated] = [stage === 'geometry', shaders[0].stage === 'tess-eval'];
  const passthrough = +(info.groupLanes === undefined);
  const factor = isGeometry ? Math.max(info.outputVertices ?? 0, 1) : 1;
  const { invocations: count = 1, groupInvocations = 1 } = info;
  const storesId = !isGeometry && layout.has('primitive-id');
  return {
    VGT_SHADER_STAGES_EN: packWord(shaderStages, {
      es: isTessellated ? VertexSource.tessellator : VertexSource.draw,
      gs: +isGeometry,
      ngg: 1,
      primitiveGroupsInWave: 2,
      nggWave32: +(chip.waveSize === 32),
      orderedIds: +layout.has('capture-buffers'),
      passthrough,
      noAllocationMessage: passthrough,
    }),
    GE_CNTL: packWord(groupControl, {
      primitives,
      vertices,
      primitiveGroupSize,
      breaksAtInstance: +(isTessellated && (layout.has('patch-id') || layout.has('primitive-id'))),
    }),
    GE_MAX_OUTPUT_PER_SUBGROUP: isGeometry ? primitives * groupInvocations * factor : vertices,
    GE_NGG_SUBGRP_CNTL: packWord(groupAmplification, { factor }),
    VGT_GS_MAX_VERT_OUT: isGeometry ? factor : 0,
    VGT_GS_INSTANCE_CNT: packWord(geometryInstances, {
      enable: +(count > 1),
      count,
      apart: +(groupInvocations < count),
    }),
    VGT_PRIMITIVEID_EN: packWord(primitiveIdControl, {
      enable: +(storesId || layout.has('patch-id')),
      ownProvokingVertex: +storesId,
    }),
  };
}

/** `VGT_GS_OUT_PRIM_TYPE`: 0 for points, 1 for lines and 2 for triangles. */
export function outputPrimitiveType({ stage, info }: Shader): number {
  if (stage === 'geometry') return ['points', 'line_strip', 'triangle_strip'].indexOf(info.outputPrimitive ?? 'points');
  return info.tessPointMode ? 0 : info.tessPrimitive === 'isolines' ? 1 : 2;
}
