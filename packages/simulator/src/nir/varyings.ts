/**
 * Where inputs and outputs lie in a vertex. Every stage has the rasterizer's layout, with an attribute for each
 * location. The outputs of a patch are one more such vertex.
 */
import { forEachInstr, hasIndex, isOneOf, type Builtin, type Intrinsic, type IoInstr, type Shader } from '@tepui/nir';
import type { Operation, Step } from '@tepui/nir/interpreter';
import { outputStores as storeOps } from '@tepui/nir/unstable';
import { UnsupportedByDevice } from '../device.js';
import { VertexWord, type VertexOutputs, type Vertices } from '../raster/executor.js';

export const PatchWord = { outerLevels: 0, innerLevels: 4 } as const;

const builtinWords: Readonly<Partial<Record<Builtin | 'none', number>>> = {
  position: VertexWord.position,
  point_size: VertexWord.pointSize,
  layer: VertexWord.layer,
  viewport_index: VertexWord.viewportIndex,
  primitive_shading_rate: VertexWord.shadingRate,
  primitive_id: VertexWord.primitiveId,
  clip_distance: VertexWord.distances,
  cull_distance: VertexWord.distances,
  tess_level_outer: PatchWord.outerLevels,
  tess_level_inner: PatchWord.innerLevels,
};

type StoreIndices = Intrinsic<'store_output' | 'store_per_vertex_output'>['data'];

export interface OutputLayout extends VertexOutputs {
  readonly writesPrimitiveId: boolean;
}

/** What each store to an output says of its place. */
export function outputStores(shader: Shader): StoreIndices[] {
  const stores: StoreIndices[] = [];
  forEachInstr(shader.entry, (instr) => isOneOf(instr, storeOps) && stores.push(instr.data));
  return stores;
}

export function outputLayout(shader: Shader): OutputLayout {
  const stores = outputStores(shader);
  const extent = (name: Builtin | 'none'): number =>
    stores.reduce(
      (end, { builtin, location, range }) => Math.max(end, builtin === name ? Math.max(location, 0) + range : 0),
      0,
    );
  return {
    attributeCount: extent('none'),
    clipDistances: extent('clip_distance'),
    cullDistances: extent('cull_distance'),
    writesPointSize: extent('point_size') > 0,
    writesPrimitiveId: extent('primitive_id') > 0,
  };
}

export function isPerPatch(data: IoInstr['data']): boolean {
  const { builtin } = data;
  return ('patch' in data && data.patch) || builtin === 'tess_level_outer' || builtin === 'tess_level_inner';
}

/** The word of a vertex that holds a component of a location or a built-in, or -1 if the vertex lacks the location. */
export function wordOf(place: number | Builtin, component: number, layout: OutputLayout): number {
  if (typeof place === 'number')
    return place < layout.attributeCount ? VertexWord.attributes + 4 * place + component : -1;
  const start = builtinWords[place];
  if (start === undefined) throw new UnsupportedByDevice(`the nir device does not have the built-in ${place}`);
  return start + component + (place === 'cull_distance' ? layout.clipDistances : 0);
}

/** The word of a vertex at which a lane's access starts, or -1 if the writer of the vertex has nothing there. */
export function wordFinder({ data }: IoInstr, operation: Operation, layout: OutputLayout): (lane: number) => number {
  const { builtin, location, component, range } = data;
  const [offset] = operation.source('offset');
  if (builtin === 'none') {
    const length = Math.min(range || Infinity, layout.attributeCount - location);
    const first = VertexWord.attributes + 4 * location + component;
    return (lane) => (offset.uint(lane) < length ? first + 4 * offset.uint(lane) : -1);
  }
  const first = wordOf(builtin, component, layout);
  return (lane) => (offset.uint(lane) < range ? first + offset.uint(lane) : -1);
}

/** Some vertices, and which of them a lane accesses: a number below 0 for none. */
export interface VertexSource {
  readonly layout: OutputLayout;
  vertices(): Vertices;
  vertexOf(lane: number): number;
}

/** Loads from a vertex, or stores to it, as the intrinsic says. Out of range a load gives 0, and a store is dropped. */
export function varyingStep(instr: IoInstr, operation: Operation, source: VertexSource): Step {
  const wordOfLane = wordFinder(instr, operation, source.layout);
  const { result } = operation;
  const value = operation.source('value');
  const writeMask = hasIndex(instr, 'writeMask') ? instr.data.writeMask : 0;
  return ({ list, count }) => {
    const { words, stride } = source.vertices();
    for (let i = 0; i < count; i++) {
      const lane = list[i];
      const vertex = source.vertexOf(lane);
      const word = wordOfLane(lane);
      const at = vertex < 0 || word < 0 ? -1 : vertex * stride + word;
      for (let c = 0; c < result.length; c++) result[c].words[lane] = at < 0 ? 0 : words[at + c];
      for (let c = 0; c < value.length; c++) if (at >= 0 && writeMask & (1 << c)) words[at + c] = value[c].uint(lane);
    }
  };
}
