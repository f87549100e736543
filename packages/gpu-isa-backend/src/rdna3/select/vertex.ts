/** Vertex shaders, as NGG shaders in passthrough mode: attribute fetch, and the exports of primitives and vertices. */
import { CompileError } from '@tepui/core';
import type { IntrinsicInstr } from '@tepui/nir';
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import { attributeRingOffset, type Varying, type VertexAttribute, type VertexLaunch } from '../abi.js';
import { bufferDescriptor, bufferFormatNames, ExportTarget, Flag, op, packFields } from '../isa/index.js';
import { vertexExportConfig, vertexOutputControl } from '../isa/index.js';
import { exec, nothing, SGPR, VGPR, type Block, type Instr } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';
import { loadDescriptorWords } from './constants.js';
import type { ControlFlow } from './control-flow.js';
import { float32 } from './float-sequences.js';
import { loadFormatted, narrowTexels } from './images.js';
import { access, indexedBuffer } from './memory.js';
import type { Selection } from './selection.js';
import { constantOffset, distanceVarying } from './stage-interface.js';

const typedLoads = [
  op.tbuffer_load_format_x,
  op.tbuffer_load_format_xy,
  op.tbuffer_load_format_xyz,
  op.tbuffer_load_format_xyzw,
];
const wordLoads = [op.buffer_load_b32, op.buffer_load_b64, op.buffer_load_b96, op.buffer_load_b128];
const maxParameters = 32;
const maxAttributeOffset = 4080;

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

/** Attribute loads are the same wherever they stand, so what they share is computed once, at the start. */
export class VertexFetch {
  private readonly descriptors: number[][] = [];
  private readonly indices = new Map<number | undefined, Operand>();
  private readonly table: Operand[];
  private readonly start: { readonly block: Block; readonly marker: Instr };

  constructor(private readonly s: Selection) {
    this.table = s.args.pointer(s.args.get('vertex-buffers'));
    this.start = { block: s.b.block, marker: s.b.emit(pseudo.fence, [], []) };
  }

  load(instr: IntrinsicInstr): readonly Operand[] {
    const { s } = this;
    const { b } = s;
    const { component, type } = instr.data;
    const location = instr.data.location + constantOffset(s, instr);
    const attribute = s.options.vertexAttributes?.find((candidate) => candidate.location === location);
    const descriptor = this.descriptor(attribute ? { binding: attribute.binding } : { location });
    const index = this.index(attribute?.divisor);
    const wanted = component + instr.components;
    let words: readonly Operand[] = b.values(VGPR, wanted);
    if (attribute) words = this.loadDeclared(attribute, descriptor, index, wanted, type === 'float');
    else loadFormatted(s, words, wanted, descriptor, index);
    return narrowTexels(s, words.slice(component), instr, type === 'float');
  }

  private loadDeclared(
    attribute: VertexAttribute,
    descriptor: number[],
    index: Operand,
    wanted: number,
    isFloat: boolean,
  ): Operand[] {
    const { s } = this;
    const { b } = s;
    const { format, offset, location } = attribute;
    const number = (bufferFormatNames as readonly string[]).indexOf(format);
    if (number < 0)
      throw CompileError.of(
        'invalid',
        `the vertex attribute at location ${location} has the unknown format '${format}'`,
      );
    const widths = format.split('_').slice(0, -1);
    const loaded = b.values(VGPR, Math.min(wanted, widths.length));
    const isPlain = widths.every((width) => width === '32');
    const far = offset > maxAttributeOffset ? b.copy(b.constant(offset), SGPR) : b.zero;
    const address = indexedBuffer(index, descriptor, far);
    const load = access(
      s,
      (isPlain ? wordLoads : typedLoads)[loaded.length - 1],
      address,
      far === b.zero ? offset : 0,
      [loaded],
      [],
    );
    if (!isPlain) load.data.imm = number;
    return [
      ...loaded,
      ...[b.zero, b.zero, b.zero, isFloat ? float32(b, 1) : b.constant(1)].slice(loaded.length, wanted),
    ];
  }

  private descriptor(entry: VertexLaunch['vertexBuffers'][number]): number[] {
    const { s } = this;
    const { vertexBuffers } = s.io;
    let slot = vertexBuffers.findIndex((known) => JSON.stringify(known) === JSON.stringify(entry));
    if (slot < 0) slot = vertexBuffers.push(entry) - 1;
    const load = (): number[] => loadDescriptorWords(s, this.table, s.b.zero, 16 * slot, 4);
    return 'binding' in entry ? (this.descriptors[slot] ??= this.atStart(load)) : load();
  }

  private index(divisor: number | undefined): Operand {
    const { b, args } = this.s;
    const compute = (): Operand => {
      if (divisor === undefined) return b.alu(op.v_add_nc_u32, args.get('base-vertex'), args.get('vertex-id'));
      if (divisor === 0) return args.get('base-instance');
      return b.alu(op.v_add_nc_u32, args.get('base-instance'), divide(b, args.get('instance-id'), divisor));
    };
    const index = this.indices.get(divisor) ?? this.atStart(compute);
    this.indices.set(divisor, index);
    return index;
  }

  private atStart<T>(build: () => T): T {
    return this.s.b.within(this.start.block, this.start.marker, build);
  }
}

/** Exact for an instance number below 2^31. */
function divide(b: Builder, dividend: Operand, divisor: number): Operand {
  if (divisor === 1) return dividend;
  const shift = 32 - Math.clz32(divisor - 1);
  const multiplier = Number((1n << BigInt(31 + shift)) / BigInt(divisor)) + 1;
  return b.alu(op.v_lshrrev_b32, b.constant(shift - 1), b.alu(op.v_mul_hi_u32, b.constant(multiplier), dividend));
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

/** The hardware wants 1 for two pixels, at bit 2 for x and bit 4 for y. The API has bits 2-3 for x, and 0-1 for y. */
function shadingRate({ b, booleans }: Selection, rate: Operand): Operand {
  const [x, y] = [2, 0].map((low, axis) =>
    booleans.select(b.alu(op.v_cmp_ne_u32, b.zero, b.field(rate, low, 2)), b.constant(4 << (2 * axis)), b.zero),
  );
  return b.alu(op.v_or_b32, x, y);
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
  // The last position export lets pixel shaders start, so the parameters must have reached memory.
  if (parameters.length > 0) b.control(op.s_waitcnt_vscnt, ABSENT, nothing);
  vectors.forEach((words, i) => emitExport(b, ExportTarget.pos0 + i, words, i === vectors.length - 1));

  const [PA_CL_VS_OUT_CNTL] = packFields(vertexOutputControl, {
    clipDistances: (1 << clip.length) - 1,
    cullDistances: ((1 << cull.length) - 1) << clip.length,
    pointSize: +(size !== ABSENT),
    layer: +(layer !== ABSENT),
    viewportIndex: +(viewport !== ABSENT),
    shadingRate: +(rate !== ABSENT),
    miscellaneousVector: +(miscellaneous.length > 0),
    firstDistanceVector: +(distances.length > 0),
    secondDistanceVector: +(distances.length > 1),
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
