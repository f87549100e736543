/** The start of a fragment shader, and the interpolation of its inputs. */
import { byIntrinsic, constantUint, type IntrinsicInstr, type IoInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { FragmentInput, Varying } from '../abi.js';
import { op, quadPerm } from '../isa/index.js';
import { narrowTexels } from '../select/images.js';
import { constantOffset, distanceVarying } from '../select/outputs.js';
import type { Selection } from '../select/selection.js';
import { exec, m0, Tag, VGPR } from '../ssa/program.js';
import { choose, fillInCentroids, inApiOrder, vertexWeights } from './barycentrics.js';
import type { Entry } from './stage.js';

const maxAttributes = 32;

export class FragmentEntry implements Entry {
  readonly mayHaveNoLanes = false;
  /** By attribute number. */
  readonly inputs: FragmentInput[] = [];

  activate(s: Selection): void {
    const { b, survey } = s;
    // If no parameter is loaded, this is dead, and goes with the other dead scalar code.
    b.control(op.s_mov_b32, m0, s.args.get('primitive-mask'));
    if (survey.wholeQuadsUntil === undefined) return;
    b.control(b.masks.move, b.liveLanes, exec);
    b.control(b.masks.wholeQuads, exec, exec);
    s.wholeQuads = true;
  }

  begin(s: Selection): void {
    fillInCentroids(s);
  }

  read(s: Selection, instr: IntrinsicInstr): readonly Operand[] | undefined {
    return readers.get(instr.op)?.({ s, inputs: this.inputs }, instr);
  }
}

interface Reading {
  readonly s: Selection;
  readonly inputs: FragmentInput[];
}

/** The first three lanes of each quad get P0, P1 - P0 and P2 - P0, active or not. */
function loadParameter({ s, inputs }: Reading, varying: Varying, channel: number, mode: FragmentInput['mode']): number {
  let attribute = inputs.findIndex((input) => input.varying === varying && input.mode === mode);
  if (attribute < 0) attribute = inputs.push({ varying, mode }) - 1;
  if (attribute >= maxAttributes) throw s.unsupported(`a shader with more than ${maxAttributes} input vectors`);
  const parameter = s.b.program.newValue(VGPR, Tag.allLanes);
  s.b.emit(op.lds_param_load, [parameter], [], { attribute, channel });
  return parameter;
}

const fromQuadLane = ({ b }: Selection, word: Operand, lane: number): number =>
  b.dpp(op.v_mov_b32, quadPerm(lane, lane, lane, lane), word);

function interpolate(reading: Reading, varying: Varying, channel: number, weights: readonly Operand[]): Operand {
  const { s } = reading;
  const { b } = s;
  const i = weights[0];
  const j = weights[1];
  const load = (): number => loadParameter(reading, varying, channel, 'interpolated');
  if (!s.beforeDivergence || (s.args.isArgument(i) && s.args.isArgument(j))) {
    return s.withAllLanes(() => {
      const parameter = load();
      return b.alu(op.v_interp_p2_f32, parameter, j, b.alu(op.v_interp_p10_f32, parameter, i, parameter));
    });
  }
  const [origin, first, second] = s.withAllLanes(() => {
    const parameter = load();
    return [0, 1, 2].map((lane) => fromQuadLane(s, parameter, lane));
  });
  return b.alu(op.v_fma_f32, second, j, b.alu(op.v_fma_f32, first, i, origin));
}

const loadFlat = (reading: Reading, varying: Varying, channel: number): Operand =>
  reading.s.withAllLanes(() => fromQuadLane(reading.s, loadParameter(reading, varying, channel, 'flat'), 0));

/** Reads each component of an input. */
function readInput(
  s: Selection,
  instr: IoInstr,
  read: (varying: Varying, channel: number) => Operand,
): readonly Operand[] {
  const { builtin, location, component, type } = instr.data;
  const offset = constantOffset(s, instr);
  const readComponent = (i: number): Operand => {
    if (builtin === 'none') return read(location + offset, component + i);
    if (builtin === 'clip_distance' || builtin === 'cull_distance')
      return read(distanceVarying(builtin, offset), offset & 3);
    if (builtin === 'layer' && s.shader.info.api === 'opengl') return read('layer', 0);
    if (builtin === 'layer') return s.b.field(s.args.get('ancillary'), 16, 13);
    if (builtin === 'viewport_index' || builtin === 'primitive_id')
      return read(builtin === 'primitive_id' ? 'primitive-id' : 'viewport-index', 0);
    throw s.unsupported(`the input '${builtin}'`, instr);
  };
  const words: Operand[] = [];
  for (let i = 0; i < instr.components; i++) words.push(readComponent(i));
  return narrowTexels(s, words, instr, type === 'float');
}

function loadPerVertex(reading: Reading, instr: IoInstr): readonly Operand[] {
  const { s } = reading;
  const known = constantUint(instr.src(0));
  return readInput(s, instr, (varying, channel) => {
    const corners = s.withAllLanes(() => {
      const parameter = loadParameter(reading, varying, channel, 'per-vertex');
      return [0, 1, 2].map((lane) => fromQuadLane(s, parameter, lane));
    });
    const vertices = inApiOrder(s, corners);
    return known === undefined ? choose(s, s.word(instr.src(0)), vertices) : vertices[known % 3];
  });
}

const readers = byIntrinsic<Reading, readonly Operand[]>({
  load_input: (reading, instr) =>
    readInput(reading.s, instr, (varying, channel) => loadFlat(reading, varying, channel)),
  load_interpolated_input: (reading, instr) => {
    const weights = reading.s.words(instr.src(0));
    return readInput(reading.s, instr, (varying, channel) => interpolate(reading, varying, channel, weights));
  },
  load_per_vertex_input: loadPerVertex,
  load_bary_coord: ({ s }) => vertexWeights(s, 'perspectiveCentre'),
  load_bary_coord_noperspective: ({ s }) => vertexWeights(s, 'linearCentre'),
  load_point_coord: (reading) => {
    const weights = [0, 1].map((index) => reading.s.args.get('perspectiveCentre', index));
    return [0, 1].map((channel) => interpolate(reading, 'point-coord', channel, weights));
  },
  load_primitive_id: (reading) => [loadFlat(reading, 'primitive-id', 0)],
});
