/** Questions about the stages before the rasterizer. */
import type { Shader, ShaderInfo } from '@tepui/nir';

/** A program's stages before the rasterizer. */
export interface EarlyStages {
  readonly vertex?: Shader;
  readonly control?: Shader;
  readonly evaluation?: Shader;
  readonly geometry?: Shader;
  /** What writes the patches: the control shader, or in an OpenGL program that has none the vertex shader. */
  readonly patchWriter?: Shader;
  /** What makes the vertices of points, lines and triangles: the evaluation shader, or without patches the vertex one. */
  readonly vertexMaker?: Shader;
  /** What feeds the rasterizer. */
  readonly last?: Shader;
}

export function earlyStages(shaders: readonly Shader[]): EarlyStages {
  const [vertex, control, evaluation, geometry] = ['vertex', 'tess-control', 'tess-eval', 'geometry'].map((name) =>
    shaders.find(({ stage }) => stage === name),
  );
  const patchWriter = control ?? (evaluation && vertex);
  const vertexMaker = evaluation ?? (control ? undefined : vertex);
  return { vertex, control, evaluation, geometry, patchWriter, vertexMaker, last: geometry ?? vertexMaker };
}

const inputSizes = { points: 1, lines: 2, triangles: 3, lines_adjacency: 4, triangles_adjacency: 6 } as const;
const outputSizes = { points: 1, line_strip: 2, triangle_strip: 3 } as const;

/** How many vertices a geometry shader reads. */
export const inputPrimitiveSize = ({ inputPrimitive = 'points' }: ShaderInfo): number => inputSizes[inputPrimitive];

/** How many vertices each primitive that leaves a stage has. For a vertex shader only the draw tells. */
export function outputPrimitiveSize({ stage, info }: Shader): number | undefined {
  if (stage === 'geometry') return outputSizes[info.outputPrimitive ?? 'points'];
  if (stage !== 'tess-eval') return undefined;
  return info.tessPointMode ? 1 : info.tessPrimitive === 'isolines' ? 2 : 3;
}

/** How many records of vertices an invocation of a geometry shader has: one even if it may emit nothing. */
export const emitCapacity = ({ outputVertices = 0 }: ShaderInfo): number => Math.max(outputVertices, 1);
