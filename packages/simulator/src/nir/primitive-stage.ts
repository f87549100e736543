import { intrinsics, ioOps, isOneOf, type IntrinsicInstr, type IoInstr, type Shader } from '@tepui/nir';
import type { Interpreter, Operation, Step } from '@tepui/nir/interpreter';
import { Vertices } from '../raster/executor.js';
import { interpret, setUniform, type Environment } from './stage.js';
import { isPerPatch, outputLayout, varyingStep, type OutputLayout, type VertexSource } from './varyings.js';

/** A primitive or a patch, as a shader receives it. */
export interface Primitive {
  readonly id: number;
  readonly vertices: Vertices;
  readonly indices: readonly number[];
  /** The one vertex that holds a patch's own outputs. */
  readonly patch?: Vertices;
}

const none = new Vertices(0, 0);

/** What the stages before the rasterizer share: a batch reads one primitive, and each lane writes one vertex. */
export abstract class PrimitiveStage {
  readonly outputs: OutputLayout;
  protected readonly interpreter: Interpreter;
  protected written = none;
  /** Which vertex of `written` is lane 0's. */
  protected firstWritten = 0;
  protected writtenPatch = none;
  private primitive: Primitive = { id: 0, vertices: none, indices: [] };

  constructor(
    shader: Shader,
    environment: Environment,
    protected readonly capacity: number,
    private readonly inputs: OutputLayout = outputLayout(shader),
  ) {
    this.outputs = outputLayout(shader);
    this.interpreter = interpret(shader, environment, capacity, (instr, operation) => this.implement(instr, operation));
  }

  protected implement(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    if (!isOneOf(instr, ioOps)) return undefined;
    const source = this.sourceOf(instr, operation);
    return source && varyingStep(instr, operation, source);
  }

  protected receive(primitive: Primitive): void {
    this.primitive = primitive;
    setUniform(this.interpreter, 'primitive_id', primitive.id);
    setUniform(this.interpreter, 'patch_vertices_in', primitive.indices.length);
  }

  /** Shades `count` new vertices, a batch at a time. `prepare` sets the system values of each batch. */
  protected shadeVertices(count: number, prepare: (first: number, lanes: number) => void): Vertices {
    this.written = new Vertices(count, this.outputs.attributeCount);
    for (this.firstWritten = 0; this.firstWritten < count; this.firstWritten += this.capacity) {
      const lanes = Math.min(this.capacity, count - this.firstWritten);
      prepare(this.firstWritten, lanes);
      this.interpreter.run(lanes);
    }
    return this.written;
  }

  /** Runs one lane for each invocation on the primitive. */
  protected shadeInvocations(): Vertices {
    const ids = this.interpreter.systemValue('invocation_id')?.[0].overwrite().words;
    return this.shadeVertices(this.capacity, () => ids?.forEach((_, lane) => (ids[lane] = lane)));
  }

  private sourceOf(instr: IoInstr, operation: Operation): VertexSource | undefined {
    const [vertex] = operation.source('vertex');
    const { inputs, outputs } = this;
    switch (instr.op) {
      case intrinsics.load_input:
        return { layout: inputs, vertices: () => this.primitive.patch ?? none, vertexOf: () => 0 };
      case intrinsics.load_per_vertex_input: {
        const vertexOf = (lane: number): number => this.primitive.indices.at(vertex.uint(lane)) ?? -1;
        return { layout: inputs, vertices: () => this.primitive.vertices, vertexOf };
      }
      case intrinsics.load_output:
      case intrinsics.store_output:
        return isPerPatch(instr.data)
          ? { layout: outputs, vertices: () => this.writtenPatch, vertexOf: () => 0 }
          : { layout: outputs, vertices: () => this.written, vertexOf: (lane) => this.firstWritten + lane };
      case intrinsics.load_per_vertex_output:
      case intrinsics.store_per_vertex_output:
        return { layout: outputs, vertices: () => this.written, vertexOf: (lane) => vertex.uint(lane) };
      default:
        return undefined;
    }
  }
}
