import type { Shader } from '@tepui/nir';
import type { DrawCall } from '../device.js';
import type { ShadedPrimitives } from '../raster/assemble.js';
import { Vertices } from '../raster/executor.js';
import { tessellate, toFixedPoint, type TessellationMode } from '../raster/tessellator.js';
import { PrimitiveStage, type Primitive } from './primitive-stage.js';
import type { Environment } from './stage.js';
import { PatchWord, type OutputLayout } from './varyings.js';

export class ControlStage extends PrimitiveStage {
  constructor(shader: Shader, environment: Environment, inputs: OutputLayout) {
    super(shader, environment, shader.info.outputVertices ?? 1, inputs);
  }

  shade(input: Primitive): Primitive {
    this.receive(input);
    const patch = (this.writtenPatch = new Vertices(1, this.outputs.attributeCount));
    const vertices = this.shadeInvocations();
    return { id: input.id, vertices, indices: Array.from({ length: vertices.count }, (_, i) => i), patch };
  }
}

/** The patch that an evaluation shader gets when there is no control shader. */
export function withDefaultLevels(input: Primitive, { defaultTessLevels }: DrawCall): Primitive {
  const patch = new Vertices(1, 0);
  patch.floats.set(defaultTessLevels?.outer ?? [1, 1, 1, 1], PatchWord.outerLevels);
  patch.floats.set(defaultTessLevels?.inner ?? [1, 1], PatchWord.innerLevels);
  return { ...input, patch };
}

export class EvaluationStage extends PrimitiveStage {
  private readonly mode: TessellationMode;

  /** In SPIR-V either of the two shaders may say how to tessellate. */
  constructor(shader: Shader, control: Shader | undefined, environment: Environment, inputs: OutputLayout) {
    super(shader, environment, 128, inputs);
    const [own, other] = [shader.info, control?.info];
    this.mode = {
      domain: own.tessPrimitive ?? other?.tessPrimitive ?? 'triangles',
      spacing: own.tessSpacing ?? other?.tessSpacing ?? 'equal',
      clockwise: (own.tessWinding ?? other?.tessWinding) === 'cw',
      pointMode: own.tessPointMode === true || other?.tessPointMode === true,
    };
  }

  shade(input: Primitive, { raster }: DrawCall): ShadedPrimitives {
    this.receive(input);
    const levels = [...(input.patch?.floats ?? [])];
    const mode = { ...this.mode, clockwise: this.mode.clockwise !== (raster.tessellationOrigin === 'upper-left') };
    const outer = levels.slice(PatchWord.outerLevels, PatchWord.innerLevels);
    const { points, primitives } = tessellate(mode, outer, levels.slice(PatchWord.innerLevels));

    const coordinate = this.interpreter.systemValue('tess_coord')?.map((column) => column.overwrite().floats);
    const vertices = this.shadeVertices(points.length, (first, lanes) => {
      if (!coordinate) return;
      for (let lane = 0; lane < lanes; lane++) {
        const [u, v] = points[first + lane].map(toFixedPoint);
        coordinate[0][lane] = u;
        coordinate[1][lane] = v;
        coordinate[2][lane] = mode.domain === 'triangles' ? Math.max(1 - u - v, 0) : 0;
      }
    });
    return { vertices, primitives };
  }
}
