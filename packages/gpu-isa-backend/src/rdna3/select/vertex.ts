/** Vertex shaders, as NGG shaders in passthrough mode: the exports of primitives and vertices. */
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import { attributeRingOffset, type Varying, type VertexLaunch } from '../abi.js';
import { bufferDescriptor, ExportTarget, Flag, op, packFields } from '../isa/index.js';
import { exportedShadingRate, vertexExportConfig, vertexOutputControl } from '../isa/index.js';
import { exec, nothing } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';
import { loadDescriptorWords } from './constants.js';
import type { ControlFlow } from './control-flow.js';
import { float32 } from './float-sequences.js';
import { access, indexedBuffer } from './memory.js';
import type { Selection } from './selection.js';
import { distanceVarying } from './stage-interface.js';

const maxParameters = 32;

export function emitExport(b: Builder, target: number, words: readonly Operand[], done: boolean): void {
  const { data } = b.emit(
    op.exp,
    [],
    [0, 1, 2, 3].map((i) => words.at(i) ?? ABSENT),
    Effect.writes,
  );
  data.imm = target;
  if (done) data.flags = Flag.done;
}

/** Activates the first lanes, as many as the low six bits of `count` say. */
function activateLanes(b: Builder, count: Operand): void {
  b.control(op.s_bfm_b64, exec, count, b.zero);
}

/** Exports the wave's primitives as they came, and activates the lanes that have a vertex. */
export function startVertexShader(s: Selection, flow: ControlFlow): void {
  const { b, args } = s;
  const waveInfo = args.get('wave-info');
  activateLanes(b, b.alu(op.s_lshr_b32, waveInfo, b.constant(8)));
  flow.unlessNoLanes(() => emitExport(b, ExportTarget.prim, [args.get('primitive')], true));
  activateLanes(b, waveInfo);
}

const trimmed = (words: readonly Operand[] = []): Operand[] =>
  words.slice(0, words.findLastIndex((word) => word !== ABSENT) + 1);

function inFours(words: readonly Operand[]): Operand[][] {
  return Array.from({ length: Math.ceil(words.length / 4) }, (_, i) =>
    [0, 1, 2, 3].map((at) => words.at(4 * i + at) ?? ABSENT),
  );
}

function parametersOf({ io, shader }: Selection): Map<Varying, Operand[]> {
  const parameters = new Map<Varying, Operand[]>([...io.locations].sort(([x], [y]) => x - y));
  for (const builtin of ['clip_distance', 'cull_distance'] as const) {
    inFours(trimmed(io.builtins.get(builtin))).forEach((words, i) =>
      parameters.set(distanceVarying(builtin, 4 * i), words),
    );
  }
  const layer = io.builtins.get('layer');
  if (layer && shader.info.api === 'opengl') parameters.set('layer', layer);
  const viewport = io.builtins.get('viewport_index');
  return viewport ? parameters.set('viewport-index', viewport) : parameters;
}

function storeParameters(s: Selection, parameters: readonly Operand[][]): void {
  const { b, args } = s;
  const table = [args.get('ring-table-low'), args.get('ring-table-high')];
  const ring = loadDescriptorWords(s, table, b.zero, attributeRingOffset, 4);
  const stride = packFields(bufferDescriptor, { stride: 16 * parameters.length }, 4)[1];
  const descriptor = ring.with(1, b.alu(op.s_or_b32, ring[1], b.constant(stride)));
  const base = b.alu(op.s_lshl_b32, b.field(args.get('attribute-offset'), 0, 15), b.constant(9));
  const firstLane = b.alu(op.s_lshl_b32, b.field(args.get('wave-info'), 24, 4), b.constant(5));
  const address = indexedBuffer(b.alu(op.v_mbcnt_lo_u32_b32, b.constant(-1), firstLane), descriptor, base);
  parameters.forEach((words, index) => {
    const store = access(s, op.buffer_store_b128, address, 16 * index, [], [words]);
    store.effects = Effect.writes;
    store.data.flags |= Flag.glc;
  });
}

