/** The instructions that reach a stage's inputs, outputs and loose uniforms, through derefs or lowered. */
import { layOut, locationCount, memberStride, scalarCount, type Bits } from '@tepui/core';
import { UnimplementedError, type Operation, type Step } from '../../interpreter/index.js';
import { leavesOf, outOfBounds, readBits, writeBits } from '../../interpreter/memory.js';
import type { Place } from '../../interpreter/places.js';
import type { IntrinsicInstr } from '../../ir/instr.js';
import type { Shader } from '../../ir/shader.js';
import type { Variable } from '../../ir/variable.js';
import { someInstr } from '../../ir/walk.js';
import type { IoInstr } from '../../ops/families.js';
import { intrinsics, type Intrinsic } from '../../ops/intrinsics.js';
import { encodeFloat, encodeInt } from '../../ops/scalars.js';
import { byIntrinsic } from '../../ops/tables.js';
import type { Buffers } from './buffers.js';
import { barycentrics, interpolate } from './interpolation.js';
import { eachLane, type Run } from './run.js';
import { keyOf, seededBits, type ScalarType } from './seeds.js';
import { convertOffsets, isPlaced, ownType, slotName, slotsOf, type Slot } from './slots.js';
import type { Point } from './system-values.js';
import type { Varyings } from './varyings.js';

/** The scalars that a deref refers to. */
interface Scalars {
  readonly count: number;
  read(lane: number, index: number): Bits;
  write(lane: number, index: number, bits: Bits): void;
}

type IoIndices = IoInstr['data'];

const isInterface = ({ variable }: Place) => variable?.mode === 'input' || variable?.mode === 'output';
const asWord = (type: ScalarType): ScalarType => (type.bitSize === 64 ? { class: 'uint', bitSize: 32 } : type);

export class StageIo {
  private readonly slots = new Map<Variable, ReadonlyMap<number, Slot>>();
  private namesBarycentrics: boolean | undefined;

  constructor(
    private readonly shader: Shader,
    private readonly run: Run,
    private readonly varyings: Varyings,
    private readonly buffers: Buffers,
    private readonly isHelper: (lane: number) => boolean,
  ) {}

  step(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    return this.steps.get(instr.op)?.(operation, instr);
  }

  private readonly steps = byIntrinsic<Operation, Step | undefined>({
    load_deref: (operation) => this.derefAccess(operation, 0),
    store_deref: (operation, { data }) => this.derefAccess(operation, data.writeMask),
    interp_deref_at_centroid: (operation) => this.derefAccess(operation, 0),
    interp_deref_at_sample: (operation) => this.derefAccess(operation, 0),
    interp_deref_at_offset: (operation) => this.derefAccess(operation, 0),
    copy_deref: (operation) => this.copy(operation),
    load_input: (operation, { data }) => this.loweredInput(operation, data),
    load_per_vertex_input: (operation, { data }) => this.loweredInput(operation, data),
    load_interpolated_input: (operation, { data }) => this.loweredInput(operation, data),
    load_output: (operation, { data }) => this.loweredOutput(operation, data, 0),
    load_per_vertex_output: (operation, { data }) => this.loweredOutput(operation, data, 0),
    store_output: (operation, { data }) => this.loweredOutput(operation, data, data.writeMask),
    store_per_vertex_output: (operation, { data }) => this.loweredOutput(operation, data, data.writeMask),
    load_barycentric: (operation, { data }) => this.weights(operation, data),
    load_barycentric_at_sample: (operation, { data }) => this.weights(operation, { ...data, sampling: 'center' }),
    load_barycentric_at_offset: (operation, { data }) => this.weights(operation, { ...data, sampling: 'center' }),
    load_uniform: (operation, { data }) => this.loweredUniform(operation, data),
    emit_vertex: (_, { data }) => eachLane((lane) => this.varyings.emit(lane, data.stream)),
    end_primitive: (_, { data }) => eachLane((lane) => this.varyings.endPrimitive(lane, data.stream)),
  });

  private weights(operation: Operation, qualifiers: Intrinsic<'load_barycentric'>['data']): Step {
    const at = barycentrics(operation, qualifiers, this.run.seed);
    return this.reading(operation, (lane, i) => encodeFloat(at(lane)[i], 32));
  }

  private reading({ result }: Operation, read: (lane: number, component: number) => Bits): Step {
    return eachLane((lane) => result.forEach((column, i) => column.setBits(lane, read(lane, i))));
  }

