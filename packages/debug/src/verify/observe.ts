/**
 * Runs a program's stages one after another, with no fixed function: each lane's outputs are the same lane's inputs in
 * the next stage. So every stage runs whatever its positions are, and passes that move varyings can be judged.
 */
import type { Reflection } from '@tepui/core';
import { intrinsics, systemValueShapes, type IntrinsicInstr, type Shader, type SystemValue } from '@tepui/nir';
import { UnimplementedError, type Interpreter, type Operation, type Step } from '@tepui/nir/interpreter';
import { interpretStage, UnsupportedByDevice } from '@tepui/simulator';
import { seededBindings, writableMemory } from './resources.js';
import { hash, nameKey, plausible } from './seeded.js';

/** Every word that the world can see afterwards, by a name that says where it is. */
export type Observation = Map<string, number>;

export interface Conditions {
  readonly reflection: Reflection;
  readonly seed: number;
  /** Chooses what a varying holds that nothing wrote. */
  readonly undefinedSeed: number;
  readonly maxSteps: number;
}

const lanes = 16;

/** Whether a run failed for want of something in the interpreter, and not through a fault of the program. */
export function cannotRun(error: unknown): error is Error {
  return error instanceof UnimplementedError || error instanceof UnsupportedByDevice;
}

export function observe(shaders: readonly Shader[], conditions: Conditions): Observation {
  const { reflection, seed, maxSteps } = conditions;
  const bindings = seededBindings(reflection, seed);
  const observation: Observation = new Map();
  let previous: StageIo | undefined;
  for (const shader of shaders) {
    const io = new StageIo(conditions, previous);
    const capacity = shader.stage === 'compute' ? undefined : lanes;
    const interpreter = interpretStage(shader, bindings, {
      capacity,
      maxSteps,
      intrinsics: (instr, operation) => io.step(instr, operation),
    });
    if (shader.stage === 'compute') {
      interpreter.dispatch([2, 1, 1]);
    } else {
      setSystemValues(interpreter, seed);
      interpreter.run(lanes);
    }
    for (const [place, { bits, lane, isBuiltin }] of io.written) {
      const isSeen = (isBuiltin || shader === shaders.at(-1)) && !interpreter.helpers[lane];
      if (isSeen) observation.set(`${shader.stage} output ${place}`, bits);
    }
    previous = io;
  }
  for (const [name, bytes] of writableMemory(reflection, bindings)) {
    new Uint32Array(bytes.buffer).forEach((word, i) => observation.set(`${name} at byte ${4 * i}`, word));
  }
  return observation;
}

function setSystemValues(interpreter: Interpreter, seed: number): void {
  for (const [name, [components, bitSize, divergence]] of Object.entries(systemValueShapes)) {
    const type = bitSize === 1 ? 'bool' : components > 1 ? 'float' : 'uint';
    interpreter.systemValue(name as SystemValue)?.forEach((column, component) => {
      for (let lane = 0; lane < lanes; lane++) {
        const random = hash(seed, nameKey(name), component, divergence === 'uniform' ? 0 : lane);
        column.vary().setBits(lane, plausible(type, bitSize, random));
      }
    });
  }
}

const loads = [intrinsics.load_input, intrinsics.load_interpolated_input, intrinsics.load_per_vertex_input];
const readBacks = [intrinsics.load_output, intrinsics.load_per_vertex_output];
const stores = [intrinsics.store_output, intrinsics.store_per_vertex_output];

class StageIo {
  /** Each vertex that a geometry shader emits has its own entries. */
  readonly written = new Map<string, { bits: number; lane: number; isBuiltin: boolean }>();
  /** The last value of each output, whichever vertex it was for. */
  private readonly latest = new Map<string, number>();
  private readonly emitted = new Uint32Array(lanes);

  constructor(
    private readonly conditions: Conditions,
    private readonly previous: StageIo | undefined,
  ) {}

  step({ op, data }: IntrinsicInstr, operation: Operation): Step | undefined {
    const placeOf = (lane: number, channel: number) => {
      const offset = operation.source('offset')[0].uint(lane);
      const slot = data.builtin === 'none' ? `location ${data.location + offset}` : `${data.builtin}[${offset}]`;
      return `${slot}${data.index ? ' (second source)' : ''}.${'xyzw'[data.component + channel]} of lane ${lane}`;
    };
    const vertexOf = (lane: number) => operation.source('vertex').at(0)?.uint(lane) ?? this.emitted[lane];
    const read = (source: (place: string, lane: number) => number) =>
      eachLane((lane) => operation.result.forEach((column, i) => column.setBits(lane, source(placeOf(lane, i), lane))));
    const arbitrary = (...keys: number[]) => Number(plausible(data.type, 32, hash(this.conditions.seed, ...keys)));
    const unwritten = (place: string) => arbitrary(nameKey(place), this.conditions.undefinedSeed);

    if (loads.includes(op)) {
      const { previous } = this;
      if (previous && data.builtin === 'none') return read((place) => previous.latest.get(place) ?? unwritten(place));
      return read((place, lane) =>
        arbitrary(nameKey(place), op === intrinsics.load_per_vertex_input ? vertexOf(lane) : 0),
      );
    }
    if (readBacks.includes(op)) return read((place) => this.latest.get(place) ?? unwritten(place));
    if (stores.includes(op)) {
      return eachLane((lane) =>
        operation.source('value').forEach((column, i) => {
          if (!(data.writeMask & (1 << i))) return;
          const [place, bits, vertex] = [placeOf(lane, i), column.uint(lane), vertexOf(lane)];
          this.latest.set(place, bits);
          this.written.set(vertex ? `${place}, vertex ${vertex}` : place, {
            bits,
            lane,
            isBuiltin: data.builtin !== 'none',
          });
        }),
      );
    }
    if (op === intrinsics.emit_vertex) return eachLane((lane) => this.emitted[lane]++);
    const isIgnored = op === intrinsics.end_primitive || op.name.startsWith('load_barycentric');
    return isIgnored ? () => undefined : undefined;
  }
}

function eachLane(action: (lane: number) => void): Step {
  return ({ list, count }) => list.subarray(0, count).forEach((lane) => action(lane));
}
