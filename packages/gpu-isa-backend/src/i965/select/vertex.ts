/** A vertex shader, in SIMD4x2: each register has a vector for each of two vertices. It ends by writing them to the URB. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import { byIntrinsic, intrinsics, someInstr, type IntrinsicInstr, type IntrinsicOp, type Shader } from '@tepui/nir';
import type { CommonLaunch, VaryingSlot, VertexLaunch } from '../abi.js';
import { ivyBridge } from '../chip.js';
import { Unit } from '../isa/messages.js';
import { firstInputByte, type Instr } from '../operation.js';
import { checkLimit } from '../unsupported.js';
import { Emitter } from './emitter.js';
import { constant, ref, undefinedRef, type Ref, type Refs } from './refs.js';
import type { Register } from './registers.js';
import { Selection, type Result } from './selection.js';
import { accessesTo, inOrder, offsetOf, placeOf, storesOutputsAtEnd } from './slots.js';
import type { Tables } from './tables.js';

export type VertexInterface = Omit<VertexLaunch, keyof CommonLaunch>;

const readsIds: readonly IntrinsicOp[] = [
  intrinsics.load_vertex_id,
  intrinsics.load_instance_id,
  intrinsics.load_instance_index,
  intrinsics.load_base_instance,
];

export function surveyVertex(shader: Shader): VertexInterface {
  const locations = new Set(accessesTo(shader, 'input').map((load) => load.data.location + offsetOf(load)));
  const hasIds = someInstr(shader, (instr) => instr.kind === 'intrinsic' && readsIds.includes(instr.op));
  const attributes = [...[...locations].sort((a, b) => a - b), ...(hasIds ? (['ids'] as const) : [])];
  checkLimit(shader, 'attributes', attributes.length, ivyBridge.attributes);
  const stores = accessesTo(shader, 'output');
  const extent = (name: string) => stores.find(({ data }) => data.builtin === name)?.data.range ?? 0;
  const [clipDistances, cullDistances] = [extent('clip_distance'), extent('cull_distance')];
  checkLimit(shader, 'clip and cull distances', clipDistances + cullDistances, 8);
  // The clipper finds the distances in the two slots after the position.
  const distances = clipDistances + cullDistances > 0 ? (['distances-0', 'distances-1'] as const) : [];
  const outputs = inOrder(['header', 'position', ...distances, ...stores.map((store) => placeOf(store)[0])]);
  checkLimit(shader, 'output slots', outputs.length, ivyBridge.outputs);
  return {
    stage: 'vertex',
    attributes,
    outputs,
    clipDistances,
    cullDistances,
    writesPointSize: extent('point_size') > 0,
  };
}

export class VertexSelection extends Selection {
  private readonly outputs: Map<VaryingSlot, Register>;

  constructor(
    shader: Shader,
    private readonly layout: VertexInterface,
    tables: Tables,
  ) {
    super(shader, new Emitter('vec4', tables, 1));
    const isLocal = storesOutputsAtEnd(shader);
    this.outputs = new Map(layout.outputs.map((slot) => [slot, this.registers.declare(4, isLocal)]));
  }

  protected get inputRegisters(): number {
    return this.layout.attributes.length;
  }

  protected stageIntrinsic(instr: IntrinsicInstr): Result {
    const handler = VertexSelection.handlers.get(instr.op);
    if (!handler) throw this.lacks(`${instr.op.name} in a vertex shader`, instr);
    return handler(this, instr);
  }

  protected end(): Instr | undefined {
    const { e } = this;
    const slots = [...this.outputs].map(([slot, register]) => this.contents(slot, register));
    if (slots.length % 2 === 1) slots.push([undefinedRef]);
    let last: Instr | undefined;
    for (let first = 0; first < slots.length; first += ivyBridge.urbSlots) {
      const end = first + ivyBridge.urbSlots >= slots.length;
      last = e.send({
        unit: Unit.urb,
        descriptor: { urbOffset: first / 2, interleave: true, complete: end, end },
        header: { kind: 'urb' },
        operands: slots.slice(first, first + ivyBridge.urbSlots).map((refs) => e.gather(refs)),
        results: 0,
        effects: Effect.barrier,
      });
    }
    return last;
  }

  /** Fixed function reads all of the header, so what the shader does not write there is zero. */
  private contents(slot: VaryingSlot, register: Register): Refs {
    const refs = this.registers.load(register);
    if (slot !== 'header') return refs;
    const written = accessesTo(this.shader, 'output').map(placeOf);
    return refs.map((one, c) => (written.some((place) => place[0] === slot && place[1] === c) ? one : constant(0)));
  }

  private attribute(attribute: number | 'ids', channel: number): Ref {
    return ref('payload', firstInputByte + 32 * this.layout.attributes.indexOf(attribute), channel);
  }

  private sumOfIds(first: number, count: number): Refs {
    return this.e.op('add', { type: 'D' }, [this.attribute('ids', first)], [this.attribute('ids', count)]);
  }

  private static readonly handlers = byIntrinsic<VertexSelection, Result>({
    load_vertex_id: (s) => s.sumOfIds(0, 2),
    load_instance_index: (s) => s.sumOfIds(1, 3),
    load_base_instance: (s) => [s.attribute('ids', 1)],
    load_instance_id: (s) => [s.attribute('ids', 3)],
    load_base_vertex: ({ e }) => [e.word({ kind: 'base-vertex' })],
    load_draw_id: ({ e }) => [e.word({ kind: 'draw-id' })],
    load_input: (s, instr) =>
      Array.from({ length: instr.components }, (_, c) =>
        s.attribute(instr.data.location + offsetOf(instr), instr.data.component + c),
      ),
    store_output(s, instr) {
      const [slot, component] = placeOf(instr);
      const register = s.outputs.get(slot);
      if (register) s.registers.store(register, s.refs(instr.src(0)), instr.data.writeMask, component);
      return undefined;
    },
  });
}
