/**
 * The inputs and outputs of one stage. There is no fixed function between stages: each lane reads what the same lane
 * wrote in the stage before. So every stage runs whatever its positions are, and passes may move varyings about.
 */
import type { Bits } from '@tepui/core';
import { is } from '../../ir/narrow.js';
import type { Shader } from '../../ir/shader.js';
import { forEachInstr } from '../../ir/walk.js';
import { intrinsics } from '../../ops/intrinsics.js';
import { encodeFloat } from '../../ops/scalars.js';
import type { Result, Run } from './run.js';
import { hash, keyOf, nameKey, seededBits, seededFloat, type ScalarType } from './seeds.js';
import { slotsOf, type Slot } from './slots.js';
import { fragCoord, primitiveId } from './system-values.js';

/** One stage's interface as it was before any pass. */
export class Declarations {
  readonly inputs = new Map<string, Slot>();
  readonly outputs = new Map<string, Slot>();
  readonly writtenBuiltins = new Set<string | undefined>();

  constructor(readonly shader: Shader) {
    for (const variable of shader.variables) {
      if (variable.mode !== 'input' && variable.mode !== 'output') continue;
      const slots = variable.mode === 'input' ? this.inputs : this.outputs;
      for (const slot of slotsOf(variable)) for (const name of slot.names) slots.set(name, slot);
    }
    for (const fn of shader.functions) {
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'deref' && instr.data.mode === 'output')
          this.writtenBuiltins.add(instr.data.variable?.builtin);
        if (is(instr, intrinsics.store_output)) this.writtenBuiltins.add(instr.data.builtin);
      });
    }
  }
}

/** The words of a vertex, or of a fragment, by slot. */
type Vertex = Map<string, { readonly bits: number; readonly type: ScalarType }>;

interface Emitted {
  readonly vertices: Vertex[];
  /** By stream, the number of vertices in each strip. */
  readonly strips: number[][];
}

/** What fixed function takes if the shader has no such output. */
const defaults: Readonly<Partial<Record<string, (run: Run, lane: number) => Bits>>> = {
  frag_depth: (run, lane) => encodeFloat(fragCoord(run.seed, lane)[2], 32),
  sample_mask: () => 0xffffffff,
  layer: () => 0,
  viewport_index: () => 0,
  primitive_id: (run, lane) => primitiveId(run.seed, lane),
  primitive_shading_rate: () => 0,
  frag_stencil_ref: (run) => keyOf(run.seed.id) & 0xff,
};

const isGeneric = (slot: string) => /^(patch )?location/.test(slot);

export class Varyings {
  private readonly vertices: Vertex[];
  private readonly patch: Vertex = new Map();
  private readonly emitted: Emitted[];

  constructor(
    private readonly run: Run,
    readonly declared: Declarations,
    private readonly previous: Varyings | undefined,
    lanes: number,
  ) {
    this.vertices = Array.from({ length: lanes }, (): Vertex => new Map());
    this.emitted = this.vertices.map(() => ({ vertices: [], strips: [] }));
  }

  /** `vertex` is the index of a per-vertex input. A slot is at most 32 bits wide. */
  input(slot: string, type: ScalarType, lane: number, vertex?: number): number {
    const { stage } = this.declared.shader;
    // All the lanes of a tessellation stage work on one patch.
    const isCommon = slot.startsWith('patch') || (vertex !== undefined && stage.startsWith('tess'));
    const position = (isCommon ? 0 : lane) + (vertex ?? 0);
    const written = this.previous?.handedOn(slot, position)?.get(slot);
    if (written) return written.bits;
    if (slot.split('[')[0] === 'primitive_id') return primitiveId(this.run.seed, lane);
    return this.previous && isGeneric(slot)
      ? Number(this.run.undefinedBits(type.bitSize))
      : this.seeded(slot, type, position);
  }

  readBack(slot: string, type: ScalarType, vertex: number): number {
    return this.holder(slot, vertex)?.get(slot)?.bits ?? Number(this.run.undefinedBits(type.bitSize));
  }

  write(slot: string, type: ScalarType, vertex: number, bits: number): void {
    this.holder(slot, vertex)?.set(slot, { bits, type });
  }

