import {
  byIntrinsic,
  hasIndex,
  type Intrinsic,
  type IntrinsicInstr,
  type IoInstr,
  type Shader,
  type WithIndices,
} from '@tepui/nir';
import type { Column, Interpreter, Operation, Step } from '@tepui/nir/interpreter';
import { FragmentBatch, maxColorTargets, secondSource } from '../raster/batch.js';
import type { Point } from '../raster/coverage.js';
import { VertexWord, type FragmentExecutor } from '../raster/executor.js';
import { pixelCentre } from '../raster/samples.js';
import { interpret, setUniform, type Environment } from './stage.js';
import { outputStores, varyingStep, wordFinder, type OutputLayout } from './varyings.js';

const capacity = 256;

export class FragmentStage implements FragmentExecutor {
  readonly capacity = capacity;
  readonly colorTargets: number;
  readonly writesDepth: boolean;
  readonly writesStencil: boolean;
  readonly earlyFragmentTests: boolean;
  readonly perSample: boolean;
  private readonly postDepthCoverage: boolean;
  private readonly interpreter: Interpreter;
  private batch = new FragmentBatch(0);
  /** The outputs that the batch has no place for. */
  private readonly sampleMask = new Uint32Array(capacity);
  private readonly ignored = new Uint32Array(4 * capacity);

  constructor(
    shader: Shader,
    environment: Environment,
    private readonly inputs: OutputLayout,
  ) {
    const stores = outputStores(shader);
    const colors = stores.filter(({ builtin }) => builtin === 'none');
    this.colorTargets = colors.reduce((mask, { location, range }) => mask | (((1 << range) - 1) << location), 0);
    this.writesDepth = stores.some(({ builtin }) => builtin === 'frag_depth');
    this.writesStencil = stores.some(({ builtin }) => builtin === 'frag_stencil_ref');
    this.perSample = shader.info.perSample === true;
    this.earlyFragmentTests = shader.info.earlyFragmentTests === true;
    this.postDepthCoverage = shader.info.postDepthCoverage === true;
    this.interpreter = interpret(shader, environment, capacity, (instr, operation) => this.implement(instr, operation));
  }

  shade(batch: FragmentBatch): void {
    const { interpreter, sampleMask } = this;
    const { helpers } = interpreter;
    const { count, coverage } = batch;
    this.batch = batch;
    for (let lane = 0; lane < count; lane++) helpers[lane] = coverage[lane] === 0 ? 1 : 0;
    sampleMask.fill(-1);
    this.setSystemValues(batch);
    interpreter.run(count);
    for (let lane = 0; lane < count; lane++) coverage[lane] &= helpers[lane] ? 0 : sampleMask[lane];
  }

  private setSystemValues(batch: FragmentBatch): void {
    const { interpreter } = this;
    setUniform(interpreter, 'front_facing', batch.frontFacing ? 1 : 0);
    setUniform(interpreter, 'shading_rate', batch.vertices.words[batch.corners[0] + VertexWord.shadingRate]);
    const sampleMask = interpreter.systemValue('sample_mask_in')?.[0].overwrite().words;
    sampleMask?.set(this.postDepthCoverage ? batch.coverage : samplesBeforeTests(batch));
    interpreter.systemValue('fully_covered')?.[0].overwrite().words.set(batch.fullyCovered);
    interpreter.systemValue('sample_id')?.[0].overwrite().words.set(batch.sampleId);
    interpreter.systemValue('sample_position')?.forEach((column, axis) => {
      addPositions(column.overwrite().floats.fill(0), batch, axis);
    });
    copyFloats(interpreter.systemValue('point_coord'), [batch.linearI, batch.linearJ]);
    setWeights(interpreter.systemValue('bary_coord'), batch, batch.perspectiveI, batch.perspectiveJ);
    setWeights(interpreter.systemValue('bary_coord_noperspective'), batch, batch.linearI, batch.linearJ);
    const fragCoord = interpreter.systemValue('frag_coord');
    copyFloats(fragCoord, [batch.x, batch.y, batch.z, batch.inverseW]);
    fragCoord?.slice(0, 2).forEach(({ floats }, axis) => addPositions(floats, batch, axis));
  }

  private implement(instr: IntrinsicInstr, operation: Operation): Step | undefined {
    return this.steps.get(instr.op)?.(operation, instr);
  }

  private readonly steps = byIntrinsic<Operation, Step>({
    load_barycentric:
      ({ result }, { data }) =>
      () =>
        copyFloats(result, this.batch.weights(data.sampling, data.interpolation === 'noperspective')),
    load_barycentric_at_sample: (operation, instr) => {
      const [sample] = operation.source('sample');
      return this.weightsAt(
        instr,
        operation,
        (lane) => this.batch.samplePositions.at(sample.uint(lane)) ?? pixelCentre,
      );
    },
    load_barycentric_at_offset: (operation, instr) => {
      const [dx, dy] = operation.source('offset');
      return this.weightsAt(instr, operation, (lane) => ({ x: 0.5 + dx.float(lane), y: 0.5 + dy.float(lane) }));
    },
    load_interpolated_input: (operation, instr) => this.interpolated(instr, operation),
    load_input: (operation, instr) => this.uninterpolated(instr, operation),
    load_per_vertex_input: (operation, instr) => this.uninterpolated(instr, operation),
    load_output: (operation, instr) => this.output(instr, operation),
    store_output: (operation, instr) => this.output(instr, operation),
  });

