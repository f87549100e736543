/**
 * The built-in functions of the shading languages that are no single opcode, as code over a builder. Every front end
 * takes them from here, so a function means the same whatever the source, and at compile time as at run time.
 */
export { bitcast, clamp, exactly, isInfinite, isNan, ldexp, max, min, modf, smoothstep, step } from './common.js';
export { cross, distance, faceForward, length, normalize, reflect, refract } from './geometry.js';
export { integerDot, type Factor } from './integer-dot.js';
export { determinant, inverse, matrixTimesMatrix, matrixTimesVector, outerProduct } from './matrix.js';
export { transpose, vectorTimesMatrix, type Matrix } from './matrix.js';
export { roundToHalf } from './rounding.js';
export { ballotBitCount, ballotBitExtract, ballotFindLsb, ballotFindMsb, inverseBallot } from './subgroup.js';
export { quadBroadcast, quadSwap, rotate, shuffle, shuffleDown, shuffleUp, shuffleXor } from './subgroup.js';
export { acos, acosh, asin, asinh, atan, atan2, atanh, cosh, degrees, exp, log } from './transcendental.js';
export { radians, sinh, tan, tanh } from './transcendental.js';
export { bfloat16Dot, saturatedConvert } from './small-floats.js';
export { linearToSrgb, srgbToLinear } from './srgb.js';
