/** Image instructions. One that samples with no derivatives, gradients or level takes the first level. */
import { Property, type Atomic, type Element } from '../opcode.js';
import { family, rows, type Entry } from './define.js';
import { elements } from './memory.js';

const { load, store, atomic } = Property;
const { sampler, gather, derivatives, texelOffset, bias, compare, gradients, lod, lodClamp } = Property;
const { b32, i32, u32 } = elements;

const updating = <Operation extends Atomic>(element: Element, codes: Record<Operation, number>) =>
  family('image_atomic_', codes, '', 0, (atomic) => ({ atomic, element }));
const bounding = (code: number, atomic: Atomic, element: Element): Entry => [code, { atomic, element }];

export const imageOpcodes = [
  ...rows('MIMG', 'b32 = - - b256', load, { image_load: 0 }),
  ...rows('MIMG', 'b32 = - - b256', load | lod, { image_load_mip: 1, image_get_resinfo: 23 }),
  ...rows('MIMG', '= - b32 b256', store, { image_store: 6 }),
  ...rows('MIMG', '= - b32 b256', store | lod, { image_store_mip: 7 }),
  ...rows('MIMG', 'b32 = - b32 b256', atomic, {
    ...updating(b32, { swap: 10, cmpswap: 11, and: 18, or: 19, xor: 20 }),
    ...updating(u32, { add: 12, sub: 13, inc: 21, dec: 22 }),
    image_atomic_smin: bounding(14, 'min', i32),
    image_atomic_umin: bounding(15, 'min', u32),
    image_atomic_smax: bounding(16, 'max', i32),
    image_atomic_umax: bounding(17, 'max', u32),
  }),
  ...rows('MIMG', 'b32 = - - b256 b128', load | sampler, {
    image_sample: [27, derivatives],
    image_sample_d: [28, gradients],
    image_sample_l: [29, lod],
    image_sample_b: [30, derivatives | bias],
    image_sample_lz: 31,
    image_sample_c: [32, compare | derivatives],
    image_sample_c_d: [33, compare | gradients],
    image_sample_c_l: [34, compare | lod],
    image_sample_c_b: [35, compare | derivatives | bias],
    image_sample_c_lz: [36, compare],
    image_sample_o: [37, derivatives | texelOffset],
    image_sample_d_o: [38, gradients | texelOffset],
    image_sample_l_o: [39, lod | texelOffset],
    image_sample_b_o: [40, derivatives | bias | texelOffset],
    image_sample_lz_o: [41, texelOffset],
    image_sample_c_o: [42, compare | derivatives | texelOffset],
    image_sample_c_d_o: [43, compare | gradients | texelOffset],
    image_sample_c_l_o: [44, compare | lod | texelOffset],
    image_sample_c_b_o: [45, compare | derivatives | bias | texelOffset],
    image_sample_c_lz_o: [46, compare | texelOffset],
    image_sample_cl: [64, derivatives | lodClamp],
    image_sample_d_cl: [65, gradients | lodClamp],
    image_sample_b_cl: [66, derivatives | bias | lodClamp],
    image_sample_c_cl: [67, compare | derivatives | lodClamp],
    image_sample_c_d_cl: [68, compare | gradients | lodClamp],
    image_sample_c_b_cl: [69, compare | derivatives | bias | lodClamp],
    image_sample_cl_o: [70, derivatives | lodClamp | texelOffset],
    image_sample_d_cl_o: [71, gradients | lodClamp | texelOffset],
    image_sample_b_cl_o: [72, derivatives | bias | lodClamp | texelOffset],
    image_sample_c_cl_o: [73, compare | derivatives | lodClamp | texelOffset],
    image_sample_c_d_cl_o: [74, compare | gradients | lodClamp | texelOffset],
    image_sample_c_b_cl_o: [75, compare | derivatives | bias | lodClamp | texelOffset],
    image_get_lod: [56, derivatives],
  }),
  ...rows('MIMG', 'b32 = - - b256 b128', load | sampler | gather, {
    image_gather4: [47, derivatives],
    image_gather4_l: [48, lod],
    image_gather4_b: [49, derivatives | bias],
    image_gather4_lz: 50,
    image_gather4_c: [51, compare | derivatives],
    image_gather4_c_lz: [52, compare],
    image_gather4_o: [53, derivatives | texelOffset],
    image_gather4_lz_o: [54, texelOffset],
    image_gather4_c_lz_o: [55, compare | texelOffset],
    image_gather4_c_l: [99, compare | lod],
  }),
];
