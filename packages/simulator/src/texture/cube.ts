/** The geometry of cube maps. */

interface Face {
  /** The axes of a direction that give a face's s and t, and their signs. The major axis is half the face's index. */
  readonly s: number;
  readonly sSign: number;
  readonly t: number;
  readonly tSign: number;
}

const faces: readonly Face[] = [
  { s: 2, sSign: -1, t: 1, tSign: -1 },
  { s: 2, sSign: 1, t: 1, tSign: -1 },
  { s: 0, sSign: 1, t: 2, tSign: 1 },
  { s: 0, sSign: 1, t: 2, tSign: -1 },
  { s: 0, sSign: 1, t: 1, tSign: -1 },
  { s: 0, sSign: -1, t: 1, tSign: -1 },
];

/** The face that a direction points at. Ties go to z, then to y. */
export function faceOf(direction: Float64Array): number {
  const x = Math.abs(direction[0]);
  const y = Math.abs(direction[1]);
  const z = Math.abs(direction[2]);
  const axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return axis * 2 + (direction[axis] < 0 ? 1 : 0);
}

/** Replaces a direction by its (s, t) on `face`, each from 0 to 1. */
export function projectDirection(direction: Float64Array, face: number): void {
  const { s, sSign, t, tSign } = faces[face];
  const scale = 0.5 / Math.abs(direction[face >> 1]);
  const projectedT = tSign * direction[t] * scale + 0.5;
  direction[0] = sSign * direction[s] * scale + 0.5;
  direction[1] = projectedT;
}

/** Replaces the derivative of a direction by that of its (s, t) on `face`. */
export function projectDerivative(derivative: Float64Array, direction: Float64Array, face: number): void {
  const { s, sSign, t, tSign } = faces[face];
  const major = direction[face >> 1];
  const growth = derivative[face >> 1] / major;
  const scale = 0.5 / Math.abs(major);
  const projectedT = tSign * (derivative[t] - direction[t] * growth) * scale;
  derivative[0] = sSign * (derivative[s] - direction[s] * growth) * scale;
  derivative[1] = projectedT;
  derivative[2] = 0;
}

/** For the centre of a texel beyond the edge of `face`: the face that it falls on, with its (s, t) left in `out`. */
export function crossEdge(face: number, faceS: number, faceT: number, out: Float64Array): number {
  const { s, sSign, t, tSign } = faces[face];
  out[face >> 1] = face & 1 ? -1 : 1;
  out[s] = sSign * (2 * faceS - 1);
  out[t] = tSign * (2 * faceT - 1);
  const neighbour = faceOf(out);
  projectDirection(out, neighbour);
  return neighbour;
}
