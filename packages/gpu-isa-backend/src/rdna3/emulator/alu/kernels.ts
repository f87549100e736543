/**
 * The commonest 32-bit operations, each with a loop of its own. A loop that is shared calls its operation through a
 * pointer for each lane, which is several times slower; `functions.ts` has the operations that can afford that.
 */
import { byOpcode } from '../../isa/index.js';
import { laneCount } from '../wave.js';
import { fma32 } from './floats.js';
import { maximum, minimum } from './functions.js';

export type Kernel<Lanes> = (d: Lanes, a: Lanes, b: Lanes, c: Lanes) => void;

const fma: Kernel<Float32Array> = (d, a, b, c) => {
  for (let l = 0; l < laneCount; l++) d[l] = fma32(a[l], b[l], c[l]);
};

// prettier-ignore
export const floatKernels = byOpcode<Kernel<Float32Array>>({
  v_add_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] + b[l]; },
  v_sub_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] - b[l]; },
  v_subrev_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = b[l] - a[l]; },
  v_mul_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] * b[l]; },
  v_min_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = minimum(a[l], b[l]); },
  v_max_f32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = maximum(a[l], b[l]); },
  v_floor_f32: (d, a) => { for (let l = 0; l < laneCount; l++) d[l] = Math.floor(a[l]); },
  v_rcp_f32: (d, a) => { for (let l = 0; l < laneCount; l++) d[l] = 1 / a[l]; },
  v_sqrt_f32: (d, a) => { for (let l = 0; l < laneCount; l++) d[l] = Math.sqrt(a[l]); },
  v_rsq_f32: (d, a) => { for (let l = 0; l < laneCount; l++) d[l] = 1 / Math.sqrt(a[l]); },
  v_fma_f32: fma, v_fmac_f32: fma, v_fmaak_f32: fma, v_fmamk_f32: fma,
  // Lanes 0, 1 and 2 of each quad hold a parameter's P0, P10 and P20. They are read before the quad is written.
  v_interp_p10_f32: (d, a, b, c) => {
    for (let quad = 0; quad < laneCount; quad += 4) {
      const p10 = a[quad + 1], p0 = c[quad];
      for (let l = quad; l < quad + 4; l++) d[l] = fma32(p10, b[l], p0);
    }
  },
  v_interp_p2_f32: (d, a, b, c) => {
    for (let quad = 0; quad < laneCount; quad += 4) {
      const p20 = a[quad + 2];
      for (let l = quad; l < quad + 4; l++) d[l] = fma32(p20, b[l], c[l]);
    }
  },
});

// prettier-ignore
export const wordKernels = byOpcode<Kernel<Int32Array>>({
  v_mov_b32: (d, a) => { for (let l = 0; l < laneCount; l++) d[l] = a[l]; },
  v_cndmask_b32: (d, a, b, mask) => { for (let l = 0; l < laneCount; l++) d[l] = (mask[l] >> l) & 1 ? b[l] : a[l]; },
  v_add_nc_u32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] + b[l]; },
  v_sub_nc_u32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] - b[l]; },
  v_add3_u32: (d, a, b, c) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] + b[l] + c[l]; },
  v_mul_lo_u32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = Math.imul(a[l], b[l]); },
  v_and_b32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] & b[l]; },
  v_or_b32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] | b[l]; },
  v_xor_b32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = a[l] ^ b[l]; },
  v_lshlrev_b32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = b[l] << a[l]; },
  v_lshrrev_b32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = b[l] >>> a[l]; },
  v_ashrrev_i32: (d, a, b) => { for (let l = 0; l < laneCount; l++) d[l] = b[l] >> a[l]; },
  v_lshl_add_u32: (d, a, b, c) => { for (let l = 0; l < laneCount; l++) d[l] = (a[l] << b[l]) + c[l]; },
});
