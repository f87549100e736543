/** Fragment shaders: interpolation, derivatives, helper lanes, and the exports of colour and depth. */
import { constantUint, type IntrinsicInstr } from '@tepui/nir';
import { ABSENT, type Operand } from '../../machine/index.js';
import type { Format, FragmentInput, FragmentLaunch, Varying } from '../abi.js';
import { depthShaderControl, ExportFormat, ExportTarget, op, packFields, quadPerm, type Opcode } from '../isa/index.js';
import { exec, liveLanes, m0, Tag, VGPR } from '../ssa/program.js';
import { resize } from './conversions.js';
import { narrowTexels } from './images.js';
import type { Selection, Selector } from './selection.js';
import { constantOffset, distanceVarying } from './stage-interface.js';
import { emitExport } from './vertex.js';

const maxAttributes = 32;
const maxColorTargets = 8;

export function startFragmentShader(s: Selection): void {
  const { b, survey } = s;
  // If no parameter is loaded, this is dead, and goes with the other dead scalar code.
  b.control(op.s_mov_b32, m0, s.args.get('primitive-mask'));
  if (survey.wholeQuadsUntil === undefined) return;
  if (s.tracksLiveLanes) b.control(op.s_mov_b32, liveLanes, exec);
  b.control(op.s_wqm_b32, exec, exec);
  s.wholeQuads = true;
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
  instr: IntrinsicInstr,
  read: (varying: Varying, channel: number) => Operand,
): readonly Operand[] {
  const { builtin, location, component, type } = instr.data;
  const offset = constantOffset(s, instr);
  const words = Array.from({ length: instr.components }, (_, i) => {
    if (builtin === 'none') return read(location + offset, component + i);
    if (builtin === 'clip_distance' || builtin === 'cull_distance')
      return read(distanceVarying(builtin, offset), offset & 3);
    if (builtin === 'layer') return s.b.field(s.args.get('ancillary'), 16, 13);
    if (builtin === 'viewport_index' || builtin === 'primitive_id')
      return read(builtin === 'primitive_id' ? 'primitive-id' : 'viewport-index', 0);
    throw s.unsupported(`the input '${builtin}'`, instr);
  });
  return narrowTexels(s, words, instr, type === 'float');
}

export const loadFlatInput: Selector = (s, instr) =>
  readInput(s, instr, (varying, channel) => loadFlat(s, varying, channel));

function loadPerVertex(s: Selection, instr: IntrinsicInstr): readonly Operand[] {
  const { b, booleans } = s;
  const known = constantUint(instr.src(0));
  return readInput(s, instr, (varying, channel) => {
    const corners = s.withAllLanes(() => {
      const parameter = loadParameter(s, varying, channel, 'per-vertex');
      return (known === undefined ? [0, 1, 2] : [known & 3]).map((lane) => fromQuadLane(s, parameter, lane));
    });
    return corners.reduce((chosen, corner, i) =>
      booleans.select(b.alu(op.v_cmp_eq_u32, b.constant(i), s.word(instr.src(0))), corner, chosen),
    );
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

export const fragmentSelectors = {
  load_interpolated_input: (s, instr) =>
    readInput(s, instr, (varying, channel) => interpolate(s, varying, channel, s.words(instr.src(0)))),
  load_per_vertex_input: loadPerVertex,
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
} satisfies Record<string, Selector>;

/** The narrowest export format that loses nothing of a target's. */
function exportFormatFor(format: Format): keyof typeof ExportFormat {
  const parts = format.split('_');
  const kind = parts.pop();
  const bits = Math.max(...parts.map(Number));
  if (bits > 16) return parts.length === 1 ? 'r32' : parts.length === 2 ? 'gr32' : 'abgr32';
  if (kind === 'UINT' || kind === 'SINT') return kind === 'UINT' ? 'uint16' : 'sint16';
  if (bits < 16 || kind === 'FLOAT') return 'float16';
  return kind === 'UNORM' ? 'unorm16' : kind === 'SNORM' ? 'snorm16' : 'abgr32';
}

/** What packs two channels into a word. */
const packers: Partial<Record<keyof typeof ExportFormat, Opcode>> = {
  float16: op.v_cvt_pk_rtz_f16_f32,
  unorm16: op.v_cvt_pk_norm_u16_f32,
  snorm16: op.v_cvt_pk_norm_i16_f32,
  uint16: op.v_cvt_pk_u16_u32,
  sint16: op.v_cvt_pk_i16_i32,
};
const channelCounts: Partial<Record<keyof typeof ExportFormat, number>> = { r32: 1, gr32: 2 };

export type FragmentExports = Pick<
  FragmentLaunch['registers'],
  'SPI_SHADER_Z_FORMAT' | 'SPI_SHADER_COL_FORMAT' | 'CB_SHADER_MASK' | 'DB_SHADER_CONTROL'
>;

export function finishFragmentShader(s: Selection): FragmentExports {
  const { b, io, survey } = s;
  const exports: [target: number, words: readonly Operand[]][] = [];
  const [depth, stencil, mask] = (['frag_depth', 'frag_stencil_ref', 'sample_mask'] as const).map(
    (name) => io.builtins.get(name)?.[0] ?? ABSENT,
  );
  let depthFormat: number = depth === ABSENT ? ExportFormat.none : ExportFormat.r32;
  if (stencil !== ABSENT || mask !== ABSENT) depthFormat = mask === ABSENT ? ExportFormat.gr32 : ExportFormat.abgr32;
  if (depthFormat !== ExportFormat.none) exports.push([ExportTarget.mrtz, [depth, stencil, mask]]);

  let colorFormat = 0;
  let colorMask = 0;
  for (let target = 0; target < maxColorTargets; target++) {
    const words = io.locations.get(target);
    const declared = s.options.colorFormats ? s.options.colorFormats.at(target) : '32_32_32_32_FLOAT';
    if (!words || !declared) continue;
    const format = exportFormatFor(declared);
    const packer = packers[format];
    const channels = channelCounts[format] ?? 4;
    const defined = words.map((word) => (word === ABSENT ? b.zero : word));
    exports.push([
      ExportTarget.mrt0 + target,
      packer ? [0, 2].map((i) => b.alu(packer, defined[i], defined[i + 1])) : words.slice(0, channels),
    ]);
    colorFormat |= ExportFormat[format] << (4 * target);
    colorMask |= ((1 << channels) - 1) << (4 * target);
  }
  // A wave must end with an export, which also tells what was discarded.
  if (exports.length === 0) exports.push([ExportTarget.mrt0, []]);
  exports.forEach(([target, words], i) => emitExport(b, target, words, i === exports.length - 1));

  const early = s.shader.info.earlyFragmentTests ?? false;
  const [DB_SHADER_CONTROL] = packFields(depthShaderControl, {
    exportsDepth: +(depth !== ABSENT),
    exportsStencil: +(stencil !== ABSENT),
    exportsSampleMask: +(mask !== ABSENT),
    kill: +survey.discards,
    order: +(early || !survey.writesMemory),
    runsOnHierarchyFail: +(survey.writesMemory && !early),
    runsOnNoOp: +survey.writesMemory,
    depthBeforeShader: +early,
  });
  return {
    SPI_SHADER_Z_FORMAT: depthFormat,
    SPI_SHADER_COL_FORMAT: colorFormat >>> 0,
    CB_SHADER_MASK: colorMask >>> 0,
    DB_SHADER_CONTROL,
  };
}
