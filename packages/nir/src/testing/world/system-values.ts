/** Seeded system values, which keep the relations that hardware's do. */
import type { Interpreter } from '../../interpreter/index.js';
import { systemValueShapes, type SystemValue } from '../../ir/builtins.js';
import { encodeScalar } from '../../ops/scalars.js';
import { hash, nameKey, type Seed } from './seeds.js';

export type Point = readonly [x: number, y: number];

/** From the centre of the pixel. */
// prettier-ignore
export const sampleOffsets: readonly Point[] = [[-0.125, -0.375], [0.375, -0.125], [-0.375, 0.125], [0.125, 0.375]];

const draw = ({ id }: Seed, name: string, limit: number, ...keys: number[]) =>
  Math.floor(hash(id, nameKey(name), ...keys) * limit);

export const sampleId = (seed: Seed): number => draw(seed, 'sample', sampleOffsets.length);

export function fragCoord(seed: Seed, lane: number): number[] {
  const [x, y, z, w] = [0, 1, 2, 3].map((axis) => draw(seed, 'pixel', 8, lane >> 2, axis));
  return [2 * x + (lane & 1) + 0.5, 2 * y + ((lane >> 1) & 1) + 0.5, z / 8 + (lane & 3) / 32, (w + 1) / 4];
}

/** It is the same in every stage, whatever its number of lanes, so that one may pass it on to the fragment shader. */
export const primitiveId = (seed: Seed, lane: number): number => draw(seed, 'primitive_id', 4, (lane >> 2) & 7);

type Formula = (seed: Seed, lane: number) => readonly number[];

const weights =
  (name: string): Formula =>
  (seed, lane) => {
    const [i, j] = [0, 1].map((axis) => draw(seed, name, 9, lane, axis) / 16);
    return [1 - i - j, i, j];
  };

const firstOf = (seed: Seed, name: 'base_vertex' | 'base_instance') => draw(seed, name, 3);

const formulas: Readonly<Partial<Record<SystemValue, Formula>>> = {
  base_vertex: (seed) => [firstOf(seed, 'base_vertex')],
  base_instance: (seed) => [firstOf(seed, 'base_instance')],
  vertex_id: (seed, lane) => [firstOf(seed, 'base_vertex') + (lane % (seed.isSmooth ? 2 : 4))],
  instance_id: (_, lane) => [(lane >> 2) & 1],
  instance_index: (seed, lane) => [firstOf(seed, 'base_instance') + ((lane >> 2) & 1)],
  primitive_id: (seed, lane) => [primitiveId(seed, lane)],
  patch_vertices_in: () => [4],
  tess_coord: weights('tess_coord'),
  bary_coord: weights('bary_coord'),
  bary_coord_noperspective: weights('bary_coord_noperspective'),
  point_coord: weights('point_coord'),
  frag_coord: fragCoord,
  fully_covered: (seed, lane) => [draw(seed, 'fully_covered', 2, lane)],
  front_facing: (seed, lane) => [draw(seed, 'front_facing', 2, lane >> 2)],
  sample_id: (seed) => [sampleId(seed)],
  sample_position: (seed) => sampleOffsets[sampleId(seed)].map((offset) => offset + 0.5),
  sample_mask_in: (seed, lane) => [1 + draw(seed, 'sample_mask_in', 15, lane)],
};

/** The interpreter then overwrites those that follow from a lane's position. */
export function setSystemValues(interpreter: Interpreter, seed: Seed, lanes: number, invocations: number): void {
  for (const name of Object.keys(systemValueShapes) as SystemValue[]) {
    const columns = interpreter.systemValue(name);
    if (!columns) continue;
    const isUniform = systemValueShapes[name][2] === 'uniform';
    for (let lane = 0; lane < lanes; lane++) {
      const other = name === 'invocation_id' ? lane % invocations : draw(seed, name, 4, isUniform ? 0 : lane >> 2);
      const values = formulas[name]?.(seed, lane) ?? [other];
      const type = columns.length > 1 ? 'float' : 'uint';
      columns.forEach((column, i) => column.vary().setBits(lane, encodeScalar(values[i] ?? 0, type, column.bitSize)));
    }
  }
}
