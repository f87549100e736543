/** Finds where a ray meets a scene, by trying each of its triangles and boxes in turn. */

/** A scene for ray queries: what Vulkan calls a top-level acceleration structure. */
export interface AccelerationStructure {
  readonly instances: readonly RayInstance[];
}

/** Some geometry, placed in a scene. */
export interface RayInstance {
  readonly geometries: readonly RayGeometry[];
  /** From the object's space to the world's: four columns of three numbers. By default they are the same. */
  readonly transform?: readonly number[];
  /** A ray sees it if its cull mask has one of these bits. By default 0xff. */
  readonly mask?: number;
  readonly customIndex?: number;
  readonly recordOffset?: number;
}

/** A list of primitives of one kind. */
export interface RayGeometry {
  readonly kind: 'triangles' | 'boxes';
  /** Three coordinates for each point: a triangle's three corners, or a box's least and its greatest. */
  readonly points: readonly number[];
  /** A hit on an opaque triangle is committed without asking the shader. */
  readonly opaque?: boolean;
}

export type Vector = readonly number[];

export interface Ray {
  readonly flags: number;
  readonly cullMask: number;
  readonly origin: Vector;
  readonly direction: Vector;
  readonly tMin: number;
  readonly tMax: number;
}

// prettier-ignore
export const RayFlag = {
  opaque: 1, noOpaque: 2, terminateOnFirstHit: 4, cullBackFacing: 16, cullFrontFacing: 32, cullOpaque: 64,
  cullNoOpaque: 128, skipTriangles: 256, skipBoxes: 512,
} as const;

/** An instance, as a ray sees it. */
interface Placement {
  readonly instance: RayInstance;
  readonly instanceId: number;
  readonly objectToWorld: readonly Vector[];
  readonly worldToObject: readonly Vector[];
  /** The ray, in the object's space. */
  readonly origin: Vector;
  readonly direction: Vector;
}

export interface Hit extends Placement, Crossing {
  readonly geometry: number;
  readonly primitive: number;
  readonly points: readonly Vector[];
  readonly isBox: boolean;
  readonly isOpaque: boolean;
}

interface Crossing {
  /** For a box, where the ray enters it. */
  readonly t: number;
  readonly barycentrics: Vector;
  readonly isFrontFace: boolean;
}

const identity = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const axes = [0, 1, 2];

const minus = (a: Vector, b: Vector): Vector => axes.map((i) => a[i] - b[i]);
const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vector, b: Vector): Vector =>
  axes.map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

function groups<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.floor(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** `w` is 1 for a point, and 0 for a direction. */
const transformed = (columns: readonly Vector[], [x, y, z]: Vector, w: number): Vector =>
  axes.map((i) => columns[0][i] * x + columns[1][i] * y + columns[2][i] * z + columns[3][i] * w);

function inverse([a, b, c, shift]: readonly Vector[]): Vector[] {
  const rows = [cross(b, c), cross(c, a), cross(a, b)];
  const determinant = dot(a, rows[0]);
  return [
    ...axes.map((i) => rows.map((row) => row[i] / determinant)),
    rows.map((row) => -dot(row, shift) / determinant),
  ];
}

function crossTriangle({ origin, direction }: Placement, [a, b, c]: readonly Vector[], ray: Ray): Crossing | undefined {
  const [ab, ac, fromA] = [minus(b, a), minus(c, a), minus(origin, a)];
  const normal = cross(ab, ac);
  const facing = -dot(direction, normal);
  const sweep = cross(fromA, direction);
  const [u, v, t] = [dot(ac, sweep) / facing, -dot(ab, sweep) / facing, dot(fromA, normal) / facing];
  const isFrontFace = facing > 0;
  const isCulled = ray.flags & (isFrontFace ? RayFlag.cullFrontFacing : RayFlag.cullBackFacing);
  return u >= 0 && v >= 0 && u + v <= 1 && t > ray.tMin && !isCulled
    ? { t, barycentrics: [u, v], isFrontFace }
    : undefined;
}

function crossBox(
  { origin, direction }: Placement,
  [least, greatest]: readonly Vector[],
  ray: Ray,
): Crossing | undefined {
  let [entry, exit] = [ray.tMin, ray.tMax];
  for (const i of axes) {
    if (direction[i] === 0) {
      if (origin[i] < least[i] || origin[i] > greatest[i]) return undefined;
      continue;
    }
    const planes = [least[i], greatest[i]].map((plane) => (plane - origin[i]) / direction[i]);
    [entry, exit] = [Math.max(entry, Math.min(...planes)), Math.min(exit, Math.max(...planes))];
  }
  return entry <= exit ? { t: entry, barycentrics: [0, 0], isFrontFace: false } : undefined;
}

function* hitsOnInstance(placement: Placement, ray: Ray): Generator<Hit> {
  const { flags } = ray;
  for (const [geometry, { kind, points: coordinates, opaque = false }] of placement.instance.geometries.entries()) {
    const isBox = kind === 'boxes';
    const isOpaque = (flags & RayFlag.opaque) !== 0 || (opaque && !(flags & RayFlag.noOpaque));
    if (flags & (isBox ? RayFlag.skipBoxes : RayFlag.skipTriangles)) continue;
    if (flags & (isOpaque ? RayFlag.cullOpaque : RayFlag.cullNoOpaque)) continue;
    for (const [primitive, points] of groups(groups(coordinates, 3), isBox ? 2 : 3).entries()) {
      const crossing = (isBox ? crossBox : crossTriangle)(placement, points, ray);
      if (crossing) yield { ...placement, ...crossing, geometry, primitive, points, isBox, isOpaque };
    }
  }
}

/** All that the ray meets after `tMin`, and that its flags and its mask let it see, in the order of the scene's lists. */
export function* hitsAlong({ instances }: AccelerationStructure, ray: Ray): Generator<Hit> {
  for (const [instanceId, instance] of instances.entries()) {
    if (((instance.mask ?? 0xff) & ray.cullMask & 0xff) === 0) continue;
    const objectToWorld = groups(instance.transform ?? identity, 3);
    const worldToObject = inverse(objectToWorld);
    const [origin, direction] = [
      transformed(worldToObject, ray.origin, 1),
      transformed(worldToObject, ray.direction, 0),
    ];
    yield* hitsOnInstance({ instance, instanceId, objectToWorld, worldToObject, origin, direction }, ray);
  }
}