  private weightsAt(
    { data }: WithIndices<'interpolation'>,
    { result }: Operation,
    place: (lane: number) => Point,
  ): Step {
    const isLinear = data.interpolation === 'noperspective';
    return ({ list, count }) => {
      for (const lane of list.subarray(0, count)) {
        result[0].floats[lane] = this.batch.weightAt('i', isLinear, lane, place(lane));
        result[1].floats[lane] = this.batch.weightAt('j', isLinear, lane, place(lane));
      }
    };
  }

  private interpolated(instr: IoInstr, operation: Operation): Step {
    const wordOf = wordFinder(instr, operation, this.inputs);
    const [weightI, weightJ] = operation.source('barycentric');
    const [offset] = operation.source('offset');
    const { result } = operation;
    return ({ list, count }) => {
      const { corners, vertices } = this.batch;
      const { floats, words } = vertices;
      for (let c = 0; c < result.length; c++) {
        const [at0, at1, at2] = [corners[0] + c, corners[1] + c, corners[2] + c];
        const common = offset.isUniform ? wordOf(0) : -1;
        if (common >= 0 && words[at0 + common] === words[at1 + common] && words[at0 + common] === words[at2 + common]) {
          result[c].fill(words[at0 + common]);
          continue;
        }
        const out = result[c].floats;
        for (let i = 0; i < count; i++) {
          const lane = list[i];
          const word = common >= 0 ? common : wordOf(lane);
          const p0 = floats[at0 + word];
          const toP1 = floats[at1 + word] - p0;
          const toP2 = floats[at2 + word] - p0;
          out[lane] = word < 0 ? 0 : p0 + weightI.float(lane) * toP1 + weightJ.float(lane) * toP2;
        }
      }
    };
  }

  private uninterpolated(instr: IoInstr, operation: Operation): Step {
    const { result } = operation;
    if (instr.data.builtin === 'primitive_id' && !this.inputs.writesPrimitiveId) {
      return () => result[0].fill(this.batch.primitiveId);
    }
    const corner = operation.source('vertex').at(0);
    const [offset] = operation.source('offset');
    const step = varyingStep(instr, operation, {
      layout: this.inputs,
      vertices: () => this.batch.vertices,
      vertexOf: (lane) =>
        this.batch.corners[corner ? (corner.uint(lane) + this.batch.firstCorner) % this.batch.size : 0] /
        this.batch.vertices.stride,
    });
    return (lanes) => {
      step(lanes);
      // Once the interpreter knows that all lanes agree, it computes what follows only once.
      if (offset.isUniform && !corner) for (const column of result) column.fill(column.words[lanes.list[0]]);
    };
  }

  private output(instr: Intrinsic<'load_output' | 'store_output'>, operation: Operation): Step {
    const { builtin, location, component, range, index } = instr.data;
    const writeMask = hasIndex(instr, 'writeMask') ? instr.data.writeMask : 0;
    const [offset] = operation.source('offset');
    const value = operation.source('value');
    const { result } = operation;
    const isColor = builtin === 'none';
    const first = isColor ? 4 * (index === 0 ? location : secondSource) + component : 0;
    const length = isColor && index === 0 ? Math.min(range, maxColorTargets - location) : 1;
    return ({ list, count }) => {
      const words = isColor ? this.batch.colors : this.specialOutput(builtin);
      for (let c = 0; c < value.length + result.length; c++) {
        if (value.length > 0 && !(writeMask & (1 << c))) continue;
        for (let i = 0; i < count; i++) {
          const lane = list[i];
          if (offset.uint(lane) >= length) continue;
          const at = (first + 4 * offset.uint(lane) + c) * capacity + lane;
          if (value.length > 0) words[at] = value[c].uint(lane);
          else result[c].words[lane] = words[at];
        }
      }
    };
  }

  private specialOutput(builtin: string): Uint32Array {
    if (builtin === 'frag_depth') return new Uint32Array(this.batch.z.buffer);
    if (builtin === 'frag_stencil_ref') return this.batch.stencilReference;
    return builtin === 'sample_mask' ? this.sampleMask : this.ignored;
  }
}

const samplesBeforeTests = ({ coveredSamples, perSample, sampleId }: FragmentBatch): Uint8Array =>
  perSample ? coveredSamples.map((samples, lane) => samples & (1 << sampleId[lane])) : coveredSamples;

/** Adds to each lane the x or the y of where it is in its pixel. */
function addPositions(floats: Float32Array, batch: FragmentBatch, axis: number): void {
  for (let lane = 0; lane < batch.count; lane++)
    floats[lane] += axis === 0 ? batch.position(lane).x : batch.position(lane).y;
}

function copyFloats(columns: readonly Column[] | undefined, values: readonly ArrayLike<number>[]): void {
  columns?.forEach((column, c) => column.overwrite().floats.set(values[c]));
}

/** The weights of the primitive's vertices, in the API's order. */
function setWeights(
  columns: readonly Column[] | undefined,
  batch: FragmentBatch,
  i: Float32Array,
  j: Float32Array,
): void {
  if (!columns) return;
  const { size, firstCorner } = batch;
  const none = new Float32Array(i.length);
  const corners = size === 1 ? [none.map(() => 1)] : [i.map((weight, lane) => 1 - weight - j[lane]), i, j];
  copyFloats(
    columns,
    [0, 1, 2].map((vertex) => (vertex < size ? corners[(vertex + firstCorner) % size] : none)),
  );
}
