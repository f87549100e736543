import { intrinsics, isOneOf, type IntrinsicInstr, type Shader } from '@tepui/nir';
import type { Operation, Step } from '@tepui/nir/interpreter';
import type { DrawCall } from '../device.js';
import { assemble, type ShadedPrimitives } from '../raster/assemble.js';
import { Vertices } from '../raster/executor.js';
import { PrimitiveStage, type Primitive } from './primitive-stage.js';
import type { Environment } from './stage.js';
import type { OutputLayout } from './varyings.js';

/** What one invocation has emitted to one stream: the words of each vertex of each strip. */
interface Emitted {
  count: number;
  readonly strips: Uint32Array[][];
}

const topologies = { points: 'points', line_strip: 'line-strip', triangle_strip: 'triangle-strip' } as const;

export class GeometryStage extends PrimitiveStage {
  /** By lane, and then by stream. */
  private emitted: Map<number, Emitted>[] = [];

  constructor(
    private readonly shader: Shader,
    environment: Environment,
    inputs: OutputLayout,
  ) {
    super(shader, environment, shader.info.invocations ?? 1, inputs);
  }

  /** The strips of each invocation in turn. */
  shade(input: Primitive, { raster }: DrawCall): ShadedPrimitives[] {
    this.receive(input);
    this.emitted = Array.from({ length: this.capacity }, () => new Map<number, Emitted>());
    this.shadeInvocations();
    const topology = topologies[this.shader.info.outputPrimitive ?? 'points'];
    return this.emitted
      .flatMap((streams) => [...streams].flatMap(([stream, { strips }]) => strips.map((strip) => ({ stream, strip }))))
      .map(({ stream, strip }) => {
        const vertices = new Vertices(strip.length, this.outputs.attributeCount);
        strip.forEach((words, i) => vertices.words.set(words, i * vertices.stride));
        return { vertices, primitives: assemble(topology, strip.length, raster.provokingVertex), stream };
      });
  }

  protected override implement(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    const isEmit = instr.op === intrinsics.emit_vertex;
    if (!isOneOf(instr, [intrinsics.emit_vertex, intrinsics.end_primitive])) return super.implement(instr, operation);
    return ({ list, count }) => {
      const { stream } = instr.data;
      for (const lane of list.subarray(0, count)) {
        const emitted = this.emitted[lane].get(stream) ?? { count: 0, strips: [[]] };
        this.emitted[lane].set(stream, emitted);
        if (isEmit) this.emit(lane, emitted);
        else emitted.strips.push([]);
      }
    };
  }

  private emit(lane: number, emitted: Emitted): void {
    const { words, stride } = this.written;
    if (emitted.count++ >= (this.shader.info.outputVertices ?? 0)) return;
    emitted.strips.at(-1)?.push(words.slice(lane * stride, (lane + 1) * stride));
  }
}
