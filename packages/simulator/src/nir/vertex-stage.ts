import { intrinsics, is, type IntrinsicInstr, type Shader } from '@tepui/nir';
import type { Operation, Step } from '@tepui/nir/interpreter';
import type { DrawCall, VertexAttribute } from '../device.js';
import type { Vertices } from '../raster/executor.js';
import { baseVertexOf, fetchAttribute, vertexIndices } from '../raster/vertex-input.js';
import { Texel } from '../texture/texel.js';
import { PrimitiveStage } from './primitive-stage.js';
import { setUniform, type Environment } from './stage.js';

export class VertexStage extends PrimitiveStage {
  private attributes: readonly VertexAttribute[] = [];
  private indices: Uint32Array = new Uint32Array();
  private firstInstance = 0;
  private instanceIndex = 0;

  constructor(
    private readonly shader: Shader,
    environment: Environment,
  ) {
    super(shader, environment, 128);
  }

  /** Shades each vertex of one instance, which is counted from 0. */
  shade(call: DrawCall, instance: number): Vertices {
    const { interpreter } = this;
    this.attributes = call.attributes;
    this.indices = vertexIndices(call);
    this.firstInstance = call.firstInstance;
    this.instanceIndex = call.firstInstance + instance;
    setUniform(interpreter, 'base_vertex', baseVertexOf(call, this.shader.info.api));
    setUniform(interpreter, 'base_instance', call.firstInstance);
    setUniform(interpreter, 'instance_id', instance);
    setUniform(interpreter, 'instance_index', this.instanceIndex);
    const ids = interpreter.systemValue('vertex_id')?.[0].overwrite().words;
    return this.shadeVertices(call.count, (first, lanes) => ids?.set(this.indices.subarray(first, first + lanes)));
  }

  protected override implement(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    if (!is(instr, intrinsics.load_input)) return super.implement(instr, operation);
    const { location, component } = instr.data;
    const [offset] = operation.source('offset');
    const { result } = operation;
    const texel = new Texel();
    return ({ list, count }) => {
      for (let i = 0; i < count; i++) {
        const lane = list[i];
        this.fetch(location + offset.uint(lane), this.indices[this.firstWritten + lane], texel);
        for (let c = 0; c < result.length; c++) result[c].words[lane] = texel.words[component + c];
      }
    };
  }

  private fetch(location: number, vertexIndex: number, texel: Texel): void {
    const attribute = this.attributes.find((candidate) => candidate.location === location);
    if (attribute) fetchAttribute(attribute, vertexIndex, this.instanceIndex, this.firstInstance, texel);
    else texel.words.fill(0);
  }
}
