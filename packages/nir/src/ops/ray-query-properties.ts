/** What can be asked of a ray query. Both front ends, the SPIR-V back end and the interpreter go by this table. */
import { arrayType, numericType, type NumericType, type Type } from '@tepui/core';

/** A row of `rayQueryProperties`. */
export interface RayQueryPropertyInfo {
  /** Khronos' name for it, after `rayQuery` and before the vendor's suffix. */
  readonly stem: string;
  /** The type of the value, or of each of its columns. */
  readonly base: 'bool' | 'int' | 'uint' | 'float';
  readonly rows?: number;
  /** It is a matrix of so many columns, or an array of so many elements. */
  readonly columns?: number;
  readonly elements?: number;
  /** There is only one, and not one each for the candidate and for the committed hit. */
  readonly single?: true;
  /** What brings it, if the basic extension does not. */
  readonly extension?: 'position-fetch' | 'clusters' | 'spheres' | 'swept-spheres';
}

const vec3 = { base: 'float', rows: 3 } as const;

// prettier-ignore
const rows = {
  flags: { stem: 'GetRayFlags', base: 'uint', single: true },
  't-min': { stem: 'GetRayTMin', base: 'float', single: true },
  'world-origin': { stem: 'GetWorldRayOrigin', ...vec3, single: true },
  'world-direction': { stem: 'GetWorldRayDirection', ...vec3, single: true },
  'is-opaque-box': { stem: 'GetIntersectionCandidateAABBOpaque', base: 'bool', single: true },
  type: { stem: 'GetIntersectionType', base: 'uint' },
  t: { stem: 'GetIntersectionT', base: 'float' },
  'custom-index': { stem: 'GetIntersectionInstanceCustomIndex', base: 'int' },
  instance: { stem: 'GetIntersectionInstanceId', base: 'int' },
  'record-offset': { stem: 'GetIntersectionInstanceShaderBindingTableRecordOffset', base: 'uint' },
  geometry: { stem: 'GetIntersectionGeometryIndex', base: 'int' },
  primitive: { stem: 'GetIntersectionPrimitiveIndex', base: 'int' },
  barycentrics: { stem: 'GetIntersectionBarycentrics', base: 'float', rows: 2 },
  'front-face': { stem: 'GetIntersectionFrontFace', base: 'bool' },
  'object-origin': { stem: 'GetIntersectionObjectRayOrigin', ...vec3 },
  'object-direction': { stem: 'GetIntersectionObjectRayDirection', ...vec3 },
  'object-to-world': { stem: 'GetIntersectionObjectToWorld', ...vec3, columns: 4 },
  'world-to-object': { stem: 'GetIntersectionWorldToObject', ...vec3, columns: 4 },
  'triangle-positions': { stem: 'GetIntersectionTriangleVertexPositions', ...vec3, elements: 3, extension: 'position-fetch' },
  cluster: { stem: 'GetIntersectionClusterId', base: 'int', extension: 'clusters' },
  'is-sphere': { stem: 'IsSphereHit', base: 'bool', extension: 'spheres' },
  'sphere-position': { stem: 'GetIntersectionSpherePosition', ...vec3, extension: 'spheres' },
  'sphere-radius': { stem: 'GetIntersectionSphereRadius', base: 'float', extension: 'spheres' },
  'is-lss': { stem: 'IsLSSHit', base: 'bool', extension: 'swept-spheres' },
  'lss-positions': { stem: 'GetIntersectionLSSPositions', ...vec3, elements: 2, extension: 'swept-spheres' },
  'lss-radii': { stem: 'GetIntersectionLSSRadii', base: 'float', elements: 2, extension: 'swept-spheres' },
  'lss-hit-value': { stem: 'GetIntersectionLSSHitValue', base: 'float', extension: 'swept-spheres' },
} as const;

/** Something that `ray_query_load` can give. */
// prettier-ignore
export type RayQueryProperty =
  | 'flags' | 't-min' | 'world-origin' | 'world-direction' | 'is-opaque-box' | 'type' | 't' | 'custom-index' | 'instance'
  | 'record-offset' | 'geometry' | 'primitive' | 'barycentrics' | 'front-face' | 'object-origin' | 'object-direction'
  | 'object-to-world' | 'world-to-object' | 'triangle-positions' | 'cluster' | 'is-sphere' | 'sphere-position'
  | 'sphere-radius' | 'is-lss' | 'lss-positions' | 'lss-radii' | 'lss-hit-value';

export const rayQueryProperties: Readonly<Record<RayQueryProperty, RayQueryPropertyInfo>> = rows;

/** Each property, with its row. */
export const eachRayQueryProperty = () => Object.entries(rows) as [RayQueryProperty, RayQueryPropertyInfo][];

/** What one `ray_query_load` gives: the value, or one of its columns or elements. */
export function rayQueryPartType({ base, rows: components }: RayQueryPropertyInfo): NumericType {
  return numericType(base, components);
}

export function rayQueryType(row: RayQueryPropertyInfo): Type {
  return row.elements ? arrayType(rayQueryPartType(row), row.elements) : numericType(row.base, row.rows, row.columns);
}

/** The name of its function in GLSL, or of its instruction in SPIR-V, where Khronos' own have another suffix. */
export function rayQueryName({ stem, extension }: RayQueryPropertyInfo, language: 'glsl' | 'spirv'): string {
  const isNvidias = extension !== undefined && extension !== 'position-fetch';
  return language === 'glsl'
    ? `rayQuery${stem}${isNvidias ? 'NV' : 'EXT'}`
    : `RayQuery${stem}${isNvidias ? 'NV' : 'KHR'}`;
}
