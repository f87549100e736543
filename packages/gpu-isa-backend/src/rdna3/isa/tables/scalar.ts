/** Scalar ALU, program control and scalar memory instructions. */
import { Property, Relation } from '../opcode.js';
import { family, rows } from './define.js';

const { commutative, readsScc, writesScc, readsVcc, readsExec, writesExec, readsM0, readsDst, branch, load } = Property;
const { signed } = Property;
const testsResult = writesScc | Property.testsResult;
const savesExec = writesScc | readsExec | writesExec;

const equalities = { eq: 0, lg: 1 };
const orders = { gt: 2, ge: 3, lt: 4, le: 5 };
const { less, equal, greater } = Relation;
const relations = { eq: equal, lg: less | greater, gt: greater, ge: greater | equal, lt: less, le: less | equal };
const ofSigned = (stem: keyof typeof relations) => ({ relation: relations[stem], properties: signed });
const ofUnsigned = (stem: keyof typeof relations) => ({ relation: relations[stem] });
const symmetricLogic = { and: 0, or: 2, xor: 4, nand: 6, nor: 8, xnor: 10 };
const execLogic = { ...symmetricLogic, and_not0: 12, or_not0: 14, and_not1: 16, or_not1: 18 };

// prettier-ignore
export const scalarOpcodes = [
  ...rows('SOP2', 'b32 = b32 b32', commutative | writesScc, {
    s_add_u32: 0, s_add_i32: 2, s_min_i32: 18, s_min_u32: 19, s_max_i32: 20, s_max_u32: 21,
  }),
  ...rows('SOP2', 'b32 = b32 b32', commutative | testsResult, {
    s_absdiff_i32: 6, ...family('s_', symmetricLogic, '_b32', 22),
  }),
  ...rows('SOP2', 'b32 = b32 b32', writesScc, {
    s_sub_u32: 1, s_sub_i32: 3,
    s_lshl1_add_u32: 14, s_lshl2_add_u32: 15, s_lshl3_add_u32: 16, s_lshl4_add_u32: 17,
  }),
  ...rows('SOP2', 'b32 = b32 b32', testsResult, {
    s_lshl_b32: 8, s_lshr_b32: 10, s_ashr_i32: 12, s_and_not1_b32: 34, s_or_not1_b32: 36, s_bfe_u32: 38, s_bfe_i32: 39,
  }),
  ...rows('SOP2', 'b32 = b32 b32', commutative | readsScc | writesScc, { s_addc_u32: 4 }),
  ...rows('SOP2', 'b32 = b32 b32', readsScc | writesScc, { s_subb_u32: 5 }),
  ...rows('SOP2', 'b32 = b32 b32', commutative, { s_mul_i32: 44, s_mul_hi_u32: 45, s_mul_hi_i32: 46 }),
  ...rows('SOP2', 'b32 = b32 b32', readsScc, { s_cselect_b32: 48 }),
  ...rows('SOP2', 'b32 = b32 b32', 0, {
    s_bfm_b32: 42, s_pack_ll_b32_b16: 50, s_pack_lh_b32_b16: 51, s_pack_hh_b32_b16: 52, s_pack_hl_b32_b16: 53,
  }),
  ...rows('SOP2', 'b64 = b64 b64', commutative | testsResult, family('s_', symmetricLogic, '_b64', 23)),
  ...rows('SOP2', 'b64 = b64 b64', testsResult, { s_and_not1_b64: 35, s_or_not1_b64: 37 }),
  ...rows('SOP2', 'b64 = b64 b32', testsResult, { s_lshl_b64: 9, s_lshr_b64: 11, s_bfe_u64: 40 }),
  ...rows('SOP2', 'b64 = i64 b32', testsResult, { s_ashr_i64: 13, s_bfe_i64: 41 }),
  ...rows('SOP2', 'b64 = b32 b32', 0, { s_bfm_b64: 43 }),
  ...rows('SOP2', 'b64 = b64 b64', readsScc, { s_cselect_b64: 49 }),

  ...rows('SOPK', 'b32 =', 0, { s_movk_i32: [0, signed], s_getreg_b32: 17 }),
  ...rows('SOPK', 'b32 =', signed | readsScc | readsDst, { s_cmovk_i32: 2 }),
  ...rows('SOPK', 'b32 =', signed | writesScc | readsDst, { s_addk_i32: 15 }),
  ...rows('SOPK', 'b32 =', signed | readsDst, { s_mulk_i32: 16 }),
  ...rows('SOPK', '= b32', writesScc, {
    ...family('s_cmpk_', { ...equalities, ...orders }, '_i32', 3, ofSigned),
    ...family('s_cmpk_', { ...equalities, ...orders }, '_u32', 9, ofUnsigned),
  }),
  ...rows('SOPK', '= b32', 0, { s_waitcnt_vscnt: 24, s_waitcnt_vmcnt: 25, s_waitcnt_expcnt: 26, s_waitcnt_lgkmcnt: 27 }),

  ...rows('SOP1', 'b32 = b32', 0, {
    s_mov_b32: 0, s_brev_b32: 4, s_ctz_i32_b32: 8, s_clz_i32_u32: 10, s_cls_i32: 12, s_sext_i32_i8: 14, s_sext_i32_i16: 15,
  }),
  ...rows('SOP1', 'b32 = b32', testsResult, {
    s_abs_i32: 21, s_bcnt0_i32_b32: 22, s_bcnt1_i32_b32: 24, s_quadmask_b32: 26, s_wqm_b32: 28, s_not_b32: 30,
  }),
  ...rows('SOP1', 'b32 = b32', readsScc | readsDst, { s_cmov_b32: 2 }),
  ...rows('SOP1', 'b32 = b32', readsDst, { s_bitset0_b32: 16, s_bitset1_b32: 18 }),
  ...rows('SOP1', 'b32 = b32', savesExec, {
    ...family('s_', execLogic, '_saveexec_b32', 32), s_and_not0_wrexec_b32: 52, s_and_not1_wrexec_b32: 54,
  }),
  ...rows('SOP1', 'b64 = b64', savesExec, {
    ...family('s_', execLogic, '_saveexec_b64', 33), s_and_not0_wrexec_b64: 53, s_and_not1_wrexec_b64: 55,
  }),
  ...rows('SOP1', 'b32 = b64', 0, { s_ctz_i32_b64: 9, s_clz_i32_u64: 11 }),
  ...rows('SOP1', 'b32 = i64', 0, { s_cls_i32_i64: 13 }),
  ...rows('SOP1', 'b32 = b64', testsResult, { s_bcnt0_i32_b64: 23, s_bcnt1_i32_b64: 25 }),
  ...rows('SOP1', 'b64 = b64', 0, { s_mov_b64: 1, s_brev_b64: 5 }),
  ...rows('SOP1', 'b64 = b64', testsResult, { s_wqm_b64: 29, s_not_b64: 31 }),
  ...rows('SOP1', 'b64 = b32', 0, { s_bitreplicate_b64_b32: 20 }),
  // Its source is a message, and the answer arrives as a scalar load's does.
  ...rows('SOP1', 'b64 = b32', load, { s_sendmsg_rtn_b64: 77 }),
  ...rows('SOP1', 'b64 =', 0, { s_getpc_b64: 71 }),
  ...rows('SOP1', '= b64', 0, { s_setpc_b64: 72 }),

  ...rows('SOPC', '= b32 b32', commutative | writesScc, {
    ...family('s_cmp_', equalities, '_i32', 0, ofSigned), ...family('s_cmp_', equalities, '_u32', 6, ofUnsigned),
  }),
  ...rows('SOPC', '= b32 b32', writesScc, {
    ...family('s_cmp_', orders, '_i32', 0, ofSigned), ...family('s_cmp_', orders, '_u32', 6, ofUnsigned),
    s_bitcmp0_b32: 12, s_bitcmp1_b32: 13,
  }),
  ...rows('SOPC', '= b64 b32', writesScc, { s_bitcmp0_b64: 14, s_bitcmp1_b64: 15 }),
  ...rows('SOPC', '= b64 b64', commutative | writesScc, family('s_cmp_', equalities, '_u64', 16, ofUnsigned)),

  ...rows('SOPP', '=', 0, {
    s_nop: 0, s_sleep: 3, s_set_inst_prefetch_distance: 4, s_clause: 5, s_delay_alu: 7, s_waitcnt_depctr: 8,
    s_waitcnt: 9, s_wait_event: 11, s_round_mode: 17, s_denorm_mode: 18, s_code_end: 31, s_endpgm: 48, s_setprio: 53,
    s_barrier: 61,
  }),
  ...rows('SOPP', '=', readsM0, { s_sendmsg: 54 }),
  ...rows('SOPP', '=', branch, { s_branch: 32 }),
  ...rows('SOPP', '=', branch | readsScc, { s_cbranch_scc0: 33, s_cbranch_scc1: 34 }),
  ...rows('SOPP', '=', branch | readsVcc, { s_cbranch_vccz: 35, s_cbranch_vccnz: 36 }),
  ...rows('SOPP', '=', branch | readsExec, { s_cbranch_execz: 37, s_cbranch_execnz: 38 }),

  ...rows('SMEM', 'b32 = b64 b32', load, { s_load_b32: 0 }),
  ...rows('SMEM', 'b64 = b64 b32', load, { s_load_b64: 1 }),
  ...rows('SMEM', 'b128 = b64 b32', load, { s_load_b128: 2 }),
  ...rows('SMEM', 'b256 = b64 b32', load, { s_load_b256: 3 }),
  ...rows('SMEM', 'b512 = b64 b32', load, { s_load_b512: 4 }),
  ...rows('SMEM', 'b32 = b128 b32', load, { s_buffer_load_b32: 8 }),
  ...rows('SMEM', 'b64 = b128 b32', load, { s_buffer_load_b64: 9 }),
  ...rows('SMEM', 'b128 = b128 b32', load, { s_buffer_load_b128: 10 }),
  ...rows('SMEM', 'b256 = b128 b32', load, { s_buffer_load_b256: 11 }),
  ...rows('SMEM', 'b512 = b128 b32', load, { s_buffer_load_b512: 12 }),
  ...rows('SMEM', '=', 0, { s_gl1_inv: 32, s_dcache_inv: 33 }),
];
