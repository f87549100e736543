import type { Stage } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { DrawCall } from '../device.js';
import {
  assemble,
  checkPatches,
  separatePrimitives,
  withoutAdjacency,
  type ShadedPrimitives,
} from '../raster/assemble.js';
import { Rasterizer } from '../raster/rasterizer.js';
import { FragmentStage } from './fragment-stage.js';
import { GeometryStage } from './geometry-stage.js';
import type { Primitive } from './primitive-stage.js';
import type { Environment } from './stage.js';
import { ControlStage, EvaluationStage, withDefaultLevels } from './tessellation-stages.js';
import { Capture } from './transform-feedback.js';
import type { OutputLayout } from './varyings.js';
import { VertexStage } from './vertex-stage.js';

export class GraphicsPipeline {
  private readonly vertex: VertexStage;
  private readonly control: ControlStage | undefined;
  private readonly evaluation: EvaluationStage | undefined;
  private readonly geometry: GeometryStage | undefined;
  private readonly fragment: FragmentStage | undefined;
  private readonly rasterized: OutputLayout;
  private readonly capture: Capture;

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
    this.capture = new Capture(geometry ?? evaluation ?? vertex, this.rasterized);
    this.fragment = fragment && new FragmentStage(fragment, environment, this.rasterized);
  }

  draw(call: DrawCall): void {
    const { control, evaluation } = this;
    checkPatches(call, evaluation !== undefined);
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
    const output = (made: ShadedPrimitives, id: number | undefined): void => {
      if (call.transformFeedback) this.capture.write(call.transformFeedback, made);
      if (!made.stream) rasterizer.draw(made.vertices, made.primitives, id);
    };
    if (!this.geometry) {
      output({ vertices: shaded.vertices, primitives: withoutAdjacency(shaded.primitives) }, patchId);
      return;
    }
    for (const input of separate(shaded)) {
      const id = patchId ?? input.id;
      for (const strip of this.geometry.shade({ ...input, id }, call)) output(strip, id);
    }
  }
}

function separate({ vertices, primitives }: ShadedPrimitives): Primitive[] {
  return separatePrimitives(primitives).map((indices, id) => ({ id, vertices, indices }));
}