  private writing(
    operation: Operation,
    mask: number,
    write: (lane: number, component: number, bits: Bits) => void,
  ): Step {
    const value = operation.source('value');
    return eachLane((lane) => value.forEach((column, i) => mask & (1 << i) && write(lane, i, column.bits(lane))));
  }

  private derefAccess(operation: Operation, writeMask: number): Step | undefined {
    const place = operation.place('deref');
    if (!isInterface(place)) return undefined;
    const scalars = this.scalarsAt(place, operation);
    return operation.result.length > 0
      ? this.reading(operation, (lane, i) => scalars.read(lane, i))
      : this.writing(operation, writeMask, (lane, i, bits) => scalars.write(lane, i, bits));
  }

  private copy(operation: Operation): Step | undefined {
    const places = ['destination', 'source'].map((name) => operation.place(name));
    if (!places.some(isInterface)) return undefined;
    const [to, from] = places.map((place) => this.scalarsAt(place, operation));
    return eachLane((lane) => {
      for (let i = 0; i < to.count; i++) to.write(lane, i, from.read(lane, i));
    });
  }

  private scalarsAt(place: Place, operation: Operation): Scalars {
    const { variable, region, offset, base } = place;
    const leaves = leavesOf(place.type, base);
    const byteOf = (lane: number, i: number) => {
      this.run.hasStrayed ||= offset.uint(lane) === outOfBounds;
      return offset.uint(lane) + leaves[i].offset;
    };
    if (!variable || !isInterface(place)) {
      return {
        count: leaves.length,
        read: (lane, i) => readBits(region.view(lane), byteOf(lane, i), leaves[i].bitSize),
        write: (lane, i, bits) => {
          if (region.isPrivate || !this.isHelper(lane))
            writeBits(region.view(lane), byteOf(lane, i), leaves[i].bitSize, bits);
        },
      };
    }
    const slots = this.slotsByByte(variable);
    const stride = variable.perVertex ? memberStride(layOut(variable.type, 'scalar').type) : outOfBounds * 2;
    const find = (lane: number, i: number) => {
      const byte = byteOf(lane, i);
      const vertex = variable.perVertex ? Math.floor(byte / stride) : undefined;
      return { vertex, slot: byte < outOfBounds ? slots.get(byte % stride) : undefined };
    };
    const isInterpolated = this.shader.stage === 'fragment' && variable.interpolation !== 'flat' && !variable.perVertex;
    const at = barycentrics(operation, variable, this.run.seed);
    return {
      count: leaves.length,
      read: (lane, i) => {
        const { slot, vertex } = find(lane, i);
        if (!slot) return this.run.undefinedBits(leaves[i].bitSize);
        const type = asWord(slot.type);
        const [low, high = 0] = slot.names.map((name) =>
          variable.mode === 'output'
            ? this.varyings.readBack(name, type, vertex ?? lane)
            : this.input(name, type, lane, vertex, isInterpolated ? at(lane) : undefined),
        );
        return slot.type.bitSize === 64 ? (BigInt(high) << 32n) | BigInt(low) : low;
      },
      write: (lane, i, bits) => {
        const { slot, vertex } = find(lane, i);
        const word = (half: number) =>
          Number(typeof bits === 'number' ? bits : encodeInt(bits >> BigInt(32 * half), 32));
        slot?.names.forEach((name, half) => this.varyings.write(name, asWord(slot.type), vertex ?? lane, word(half)));
      },
    };
  }

  /** By where the interpreter would keep each scalar of one vertex. */
  private slotsByByte(variable: Variable): ReadonlyMap<number, Slot> {
    let slots = this.slots.get(variable);
    if (!slots) {
      const leaves = leavesOf(layOut(ownType(variable), 'scalar').type);
      slots = new Map(slotsOf(variable).map((slot, i) => [leaves[i].offset, slot]));
      this.slots.set(variable, slots);
    }
    return slots;
  }

  private input(slot: string, type: ScalarType, lane: number, vertex?: number, at?: Point): number {
    const bitsIn = (other: number) => this.varyings.input(slot, type, other, vertex);
    return at && type.class === 'float' ? interpolate(bitsIn, type.bitSize, lane, at) : bitsIn(lane);
  }