  /** Outputs are undefined afterwards. */
  emit(lane: number, stream: number): void {
    const { vertices, strips } = this.emitted[lane];
    if (vertices.length >= (this.declared.shader.info.outputVertices ?? Infinity)) return;
    vertices.push(this.vertices[lane]);
    this.vertices[lane] = new Map();
    const lengths = (strips[stream] ??= [0]);
    lengths[lengths.length - 1]++;
  }

  endPrimitive(lane: number, stream: number): void {
    this.emitted[lane].strips.at(stream)?.push(0);
  }

  /**
   * Adds the outputs to the run's results. If another stage follows, generic varyings are judged by what that stage
   * does with them, and only built-ins are added, since fixed function reads those too.
   */
  report(isLast: boolean, helpers: Uint8Array): void {
    const { stage } = this.declared.shader;
    const { results } = this.run;
    const add = (vertex: Vertex, lane: number, where: string) => {
      for (const slot of vertex.keys()) {
        const declared = this.declared.outputs.get(slot);
        const isSeen = isLast || !isGeneric(slot);
        if (!isSeen || slot === declared?.names[1]) continue;
        const place = `${stage} output ${slot}, ${where}`;
        results.set(declared ? `'${declared.variable.name}' (${place})` : place, this.result(vertex, slot, lane));
      }
    };
    add(this.patch, 0, 'of the patch');
    this.vertices.forEach((vertex, lane) => {
      if (stage === 'geometry') {
        const { vertices, strips } = this.emitted[lane];
        const value = strips
          .map((lengths, stream) => `[${lengths.filter(Boolean).join()}] in stream ${stream}`)
          .filter(Boolean);
        results.set(`the strips that lane ${lane} emits`, { value: value.join(', ') || 'none' });
        vertices.forEach((each, i) => add(each, lane, `vertex ${i} of lane ${lane}`));
      } else if (helpers[lane]) {
        results.set(`the fragment of lane ${lane}`, { value: 'discarded', initial: 'kept' });
      } else {
        add(vertex, lane, `lane ${lane}`);
      }
    });
  }

  private result(vertex: Vertex, slot: string, lane: number): Result {
    const declared = this.declared.outputs.get(slot);
    const [low, high] = (declared?.names ?? [slot]).map((name) => vertex.get(name));
    const value =
      declared?.type.bitSize === 64 ? (BigInt(high?.bits ?? 0) << 32n) | BigInt(low?.bits ?? 0) : (low?.bits ?? 0);
    const builtin = slot.split('[')[0];
    const initial = this.declared.writtenBuiltins.has(builtin) ? undefined : defaults[builtin]?.(this.run, lane);
    return { value, type: declared?.type ?? low?.type, initial };
  }

  private holder(slot: string, vertex: number): Vertex | undefined {
    return slot.startsWith('patch') ? this.patch : this.vertices.at(vertex);
  }

  private handedOn(slot: string, position: number): Vertex | undefined {
    const lane = position % this.vertices.length;
    if (this.declared.shader.stage !== 'geometry') return this.holder(slot, lane);
    const { vertices } = this.emitted[lane];
    return vertices.at(lane % vertices.length);
  }

  private seeded(slot: string, given: ScalarType, position: number): number {
    const { seed } = this.run;
    const { type = given, names = [slot] } = this.declared.inputs.get(slot) ?? {};
    const key = keyOf(nameKey(names[0]), seed.isSmooth ? position >> 2 : position);
    let bits = seededBits(seed, type, key);
    if (seed.isSmooth && type.class === 'float') {
      const step = seed.rounds ? 2 ** (-1 - 6 * hash(position >> 2)) : 1 / 8;
      const slope = (axis: number) => (position & axis ? step * (Math.floor(hash(key, axis) * 4) - 1) : 0);
      bits = encodeFloat(seededFloat(seed, key) + slope(1) + slope(2), type.bitSize);
    }
    return typeof bits === 'number' ? bits : Number(BigInt.asUintN(32, bits >> BigInt(32 * names.indexOf(slot))));
  }
}
