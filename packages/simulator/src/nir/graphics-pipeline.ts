import type { Stage } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { DrawCall } from '../device.js';
import { assemble, withoutAdjacency } from '../raster/assemble.js';
import { Rasterizer } from '../raster/rasterizer.js';
import { FragmentStage } from './fragment-stage.js';
import { GeometryStage, type ShadedPrimitives } from './geometry-stage.js';
import type { Primitive } from './primitive-stage.js';
import type { Environment } from './stage.js';
import { ControlStage, EvaluationStage, withDefaultLevels } from './tessellation-stages.js';
import type { OutputLayout } from './varyings.js';
import { VertexStage } from './vertex-stage.js';

export class GraphicsPipeline {
  private readonly vertex: VertexStage;
  private readonly control: ControlStage | undefined;
  private readonly evaluation: EvaluationStage | undefined;
  private readonly geometry: GeometryStage | undefined;
  private readonly fragment: FragmentStage | undefined;
  private readonly rasterized: OutputLayout;

  constructor(shaders: ReadonlyMap<Stage, Shader>, environment: Environment) {
    const [vertex, control, evaluation, geometry, fragment] = (
      ['vertex', 'tess-control', 'tess-eval', 'geometry', 'fragment'] as const
    ).map((stage) => shaders.get(stage));
    if (!vertex) throw new TypeError('the program has no vertex shader');
    this.vertex = new VertexStage(vertex, environment);
    this.control = control && new ControlStage(control, environment, this.vertex.outputs);
    const patches = (this.control ?? this.vertex).outputs;
    this.evaluation = evaluation && new EvaluationStage(evaluation, control, environment, patches);
    const primitives = (this.evaluation ?? this.vertex).outputs;
    this.geometry = geometry && new GeometryStage(geometry, environment, primitives);
    this.rasterized = this.geometry?.outputs ?? primitives;
    this.fragment = fragment && new FragmentStage(fragment, environment, this.rasterized);
  }

  draw(call: DrawCall): void {
    const { control, evaluation } = this;
    if ((call.topology === 'patches') !== (evaluation !== undefined)) {
      throw new TypeError('patches, and only patches, are drawn with a tessellation evaluation shader');
    }
    const rasterizer = new Rasterizer(call, this.rasterized, this.fragment);
    const primitives = assemble(call.topology, call.count, call.raster.provokingVertex, call.patchVertices);
    for (let instance = 0; instance < call.instanceCount; instance++) {
      const shaded = { vertices: this.vertex.shade(call, instance), primitives };
      if (!evaluation) {
        this.finish(shaded, call, rasterizer);
        continue;
      }
      for (const input of separate(shaded)) {
        const patch = control?.shade(input) ?? withDefaultLevels(input, call);
        this.finish(evaluation.shade(patch, call), call, rasterizer, patch.id);
      }
    }
  }

  /** Everything that comes from a patch has that patch's number. */
  private finish(shaded: ShadedPrimitives, call: DrawCall, rasterizer: Rasterizer, patchId?: number): void {
    if (!this.geometry) {
      rasterizer.draw(shaded.vertices, withoutAdjacency(shaded.primitives), patchId);
      return;
    }
    for (const input of separate(shaded)) {
      const id = patchId ?? input.id;
      for (const strip of this.geometry.shade({ ...input, id }, call)) {
        rasterizer.draw(strip.vertices, strip.primitives, id);
      }
    }
  }
}

function separate({ vertices, primitives: { size, indices } }: ShadedPrimitives): Primitive[] {
  const length = indices.length / size;
  return Array.from({ length }, (_, id) => ({ id, vertices, indices: indices.slice(id * size, (id + 1) * size) }));
}
