/** Vector ALU instructions, but for comparisons. */
import { Property } from '../opcode.js';
import { rows } from './define.js';

const { commutative, transcendental, readsVcc, readsExec, readsM0, readsDst, shortOnly, fixedLiteral } = Property;
const { signed, reversed } = Property;

// prettier-ignore
export const vectorOpcodes = [
  ...rows('VOP1', '=', 0, { v_nop: 0 }),
  ...rows('VOP1', 'b32 = b32', 0, {
    v_mov_b32: 1, v_not_b32: 55, v_bfrev_b32: 56, v_clz_i32_u32: 57, v_ctz_i32_b32: 58, v_cls_i32: [59, signed],
  }),
  ...rows('VOP1', 's32 = b32', shortOnly | readsExec, { v_readfirstlane_b32: 2 }),
  ...rows('VOP1', 'b32 = b32', shortOnly | readsDst, { v_swap_b32: 101 }),
  ...rows('VOP1', 'b32 = b32', shortOnly, { v_permlane64_b32: 103 }),
  ...rows('VOP1', 'b32 = b32', readsM0, { v_movreld_b32: 66, v_movrels_b32: 67 }),
  ...rows('VOP1', 'f32 = b32', 0, {
    v_cvt_f32_i32: [5, signed], v_cvt_f32_u32: 6, v_cvt_off_f32_i4: [14, signed],
    v_cvt_f32_ubyte0: 17, v_cvt_f32_ubyte1: 18, v_cvt_f32_ubyte2: 19, v_cvt_f32_ubyte3: 20,
  }),
  ...rows('VOP1', 'b32 = f32', 0, {
    v_cvt_u32_f32: 7, v_cvt_i32_f32: 8, v_cvt_nearest_i32_f32: 12, v_cvt_floor_i32_f32: 13, v_frexp_exp_i32_f32: 63,
  }),
  ...rows('VOP1', 'f32 = f32', 0, {
    v_fract_f32: 32, v_trunc_f32: 33, v_ceil_f32: 34, v_rndne_f32: 35, v_floor_f32: 36, v_frexp_mant_f32: 64,
  }),
  ...rows('VOP1', 'f32 = f32', transcendental, {
    v_exp_f32: 37, v_log_f32: 39, v_rcp_f32: 42, v_rcp_iflag_f32: 43, v_rsq_f32: 46, v_sqrt_f32: 51, v_sin_f32: 53,
    v_cos_f32: 54,
  }),
  ...rows('VOP1', 'b32 = f64', 0, { v_cvt_i32_f64: 3, v_cvt_u32_f64: 21, v_frexp_exp_i32_f64: 60 }),
  ...rows('VOP1', 'f64 = b32', 0, { v_cvt_f64_i32: [4, signed], v_cvt_f64_u32: 22 }),
  ...rows('VOP1', 'f32 = f64', 0, { v_cvt_f32_f64: 15 }),
  ...rows('VOP1', 'f64 = f32', 0, { v_cvt_f64_f32: 16 }),
  ...rows('VOP1', 'f64 = f64', 0, {
    v_trunc_f64: 23, v_ceil_f64: 24, v_rndne_f64: 25, v_floor_f64: 26, v_frexp_mant_f64: 61, v_fract_f64: 62,
  }),
  ...rows('VOP1', 'f64 = f64', transcendental, { v_rcp_f64: 47, v_rsq_f64: 49, v_sqrt_f64: 52 }),
  ...rows('VOP1', 'f16 = f32', 0, { v_cvt_f16_f32: 10 }),
  ...rows('VOP1', 'f32 = f16', 0, { v_cvt_f32_f16: 11 }),
  ...rows('VOP1', 'f16 = b16', 0, { v_cvt_f16_u16: 80, v_cvt_f16_i16: [81, signed] }),
  ...rows('VOP1', 'b16 = f16', 0, { v_cvt_u16_f16: 82, v_cvt_i16_f16: 83, v_frexp_exp_i16_f16: 90 }),
  ...rows('VOP1', 'f16 = f16', transcendental, {
    v_rcp_f16: 84, v_sqrt_f16: 85, v_rsq_f16: 86, v_log_f16: 87, v_exp_f16: 88, v_sin_f16: 96, v_cos_f16: 97,
  }),
  ...rows('VOP1', 'f16 = f16', 0, {
    v_frexp_mant_f16: 89, v_floor_f16: 91, v_ceil_f16: 92, v_trunc_f16: 93, v_rndne_f16: 94, v_fract_f16: 95,
  }),
  ...rows('VOP1', 'b16 = b16', 0, { v_not_b16: 105 }),
  ...rows('VOP1', 'b32 = b16', 0, { v_cvt_i32_i16: [106, signed], v_cvt_u32_u16: 107 }),

  // A select is typed as float because it takes the sign modifiers. It moves bits unchanged.
  ...rows('VOP2', 'b32 = f32 f32 mask', 0, { v_cndmask_b32: 1 }),
  ...rows('VOP2', 'f32 = 2f16 2f16', commutative | readsDst | shortOnly, { v_dot2acc_f32_f16: 2 }),
  ...rows('VOP2', 'f32 = f32 f32', commutative, {
    v_add_f32: 3, v_mul_dx9_zero_f32: 7, v_mul_f32: 8, v_min_f32: 15, v_max_f32: 16,
  }),
  ...rows('VOP2', 'f32 = f32 f32', 0, { v_sub_f32: 4, v_subrev_f32: [5, reversed] }),
  ...rows('VOP2', 'f32 = f32 f32', commutative | readsDst, { v_fmac_dx9_zero_f32: 6, v_fmac_f32: 43 }),
  ...rows('VOP2', 'f32 = f32 f32 f32', shortOnly | fixedLiteral, { v_fmamk_f32: 44, v_fmaak_f32: 45 }),
  ...rows('VOP2', 'b32 = b32 b32', commutative, {
    v_mul_i32_i24: [9, signed], v_mul_hi_i32_i24: [10, signed], v_mul_u32_u24: 11, v_mul_hi_u32_u24: 12,
    v_min_i32: [17, signed], v_max_i32: [18, signed], v_min_u32: 19, v_max_u32: 20,
    v_and_b32: 27, v_or_b32: 28, v_xor_b32: 29, v_xnor_b32: 30, v_add_nc_u32: 37,
  }),
  ...rows('VOP2', 'b32 = b32 b32', 0, {
    v_lshlrev_b32: [24, reversed], v_lshrrev_b32: [25, reversed], v_ashrrev_i32: [26, signed | reversed],
    v_sub_nc_u32: 38, v_subrev_nc_u32: [39, reversed],
  }),
  ...rows('VOP2', 'b32 mask = b32 b32 mask', commutative, { v_add_co_ci_u32: 32 }),
  ...rows('VOP2', 'b32 mask = b32 b32 mask', 0, { v_sub_co_ci_u32: 33, v_subrev_co_ci_u32: [34, reversed] }),
  ...rows('VOP2', 'b32 = f32 f32', 0, { v_cvt_pk_rtz_f16_f32: 47 }),
  ...rows('VOP2', 'f16 = f16 f16', commutative, { v_add_f16: 50, v_mul_f16: 53, v_max_f16: 57, v_min_f16: 58 }),
  ...rows('VOP2', 'f16 = f16 f16', 0, { v_sub_f16: 51, v_subrev_f16: [52, reversed] }),
  ...rows('VOP2', 'f16 = f16 f16', commutative | readsDst, { v_fmac_f16: 54 }),
  ...rows('VOP2', 'f16 = f16 f16 f16', shortOnly | fixedLiteral, { v_fmamk_f16: 55, v_fmaak_f16: 56 }),
  ...rows('VOP2', 'f16 = f16 b16', 0, { v_ldexp_f16: 59 }),

  ...rows('VOP3', 'f32 = f32 f32 f32', commutative, {
    v_fma_dx9_zero_f32: 521, v_fma_f32: 531, v_min3_f32: 537, v_max3_f32: 540, v_med3_f32: 543,
    v_maxmin_f32: 606, v_minmax_f32: 607,
  }),
  ...rows('VOP3', 'f32 = f32 f32 f32', 0, {
    v_cubeid_f32: 524, v_cubesc_f32: 525, v_cubetc_f32: 526, v_cubema_f32: 527, v_div_fixup_f32: 551,
  }),
  ...rows('VOP3', 'f32 = f32 f32 f32', readsVcc, { v_div_fmas_f32: 567 }),
  ...rows('VOP3', 'f32 mask = f32 f32 f32', 0, { v_div_scale_f32: 764 }),
  ...rows('VOP3', 'f32 = f32 b32', 0, { v_ldexp_f32: 796 }),
  ...rows('VOP3', 'b32 = b32 b32 b32', commutative, {
    v_mad_i32_i24: [522, signed], v_mad_u32_u24: 523, v_min3_i32: [538, signed], v_min3_u32: 539,
    v_max3_i32: [541, signed], v_max3_u32: 542, v_med3_i32: [544, signed], v_med3_u32: 545, v_sad_u32: 549,
    v_xor3_b32: 576, v_xad_u32: 581, v_add_lshl_u32: 583, v_add3_u32: 597, v_and_or_b32: 599, v_or3_b32: 600,
    v_maxmin_u32: 610, v_minmax_u32: 611, v_maxmin_i32: [612, signed], v_minmax_i32: [613, signed],
  }),
  ...rows('VOP3', 'b32 = b32 b32 b32', 0, {
    v_bfe_u32: 528, v_bfe_i32: [529, signed], v_bfi_b32: 530, v_alignbit_b32: 534, v_alignbyte_b32: 535,
    v_perm_b32: 580, v_lshl_add_u32: 582, v_lshl_or_b32: 598,
  }),
  ...rows('VOP3', 'b32 = b32 b32', commutative, {
    v_add_nc_i32: [806, signed], v_mul_lo_u32: 812, v_mul_hi_u32: 813, v_mul_hi_i32: [814, signed],
  }),
  ...rows('VOP3', 'b32 = b32 b32', 0, {
    v_bfm_b32: 797, v_bcnt_u32_b32: 798, v_mbcnt_lo_u32_b32: 799, v_mbcnt_hi_u32_b32: 800,
    v_cvt_pk_u16_u32: 803, v_cvt_pk_i16_i32: [804, signed], v_sub_nc_i32: [805, signed],
  }),
  ...rows('VOP3', 'b32 mask = b32 b32', commutative, { v_add_co_u32: 768 }),
  ...rows('VOP3', 'b32 mask = b32 b32', 0, { v_sub_co_u32: 769, v_subrev_co_u32: [770, reversed] }),
  ...rows('VOP3', 'b32 = f32 f32', 0, { v_cvt_pk_norm_i16_f32: 801, v_cvt_pk_norm_u16_f32: 802 }),
  ...rows('VOP3', 'b32 = f32 b32 b32', 0, { v_cvt_pk_u8_f32: 550 }),
  ...rows('VOP3', 'b32 = b32 s32 s32', readsDst, { v_permlane16_b32: 603, v_permlanex16_b32: 604 }),
  ...rows('VOP3', 's32 = b32 s32', 0, { v_readlane_b32: 864 }),
  ...rows('VOP3', 'b32 = s32 s32', readsDst, { v_writelane_b32: 865 }),

  ...rows('VOP3', 'f64 = f64 f64', commutative, { v_add_f64: 807, v_mul_f64: 808, v_min_f64: 809, v_max_f64: 810 }),
  ...rows('VOP3', 'f64 = f64 f64 f64', commutative, { v_fma_f64: 532 }),
  ...rows('VOP3', 'f64 = f64 f64 f64', 0, { v_div_fixup_f64: 552 }),
  ...rows('VOP3', 'f64 = f64 f64 f64', readsVcc, { v_div_fmas_f64: 568 }),
  ...rows('VOP3', 'f64 mask = f64 f64 f64', 0, { v_div_scale_f64: 765 }),
  ...rows('VOP3', 'f64 = f64 b32', 0, { v_ldexp_f64: 811 }),
  ...rows('VOP3', 'b64 mask = b32 b32 b64', commutative, { v_mad_u64_u32: 766 }),
  ...rows('VOP3', 'b64 mask = b32 b32 i64', commutative, { v_mad_i64_i32: [767, signed] }),
  ...rows('VOP3', 'b64 = b32 b64', 0, { v_lshlrev_b64: [828, reversed], v_lshrrev_b64: [829, reversed] }),
  ...rows('VOP3', 'b64 = b32 i64', 0, { v_ashrrev_i64: [830, signed | reversed] }),

  ...rows('VOP3', 'f16 = f16 f16 f16', commutative, {
    v_fma_f16: 584, v_min3_f16: 585, v_max3_f16: 588, v_med3_f16: 591, v_maxmin_f16: 608, v_minmax_f16: 609,
  }),
  ...rows('VOP3', 'f16 = f16 f16 f16', 0, { v_div_fixup_f16: 596 }),
  ...rows('VOP3', 'b16 = b16 b16 b16', commutative, {
    v_mad_u16: 577, v_min3_i16: [586, signed], v_min3_u16: 587, v_max3_i16: [589, signed], v_max3_u16: 590,
    v_med3_i16: [592, signed], v_med3_u16: 593, v_mad_i16: [595, signed],
  }),
  ...rows('VOP3', 'b16 = b16 b16', commutative, {
    v_add_nc_u16: 771, v_mul_lo_u16: 773, v_max_u16: 777, v_max_i16: [778, signed], v_min_u16: 779,
    v_min_i16: [780, signed], v_add_nc_i16: [781, signed], v_and_b16: 866, v_or_b16: 867, v_xor_b16: 868,
  }),
  ...rows('VOP3', 'b16 = b16 b16', 0, {
    v_sub_nc_u16: 772, v_sub_nc_i16: [782, signed], v_lshlrev_b16: [824, reversed], v_lshrrev_b16: [825, reversed],
    v_ashrrev_i16: [826, signed | reversed],
  }),
  ...rows('VOP3', 'b32 = b16 b16 b32', commutative, { v_mad_u32_u16: 601, v_mad_i32_i16: [602, signed] }),
  ...rows('VOP3', 'b32 = f16 f16', 0, { v_pack_b32_f16: 785 }),

  ...rows('VOP3P', '2b16 = 2b16 2b16 2b16', commutative, { v_pk_mad_i16: [0, signed], v_pk_mad_u16: 9 }),
  ...rows('VOP3P', '2b16 = 2b16 2b16', commutative, {
    v_pk_mul_lo_u16: 1, v_pk_add_i16: [2, signed], v_pk_max_i16: [7, signed], v_pk_min_i16: [8, signed],
    v_pk_add_u16: 10, v_pk_max_u16: 12, v_pk_min_u16: 13,
  }),
  ...rows('VOP3P', '2b16 = 2b16 2b16', 0, {
    v_pk_sub_i16: [3, signed], v_pk_lshlrev_b16: [4, reversed], v_pk_lshrrev_b16: [5, reversed],
    v_pk_ashrrev_i16: [6, signed | reversed], v_pk_sub_u16: 11,
  }),
  ...rows('VOP3P', '2f16 = 2f16 2f16 2f16', commutative, { v_pk_fma_f16: 14 }),
  ...rows('VOP3P', '2f16 = 2f16 2f16', commutative, {
    v_pk_add_f16: 15, v_pk_mul_f16: 16, v_pk_min_f16: 17, v_pk_max_f16: 18,
  }),
  ...rows('VOP3P', 'b32 = 4b8 4b8 b32', 0, { v_dot4_i32_iu8: [22, signed], v_dot4_u32_u8: 23 }),
  // A source is a half instead where its `opselHi` bit is set.
  ...rows('VOP3P', 'f32 = f32 f32 f32', commutative, { v_fma_mix_f32: 32 }),
  ...rows('VOP3P', 'f16 = f32 f32 f32', commutative | readsDst, { v_fma_mixlo_f16: 33, v_fma_mixhi_f16: 34 }),

  ...rows('VINTERP', 'f32 = f32 f32 f32', 0, { v_interp_p10_f32: 0, v_interp_p2_f32: 1 }),
  ...rows('LDSDIR', 'b32 =', readsM0, { lds_param_load: 0 }),
];
