/** Fragment shaders: interpolation, derivatives, and helper lanes. */
import { constantUint, type IoInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { FragmentInput, Varying } from '../abi.js';
import { op, quadPerm } from '../isa/index.js';
import { exec, liveLanes, m0, Tag, VGPR } from '../ssa/program.js';
import { choose, fillInCentroids, inApiOrder, vertexWeights } from './barycentrics.js';
import { resize } from './conversions.js';
import { narrowTexels } from './images.js';
import type { Selection, Selector, Selectors } from './selection.js';
import { constantOffset, distanceVarying } from './stage-interface.js';

const maxAttributes = 32;

export function startFragmentShader(s: Selection): void {
  const { b, survey } = s;
  // If no parameter is loaded, this is dead, and goes with the other dead scalar code.
  b.control(op.s_mov_b32, m0, s.args.get('primitive-mask'));
  if (survey.wholeQuadsUntil !== undefined) {
    b.control(op.s_mov_b32, liveLanes, exec);
    b.control(op.s_wqm_b32, exec, exec);
    s.wholeQuads = true;
  }
  fillInCentroids(s);
}

/** The first three lanes of each quad get P0, P1 - P0 and P2 - P0, active or not. */
function loadParameter(s: Selection, varying: Varying, channel: number, mode: FragmentInput['mode']): number {
  const { inputs } = s.io;
  let attribute = inputs.findIndex((input) => input.varying === varying && input.mode === mode);
  if (attribute < 0) attribute = inputs.push({ varying, mode }) - 1;
  if (attribute >= maxAttributes) throw s.unsupported(`a shader with more than ${maxAttributes} input vectors`);
  const parameter = s.b.program.newValue(VGPR, Tag.allLanes);
  s.b.emit(op.lds_param_load, [parameter], []).data.offset = 4 * attribute + channel;
  return parameter;
}

const fromQuadLane = ({ b }: Selection, word: Operand, lane: number): number =>
  b.dpp(op.v_mov_b32, quadPerm(lane, lane, lane, lane), word);

function interpolate(s: Selection, varying: Varying, channel: number, [i, j]: readonly Operand[]): Operand {
  const { b } = s;
  const load = (): number => loadParameter(s, varying, channel, 'interpolated');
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

const loadFlat = (s: Selection, varying: Varying, channel: number): Operand =>
  s.withAllLanes(() => fromQuadLane(s, loadParameter(s, varying, channel, 'flat'), 0));

/** Reads each component of an input. */
function readInput(
  s: Selection,
  instr: IoInstr,
  read: (varying: Varying, channel: number) => Operand,
): readonly Operand[] {
  const { builtin, location, component, type } = instr.data;
  const offset = constantOffset(s, instr);
  const words = Array.from({ length: instr.components }, (_, i) => {
    if (builtin === 'none') return read(location + offset, component + i);
    if (builtin === 'clip_distance' || builtin === 'cull_distance')
      return read(distanceVarying(builtin, offset), offset & 3);
    if (builtin === 'layer' && s.shader.info.api === 'opengl') return read('layer', 0);
    if (builtin === 'layer') return s.b.field(s.args.get('ancillary'), 16, 13);
    if (builtin === 'viewport_index' || builtin === 'primitive_id')
      return read(builtin === 'primitive_id' ? 'primitive-id' : 'viewport-index', 0);
    throw s.unsupported(`the input '${builtin}'`, instr);
  });
  return narrowTexels(s, words, instr, type === 'float');
}

export const loadFlatInput: Selector<IoInstr> = (s, instr) =>
  readInput(s, instr, (varying, channel) => loadFlat(s, varying, channel));

function loadPerVertex(s: Selection, instr: IoInstr): readonly Operand[] {
  const known = constantUint(instr.src(0));
  return readInput(s, instr, (varying, channel) => {
    const corners = s.withAllLanes(() => {
      const parameter = loadParameter(s, varying, channel, 'per-vertex');
      return [0, 1, 2].map((lane) => fromQuadLane(s, parameter, lane));
    });
    const vertices = inApiOrder(s, corners);
    return known === undefined ? choose(s, s.word(instr.src(0)), vertices) : vertices[known % 3];
  });
}

/** The difference between the lanes that two quad patterns choose. */
const derivative =
  (from: number, to: number): Selector =>
  (s, instr) =>
    s.words(instr.src(0)).map((word) => {
      const { b } = s;
      if (instr.bitSize === 64) throw s.unsupported('the derivative of a double', instr);
      if (b.isScalar(word)) return b.zero;
      const [single] = resize(b, [word], instr.bitSize, 32);
      const difference = (): Operand => b.dpp(op.v_sub_f32, to, single, b.dpp(op.v_mov_b32, from, single));
      return resize(b, [s.args.isArgument(single) ? s.withAllLanes(difference) : difference()], 32, instr.bitSize)[0];
    });

const coarseX = derivative(quadPerm(0, 0, 0, 0), quadPerm(1, 1, 1, 1));
const coarseY = derivative(quadPerm(0, 0, 0, 0), quadPerm(2, 2, 2, 2));
const isHelper: Selector = (s) => [s.wholeQuads ? s.b.alu(op.s_xor_b32, liveLanes, s.b.constant(-1)) : s.b.zero];

export const fragmentSelectors: Selectors = {
  load_interpolated_input: (s, instr) =>
    readInput(s, instr, (varying, channel) => interpolate(s, varying, channel, s.words(instr.src(0)))),
  load_per_vertex_input: loadPerVertex,
  load_bary_coord: vertexWeights('perspectiveCentre'),
  load_bary_coord_noperspective: vertexWeights('linearCentre'),
  load_point_coord: (s) => {
    const weights = [0, 1].map((index) => s.args.get('perspectiveCentre', index));
    return [0, 1].map((channel) => interpolate(s, 'point-coord', channel, weights));
  },
  load_primitive_id: (s) => [loadFlat(s, 'primitive-id', 0)],
  load_helper_invocation: isHelper,
  is_helper_invocation: isHelper,
  ddx: coarseX,
  ddy: coarseY,
  ddx_coarse: coarseX,
  ddy_coarse: coarseY,
  ddx_fine: derivative(quadPerm(0, 0, 2, 2), quadPerm(1, 1, 3, 3)),
  ddy_fine: derivative(quadPerm(0, 1, 0, 1), quadPerm(2, 3, 2, 3)),
};
