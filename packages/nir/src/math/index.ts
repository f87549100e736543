/**
 * The built-in functions of the shading languages that are no single opcode, as code over a builder. Every front end
 * takes them from here, so a function means the same whatever the source, and at compile time as at run time.
 */
export * from './common.js';
export * from './geometry.js';
export * from './matrix.js';
export * from './subgroup.js';
export {
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atan2,
  atanh,
  cosh,
  degrees,
  exp,
  log,
  radians,
  sinh,
  tan,
  tanh,
} from './transcendental.js';
