import type { Value } from '../ir/instr.js';
import { intrinsics } from '../ops/intrinsics.js';
import { rayQueryPartType, rayQueryProperties, type RayQueryProperty } from '../ops/ray-query-properties.js';
import type { Builder } from './builder.js';

/** A property of a ray query: one value, or one for each column of a matrix or element of an array. */
export function loadRayQuery(b: Builder, query: Value, property: RayQueryProperty, committed: boolean): Value[] {
  const row = rayQueryProperties[property];
  const { rows, bitSize } = rayQueryPartType(row);
  return Array.from({ length: row.columns ?? row.elements ?? 1 }, (_, column) =>
    b.intrinsic(intrinsics.ray_query_load, [query], { property, committed, column }, rows, bitSize),
  );
}
