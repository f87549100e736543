/** The end of the last shader before the rasterizer: its parameters go to the attribute ring, and its positions are exported. */
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import { attributeRingOffset, type Varying, type VertexLaunch } from '../abi.js';
import { bufferDescriptor, ExportTarget, Flag, op, packWord } from '../isa/index.js';
import { exportedShadingRate, vertexExportConfig, vertexOutputControl } from '../isa/index.js';
import { float32 } from '../select/float-sequences.js';
import { ringDescriptor } from '../select/groups.js';
import { access, indexedBuffer } from '../select/memory.js';
import { distanceVarying } from '../select/outputs.js';
import type { Selection } from '../select/selection.js';
import { nothing } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import { emitExport } from './export-formats.js';
import type { Exit } from './stage.js';

const maxParameters = 32;

function trimmed(words: readonly Operand[] = []): Operand[] {
  let length = words.length;
  while (length > 0 && words[length - 1] === ABSENT) length--;
  return words.slice(0, length);
}

function inFours(words: readonly Operand[]): Operand[][] {
  const fours: Operand[][] = [];
  for (let first = 0; first < words.length; first += 4)
    fours.push([0, 1, 2, 3].map((i) => words.at(first + i) ?? ABSENT));
  return fours;
}

interface Parameter {
  readonly varying: Varying;
  readonly words: readonly Operand[];
}

function parametersOf({ outputs: { locations, builtins }, shader }: Selection): Parameter[] {
  const parameters: Parameter[] = [];
  locations.forEach((words, varying) => parameters.push({ varying, words }));
  if (parameters.length > 1) parameters.sort((x, y) => Number(x.varying) - Number(y.varying));
  for (const builtin of ['clip_distance', 'cull_distance'] as const) {
    const distances = builtins.get(builtin);
    if (distances)
      inFours(trimmed(distances)).forEach((words, i) =>
        parameters.push({ varying: distanceVarying(builtin, 4 * i), words }),
      );
  }
  const layer = builtins.get('layer');
  if (layer && shader.info.api === 'opengl') parameters.push({ varying: 'layer', words: layer });
  const viewport = builtins.get('viewport_index');
  if (viewport) parameters.push({ varying: 'viewport-index', words: viewport });
  const id = builtins.get('primitive_id');
  if (id) parameters.push({ varying: 'primitive-id', words: id });
  return parameters;
}

function storeParameters(s: Selection, parameters: readonly Parameter[]): void {
  const { b, args } = s;
  const ring = ringDescriptor(s, attributeRingOffset);
  const stride = (16 * parameters.length) << (bufferDescriptor.stride[0] - 32);
  const descriptor = ring.with(1, b.alu(op.s_or_b32, ring[1], b.constant(stride)));
  const base = b.alu(op.s_lshl_b32, b.field(args.get('attribute-offset'), 0, 15), b.constant(9));
  const firstLane = b.alu(
    op.s_lshl_b32,
    b.field(args.get('wave-info'), 24, 4),
    b.constant(Math.log2(b.program.chip.waveSize)),
  );
  const address = indexedBuffer(b.laneIndex(firstLane), descriptor, base);
  parameters.forEach(({ words }, index) => {
    const store = access(s, op.buffer_store_b128, address, 16 * index, [], [words]);
    store.effects = Effect.writes;
    store.data.flags |= Flag.glc;
  });
}

/** The API has the width's logarithm in bits 2-3, and the height's in 0-1. The hardware goes up to two pixels. */
function shadingRate({ b, booleans }: Selection, rate: Operand): Operand {
  const twoPixels = (low: number, side: keyof typeof exportedShadingRate): Operand => {
    const bit = packWord(exportedShadingRate, { [side]: 1 });
    return booleans.select(b.alu(op.v_cmp_ne_u32, b.zero, b.field(rate, low, 2)), b.constant(bit), b.zero);
  };
  return b.alu(op.v_or_b32, twoPixels(2, 'width'), twoPixels(0, 'height'));
}

export type VertexExports = Pick<VertexLaunch, 'parameters'> & {
  readonly registers: Pick<
    VertexLaunch['registers'],
    'SPI_VS_OUT_CONFIG' | 'SPI_SHADER_POS_FORMAT' | 'PA_CL_VS_OUT_CNTL'
  >;
};

/** @param wanted What the fragment shader reads, if it is known. */
export const vertexExit = (wanted: readonly Varying[] | undefined): Exit<VertexExports> => ({
  end: (s) => exportVertex(s, wanted),
});

function exportVertex(s: Selection, wanted: readonly Varying[] | undefined): VertexExports {
  const { b, outputs } = s;
  const parameters = parametersOf(s).filter(({ varying }) => wanted?.includes(varying) ?? true);
  if (parameters.length > maxParameters) throw s.unsupported(`a shader with more than ${maxParameters} output vectors`);
  if (parameters.length > 0) storeParameters(s, parameters);

  if (s.options.multiview && outputs.builtins.size > 0) outputs.builtins.set('layer', [s.args.get('view-index')]);
  const names = ['point_size', 'primitive_shading_rate', 'layer', 'viewport_index'] as const;
  const [size, rate, layer, viewport] = names.map((name) => outputs.builtins.get(name)?.[0] ?? ABSENT);
  const place =
    viewport === ABSENT ? layer : b.alu(op.v_lshl_or_b32, viewport, b.constant(16), layer === ABSENT ? b.zero : layer);
  const miscellaneous = trimmed([size, rate === ABSENT ? rate : shadingRate(s, rate), place]);
  const [clip, cull] = [trimmed(outputs.builtins.get('clip_distance')), trimmed(outputs.builtins.get('cull_distance'))];
  const distances = inFours([...clip, ...cull].map((word) => (word === ABSENT ? b.zero : word)));
  const position = [0, 0, 0, 1].map((fallback, i) => {
    const word = outputs.builtins.get('position')?.[i] ?? ABSENT;
    return word === ABSENT ? float32(b, fallback) : word;
  });
  const vectors = [position, ...(miscellaneous.length > 0 ? [miscellaneous] : []), ...distances];
  // The last position export lets pixel shaders start, so parameters and all other writes must have reached memory.
  if (s.survey.writesMemory) b.fence(pseudo.waitForLoads);
  if (parameters.length > 0 || s.survey.writesMemory) b.fence(op.s_waitcnt_vscnt, nothing);
  vectors.forEach((words, i) => emitExport(b, ExportTarget.pos0 + i, words, i === vectors.length - 1));

  const PA_CL_VS_OUT_CNTL = packWord(vertexOutputControl, {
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
    parameters: parameters.map(({ varying }) => varying),
    registers: {
      SPI_VS_OUT_CONFIG: packWord(vertexExportConfig, config),
      SPI_SHADER_POS_FORMAT: vectors.reduce((format, _, i) => format | (fourComponents << (4 * i)), 0),
      PA_CL_VS_OUT_CNTL,
    },
  };
}
