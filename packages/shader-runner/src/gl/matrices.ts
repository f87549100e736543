/** A 4x4 matrix, column by column. */
export type Matrix = readonly number[];

export const identity: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The bounds are left, right, bottom, top, near and far. */
export function orthographic([l, r, b, t, n, f]: readonly number[]): Matrix {
  // prettier-ignore
  return [
    2 / (r - l), 0, 0, 0,
    0, 2 / (t - b), 0, 0,
    0, 0, 2 / (n - f), 0,
    (l + r) / (l - r), (b + t) / (b - t), (n + f) / (n - f), 1,
  ];
}

export function frustum([l, r, b, t, n, f]: readonly number[]): Matrix {
  // prettier-ignore
  return [
    (2 * n) / (r - l), 0, 0, 0,
    0, (2 * n) / (t - b), 0, 0,
    (r + l) / (r - l), (t + b) / (t - b), (n + f) / (n - f), -1,
    0, 0, (2 * n * f) / (n - f), 0,
  ];
}

export function transpose(matrix: Matrix): Matrix {
  return matrix.map((_, i) => matrix[(i % 4) * 4 + (i >> 2)]);
}

function cofactor(matrix: Matrix, at: number): number {
  const [a, b, c, d, e, f, g, h, i] = matrix.filter((_, k) => k % 4 !== at % 4 && k >> 2 !== at >> 2);
  const sign = (at + (at >> 2)) % 2 ? -1 : 1;
  return sign * (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
}

export function inverse(matrix: Matrix): Matrix {
  const cofactors = matrix.map((_, at) => cofactor(matrix, at));
  const determinant = [0, 1, 2, 3].reduce((sum, at) => sum + matrix[at] * cofactors[at], 0);
  return transpose(cofactors).map((value) => value / determinant);
}