/** The API has the width's logarithm in bits 2-3, and the height's in 0-1. The hardware goes up to two pixels. */
function shadingRate({ b, booleans }: Selection, rate: Operand): Operand {
  const twoPixels = (low: number, side: keyof typeof exportedShadingRate): Operand => {
    const [bit] = packFields(exportedShadingRate, { [side]: 1 });
    return booleans.select(b.alu(op.v_cmp_ne_u32, b.zero, b.field(rate, low, 2)), b.constant(bit), b.zero);
  };
  return b.alu(op.v_or_b32, twoPixels(2, 'width'), twoPixels(0, 'height'));
}

export type VertexExports = Pick<VertexLaunch, 'parameters'> & {
  readonly registers: Omit<VertexLaunch['registers'], 'PGM_RSRC1' | 'PGM_RSRC2'>;
};

/** @param wanted What the fragment shader reads, if it is known. */
export function finishVertexShader(s: Selection, wanted: readonly Varying[] | undefined): VertexExports {
  const { b, io } = s;
  const parameters = [...parametersOf(s)].filter(([varying]) => wanted?.includes(varying) ?? true);
  if (parameters.length > maxParameters) throw s.unsupported(`a shader with more than ${maxParameters} output vectors`);
  if (parameters.length > 0)
    storeParameters(
      s,
      parameters.map(([, words]) => words),
    );

  if (s.options.multiview && io.builtins.size > 0) io.builtins.set('layer', [s.args.get('view-index')]);
  const names = ['point_size', 'primitive_shading_rate', 'layer', 'viewport_index'] as const;
  const [size, rate, layer, viewport] = names.map((name) => io.builtins.get(name)?.[0] ?? ABSENT);
  const place =
    viewport === ABSENT ? layer : b.alu(op.v_lshl_or_b32, viewport, b.constant(16), layer === ABSENT ? b.zero : layer);
  const miscellaneous = trimmed([size, rate === ABSENT ? rate : shadingRate(s, rate), place]);
  const [clip, cull] = [trimmed(io.builtins.get('clip_distance')), trimmed(io.builtins.get('cull_distance'))];
  const distances = inFours([...clip, ...cull].map((word) => (word === ABSENT ? b.zero : word)));
  const position = [0, 0, 0, 1].map((fallback, i) => {
    const word = io.builtins.get('position')?.[i] ?? ABSENT;
    return word === ABSENT ? float32(b, fallback) : word;
  });
  const vectors = [position, ...(miscellaneous.length > 0 ? [miscellaneous] : []), ...distances];
  // The last position export lets pixel shaders start, so parameters and all other writes must have reached memory.
  if (s.survey.writesMemory) b.control(pseudo.waitForMemory, ABSENT).data.imm = 1;
  if (parameters.length > 0 || s.survey.writesMemory) b.control(op.s_waitcnt_vscnt, ABSENT, nothing);
  vectors.forEach((words, i) => emitExport(b, ExportTarget.pos0 + i, words, i === vectors.length - 1));

  const [PA_CL_VS_OUT_CNTL] = packFields(vertexOutputControl, {
    clipDistances: (1 << clip.length) - 1,
    cullDistances: (1 << (clip.length + cull.length)) - 1,
    pointSize: +(size !== ABSENT),
    layer: +(layer !== ABSENT),
    viewportIndex: +(viewport !== ABSENT),
    shadingRate: +(rate !== ABSENT),
    miscellaneousVector: +(miscellaneous.length > 0),
    firstDistanceVector: +(distances.length > 0),
    secondDistanceVector: +(distances.length > 1),
    sideBus: +(vectors.length > 1),
  });
  const config = { lastParameter: Math.max(parameters.length - 1, 0), noParameters: +(parameters.length === 0) };
  const fourComponents = 4;
  return {
    parameters: parameters.map(([varying]) => varying),
    registers: {
      SPI_VS_OUT_CONFIG: packFields(vertexExportConfig, config)[0],
      SPI_SHADER_POS_FORMAT: vectors.reduce((format, _, i) => format | (fourComponents << (4 * i)), 0),
      PA_CL_VS_OUT_CNTL,
    },
  };
}
