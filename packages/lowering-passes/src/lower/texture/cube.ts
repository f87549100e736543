import type { Builder, Value } from '@tepui/nir';

export interface CubeFace {
  /** From 0 to 5, as a float: +x, -x, +y, -y, +z, -z. */
  readonly index: () => Value;
  /** Turns a vector so that x and y lie along the face's own axes, and z points through it. */
  readonly orient: (vector: Value) => Value;
}

/** The face that a direction points at. Ties go to z, and then to y. */
export function cubeFace(b: Builder, direction: Value): CubeFace {
  const k = (value: number) => b.float(value, direction.bitSize);
  const [x, y, z] = b.channels(b.fabs(direction));
  const [alongZ, alongY] = [b.fge(z, b.fmax(x, y)), b.fge(y, x)];
  const byAxis = (ifX: Value, ifY: Value, ifZ: Value) => b.bcsel(alongZ, ifZ, b.bcsel(alongY, ifY, ifX));
  const negative = b.flt(byAxis(b.channel(direction, 0), b.channel(direction, 1), b.channel(direction, 2)), k(0));
  const facing = (value: Value) => b.bcsel(negative, b.fneg(value), value);
  return {
    index: () => b.fadd(byAxis(k(0), k(2), k(4)), b.bcsel(negative, k(1), k(0))),
    orient(vector) {
      const [u, v, w] = b.channels(vector);
      return b.vec([
        byAxis(b.fneg(facing(w)), u, facing(u)),
        byAxis(b.fneg(v), facing(w), b.fneg(v)),
        facing(byAxis(u, v, w)),
      ]);
    },
  };
}

/** How the coordinates on a face, which run from 0 to 1, change with the direction. Both vectors are oriented. */
export function faceGradient(b: Builder, direction: Value, gradient: Value): Value {
  const scale = b.frcp(b.channel(direction, 2));
  const position = b.fmul(b.slice(direction, 0, 2), scale);
  const change = b.fsub(b.slice(gradient, 0, 2), b.fmul(position, b.channel(gradient, 2)));
  return b.fmul(change, b.fmul(scale, b.float(0.5, scale.bitSize)));
}

/** Divides a multiple of 6 by 6, without a divider: 0xaaaaaaab is the inverse of 3 modulo 2³². */
export function cubesOf(b: Builder, layers: Value): Value {
  return b.imul(b.ushr(layers, b.int(1)), b.int(0xaaaaaaab));
}
