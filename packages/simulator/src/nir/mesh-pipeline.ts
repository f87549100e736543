/** Draws with a mesh shader: each task workgroup starts mesh workgroups, and each of those gives primitives. */
import type { Bits, Stage } from '@tepui/core';
import {
  hasIndex,
  intrinsics,
  isOneOf,
  type IntrinsicInstr,
  type IoInstr,
  type Shader,
  type Variable,
} from '@tepui/nir';
import type { Interpreter, Operation, Step, Triple } from '@tepui/nir/interpreter';
import type { MeshDrawCall } from '../device.js';
import { drawCall } from '../draw-call.js';
import { Vertices } from '../raster/executor.js';
import { Rasterizer } from '../raster/rasterizer.js';
import { FragmentStage } from './fragment-stage.js';
import { interpret, type Environment } from './stage.js';
import { outputLayout, varyingStep, type OutputLayout } from './varyings.js';

const payloadOf = ({ variables }: Shader): Variable | undefined =>
  variables.find(({ mode }) => mode === 'task-payload');

/** The sources of an intrinsic that all invocations give alike. */
function agreedSources({ op }: IntrinsicInstr, operation: Operation, lane: number): number[] {
  return op.sources.map((name) => operation.source(name)[0].uint(lane));
}

class TaskStage {
  private readonly interpreter: Interpreter;
  private emitted: Triple = [0, 0, 0];

  constructor(
    private readonly shader: Shader,
    environment: Environment,
  ) {
    this.interpreter = interpret(shader, environment, undefined, (instr, operation) => {
      if (instr.op !== intrinsics.emit_mesh_tasks) return undefined;
      return (lanes) => {
        const [x, y, z] = agreedSources(instr, operation, lanes.list[0]);
        this.emitted = [x, y, z];
        lanes.count = 0;
      };
    });
  }

  run(workgroups: Triple, start: (meshWorkgroups: Triple, payload: readonly Bits[] | undefined) => void): void {
    const payload = payloadOf(this.shader);
    this.interpreter.dispatch(workgroups, () => {
      start(this.emitted, payload && this.interpreter.read(payload, 0));
      this.emitted = [0, 0, 0];
    });
  }
}

/** What one mesh workgroup makes. A primitive's own outputs have the layout of a vertex. */
class Mesh {
  readonly vertices: Vertices;
  readonly primitives: Vertices;
  readonly indices: Uint32Array;
  readonly culled: Uint32Array;

  constructor(vertexCount: number, primitiveCount: number, { attributeCount }: OutputLayout) {
    this.vertices = new Vertices(vertexCount, attributeCount);
    this.primitives = new Vertices(primitiveCount, attributeCount);
    this.indices = new Uint32Array(3 * primitiveCount);
    this.culled = new Uint32Array(primitiveCount);
  }

  /** The corners of a primitive, each with the primitive's outputs too. Those never share a word with a vertex's. */
  corners(primitive: number, size: number, { attributeCount }: OutputLayout): Vertices {
    const corners = new Vertices(size, attributeCount);
    const { stride, words } = corners;
    for (let i = 0; i < words.length; i++) {
      const [vertex, word] = [this.indices[3 * primitive + Math.floor(i / stride)], i % stride];
      words[i] = this.vertices.words[vertex * stride + word] | this.primitives.words[primitive * stride + word];
    }
    return corners;
  }
}

const primitiveSizes = { points: 1, lines: 2, triangles: 3 };

class MeshStage {
  readonly outputs: OutputLayout;
  private readonly interpreter: Interpreter;
  private mesh: Mesh;

  constructor(
    private readonly shader: Shader,
    environment: Environment,
  ) {
    this.outputs = outputLayout(shader);
    this.mesh = new Mesh(0, 0, this.outputs);
    this.interpreter = interpret(shader, environment, undefined, (instr, operation) =>
      this.implement(instr, operation),
    );
  }

  run(workgroups: Triple, payload: readonly Bits[] | undefined, rasterizer: Rasterizer): void {
    const variable = payloadOf(this.shader);
    if (variable && payload) this.interpreter.write(variable, 0, payload);
    const size = primitiveSizes[this.shader.info.meshPrimitive ?? 'triangles'];
    const list = { size, indices: [0, 1, 2].slice(0, size) };
    this.interpreter.dispatch(workgroups, () => {
      this.mesh.culled.forEach((isCulled, primitive) => {
        if (!isCulled) rasterizer.draw(this.mesh.corners(primitive, size, this.outputs), list, primitive);
      });
      this.mesh = new Mesh(0, 0, this.outputs);
    });
  }

  private implement(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    if (instr.op === intrinsics.set_mesh_outputs) {
      const { outputVertices = 0, outputPrimitives = 0 } = this.shader.info;
      return ({ list }) => {
        // A subgroup that gets here late must not wipe what the others have stored.
        if (this.mesh.primitives.count > 0) return;
        const [vertices, primitives] = agreedSources(instr, operation, list[0]);
        this.mesh = new Mesh(Math.min(vertices, outputVertices), Math.min(primitives, outputPrimitives), this.outputs);
      };
    }
    if (!isOneOf(instr, [intrinsics.load_per_vertex_output, intrinsics.store_per_vertex_output])) return undefined;
    const { builtin, perPrimitive } = instr.data;
    if (builtin === 'primitive_indices') return primitiveStep(instr, operation, () => this.mesh.indices, 3);
    if (builtin === 'cull_primitive') return primitiveStep(instr, operation, () => this.mesh.culled, 1);
    const [index] = operation.source('vertex');
    const vertices = () => (perPrimitive ? this.mesh.primitives : this.mesh.vertices);
    return varyingStep(instr, operation, { layout: this.outputs, vertices, vertexOf: (lane) => index.uint(lane) });
  }
}

/** An access to a built-in that only says how to draw a primitive, and that has `stride` words for each. */
function primitiveStep(instr: IoInstr, operation: Operation, wordsOf: () => Uint32Array, stride: number): Step {
  const [primitive] = operation.source('vertex');
  const value = operation.source('value');
  const writeMask = hasIndex(instr, 'writeMask') ? instr.data.writeMask : 0;
  return ({ list, count }) => {
    const words = wordsOf();
    for (const lane of list.subarray(0, count)) {
      const at = primitive.uint(lane) * stride + instr.data.component;
      operation.result.forEach((column, c) => (column.words[lane] = words[at + c]));
      for (let c = 0; c < value.length; c++) if (writeMask & (1 << c)) words[at + c] = value[c].uint(lane);
    }
  };
}

export class MeshPipeline {
  private readonly task: TaskStage | undefined;
  private readonly mesh: MeshStage;
  private readonly fragment: FragmentStage | undefined;

  constructor(shaders: ReadonlyMap<Stage, Shader>, environment: Environment) {
    const [task, mesh, fragment] = (['task', 'mesh', 'fragment'] as const).map((stage) => shaders.get(stage));
    if (!mesh) throw new TypeError('the program has no mesh shader');
    this.task = task && new TaskStage(task, environment);
    this.mesh = new MeshStage(mesh, environment);
    this.fragment = fragment && new FragmentStage(fragment, environment, this.mesh.outputs);
  }

  draw({ workgroups, framebuffer, raster }: MeshDrawCall): void {
    const rasterizer = new Rasterizer(drawCall({ framebuffer, raster, count: 0 }), this.mesh.outputs, this.fragment);
    if (this.task) this.task.run(workgroups, (count, payload) => this.mesh.run(count, payload, rasterizer));
    else this.mesh.run(workgroups, undefined, rasterizer);
  }
}