  /** The variables that a lowered access may have been made from. */
  private origins(mode: Variable['mode'], data: Partial<IoIndices>): Variable[] {
    const variables = this.varyings.declared.shader.variables.filter(
      (each) => each.mode === mode && scalarCount(each.type) > 0,
    );
    const unplaced = isPlaced(data) ? undefined : variables.find((variable) => !isPlaced(variable));
    if (unplaced)
      throw new UnimplementedError(`'${unplaced.name}' needs a location, to be found again once it is lowered`);
    return variables.filter(({ location = -1, builtin = 'none' }) =>
      location >= 0 ? location === data.location : builtin === data.builtin,
    );
  }

  /** Gives the slot of each component of a lowered access, or nothing if its offset is out of range. */
  private loweredSlots(operation: Operation, data: IoIndices, mode: 'input' | 'output') {
    const [offset] = operation.source('offset');
    const conversions = this.origins(mode, data).map((origin) =>
      convertOffsets(ownType(origin), data.range, locationCount),
    );
    const conversion = conversions.find((each) => each !== undefined);
    const names: string[] = [];
    return (lane: number, component: number): string | undefined => {
      const given = offset.uint(lane);
      const isStray = data.range > 0 && given >= data.range;
      this.run.hasStrayed ||= isStray;
      if (isStray) return undefined;
      const locations = (conversion?.get(given) ?? given) + (isPlaced(data) ? 0 : data.base);
      return (names[4 * given + component] ??= slotName(data, locations, data.component + component));
    };
  }

  private loweredInput(operation: Operation, data: IoIndices): Step {
    const slotOf = this.loweredSlots(operation, data, 'input');
    const type = { class: data.type, bitSize: operation.instr.bitSize };
    const [vertex, weights] = [operation.source('vertex').at(0), operation.source('barycentric')];
    const implied = vertex || weights.length > 0 ? undefined : this.impliedBarycentrics(operation, data);
    return this.reading(operation, (lane, i) => {
      const slot = slotOf(lane, i);
      const at: Point | undefined =
        weights.length > 0 ? [weights[0].float(lane), weights[1].float(lane)] : implied?.(lane);
      return slot ? this.input(slot, type, lane, vertex?.uint(lane), at) : 0;
    });
  }

  /** Where a fragment shader leaves interpolation to the hardware, its variables say how that is done. */
  private impliedBarycentrics(operation: Operation, data: IoIndices) {
    const { shader } = this;
    if (shader.stage !== 'fragment') return undefined;
    this.namesBarycentrics ??= someInstr(shader, ({ op }) => op === intrinsics.load_barycentric);
    const variable = this.varyings.declared.inputs.get(slotName(data, 0, data.component))?.variable;
    if (this.namesBarycentrics || !variable || variable.interpolation === 'flat') return undefined;
    return barycentrics(operation, variable, this.run.seed);
  }

  private loweredOutput(operation: Operation, data: IoIndices, writeMask: number): Step {
    const slotOf = this.loweredSlots(operation, data, 'output');
    const type = { class: data.type, bitSize: (operation.source('value').at(0) ?? operation.instr).bitSize };
    const vertex = operation.source('vertex').at(0);
    if (operation.result.length > 0) {
      return this.reading(operation, (lane, i) => {
        const slot = slotOf(lane, i);
        return slot ? this.varyings.readBack(slot, type, vertex?.uint(lane) ?? lane) : 0;
      });
    }
    return this.writing(operation, writeMask, (lane, i, bits) => {
      const slot = slotOf(lane, i);
      if (slot) this.varyings.write(slot, type, vertex?.uint(lane) ?? lane, Number(bits));
    });
  }

  private loweredUniform(operation: Operation, data: Intrinsic<'load_uniform'>['data']): Step {
    const { run } = this;
    const [offset] = operation.source('offset');
    const { bitSize } = operation.instr;
    const variable = this.origins('uniform', data).at(0);
    if (!variable) {
      const type: ScalarType = { class: run.seed.id % 2 && bitSize > 8 ? 'float' : 'int', bitSize };
      return this.reading(operation, (lane, i) => seededBits(run.seed, type, keyOf(data.base + offset.uint(lane), i)));
    }
    const firstScalars = convertOffsets(variable.type, data.range, scalarCount);
    if (!firstScalars) throw new UnimplementedError(`the unit in which '${variable.name}' is measured is not known`);
    const scalars = this.buffers.looseUniform(variable, run.seed);
    return this.reading(operation, (lane, i) => {
      const first = firstScalars.get(offset.uint(lane));
      return (first === undefined ? undefined : scalars.at(first + i)) ?? run.undefinedBits(bitSize, true);
    });
  }
}
