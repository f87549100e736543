import { describe, expect, test } from 'vitest';
import { constant32, Depctr, EXEC, Flag, formatNumber, LITERAL, NONE, NULL, vgpr as v, ZERO } from '../../isa/index.js';
import { build } from '../../isa/test-support/build.js';
import { bufferLoad, runWave, runWorkgroup, wait } from '../test-support/run.js';

const move = (dst, src) => build('v_mov_b32', [dst, src]);
const depctr = (imm) => build('s_waitcnt_depctr', [], { imm });
const scalarLoad = (dst) => build('s_buffer_load_b32', [dst, 0]);
const swizzle = (dst) => build('ds_swizzle_b32', [dst, v(0)]);
const parameterLoad = (dst, wait = 15) => build('lds_param_load', [dst], { wait });
const interpolate = (wait) => build('v_interp_p10_f32', [v(3), v(1), v(0), v(1)], { wait });
const colourExport = build('exp', [NONE, v(1)]);
const reciprocal = (dst) => build('v_rcp_f32', [dst, v(0)]);
const filler = (count) => Array.from({ length: count }, () => move(v(9), ZERO));

// Each has what comes before, what is not enough in between, what is, and the instruction at stake.
// prettier-ignore
describe.each([
  ['a load', [bufferLoad(v(1)), bufferLoad(v(2))], [wait({ vm: 1 })], [wait({ vm: 0 })], move(v(3), v(2)), /reads v2 .*vmcnt\(0\)/],
  ['an earlier load', [bufferLoad(v(1)), bufferLoad(v(2))], [wait({ lgkm: 0 })], [wait({ vm: 1 })], move(v(1), ZERO), /overwrites v1 .*vmcnt\(1\)/],
  ['scalar loads, which return in any order', [scalarLoad(8), scalarLoad(9)], [wait({ lgkm: 1 })], [wait({ lgkm: 0 })], move(v(1), 8), /reads s8 .*lgkmcnt\(0\)/],
  ['LDS, which a scalar load may overtake', [swizzle(v(1)), scalarLoad(8)], [wait({ lgkm: 1 })], [wait({ lgkm: 0 })], move(v(2), v(1)), /lgkmcnt\(0\)/],
  ["an export's data", [colourExport], [], [wait({ exp: 0 })], move(v(1), ZERO), /an export may still read it/],
  ["an export's lanes", [colourExport], [], [wait({ exp: 0 })], build('s_mov_b32', [EXEC, ZERO]), /overwrites exec_lo/],
  ['a parameter', [parameterLoad(v(1)), parameterLoad(v(2))], [], [interpolate(1)], interpolate(7), /expcnt\(1\)/],
  ['a transcendental, by a wait', [reciprocal(v(1))], [], [depctr(Depctr.vaVdst)], move(v(2), v(1)), /too soon after v_rcp_f32/],
  ['a transcendental, by distance', [reciprocal(v(1))], filler(5), filler(6), move(v(2), v(1)), /too soon/],
  ['a transcendental, by others', [reciprocal(v(1))], [reciprocal(v(3))], [reciprocal(v(3)), reciprocal(v(4))], move(v(2), v(1)), /too soon/],
  ['v_cmpx', [build('v_cmpx_eq_u32', [EXEC, v(0), v(0)])], [build('v_nop')], filler(1), build('v_permlane16_b32', [v(1), v(0), ZERO, ZERO]), /v_permlane/],
  ['a parameter load over a vector source', [move(v(2), v(1))], filler(1), filler(2), parameterLoad(v(1), 2), /wait_vdst:1/],
  ['a parameter load over a stored value', [build('buffer_store_b32', [NONE, NONE, v(1), 0])], [], [depctr(Depctr.vmVsrc)], parameterLoad(v(1)), /0xffe3/],
])('%s', (_, before, tooLittle, enough, last, message) => {
  test('stops the run if it is not waited for', () => {
    expect(() => runWave([...before, ...tooLittle, last])).toThrow(message);
  });
  test('runs if it is', () => {
    expect(runWave([...before, ...enough, last]).status).toBe('ended');
  });
});

test('a message gives the place and the instruction', () => {
  expect(() => runWave([bufferLoad(v(1)), move(v(2), v(1))])).toThrow(
    'at 0x8, `v_mov_b32 v2, v1`: it reads v1 while its load may still be in flight: wait for vmcnt(0)',
  );
});

// prettier-ignore
test.each([
  [[move(v(16), ZERO)], /v16 is beyond the 16 VGPRs/],
  [[build('s_endpgm'), build('v_fma_f32', [v(0), 1, 2, 3])], /constant bus/],
  [[build('s_branch', [], { target: 0 })], /still running after 5000 instructions/],
  [[build('s_branch', [], { imm: 1 }), build('s_mov_b32', [0, LITERAL])], /does not branch to the start/],
  [[build('s_load_b32', [8, 0], { offset: 4096 })], /page fault: .* at 0x2000/],
  [[build('scratch_load_b64', [v(0)], { offset: 12 })], /byte 12 of scratch memory, but has only 16/],
  [[build('s_sendmsg', [], { imm: 3 }), move(v(0), ZERO)], /given up its VGPRs/],
  [[build('s_getreg_b32', [0])], /does not model it/],
])('bad code stops the run (%#)', (code, message) => {
  expect(() => runWave(code)).toThrow(message);
});

describe('waves that share LDS', () => {
  const exchange = (beforeBarrier) => [
    build('v_lshlrev_b32', [v(1), constant32(2), v(0)]),
    build('ds_store_b32', [NONE, v(1), v(0)]),
    ...beforeBarrier,
    build('s_barrier'),
    build('v_xor_b32', [v(2), LITERAL, v(1)], { literal: 128 }),
    build('ds_load_b32', [v(2), v(2)]),
    wait({ lgkm: 0 }),
    build('buffer_store_b32', [NONE, v(1), v(2), 0], { src3: NULL, flags: Flag.offen }),
  ];

  test("see each other's stores after a barrier", () => {
    expect([...runWorkgroup(exchange([wait({ lgkm: 0 })]))]).toEqual(Array.from({ length: 64 }, (_, id) => id ^ 32));
  });

  test('must have waited for them', () => {
    expect(() => runWorkgroup(exchange([]))).toThrow(/another wave stored without waiting for lgkmcnt/);
  });
});

describe('a clause', () => {
  const clause = (members) => [build('s_clause', [], { imm: members.length - 1 }), ...members];
  const loads = (count) => Array.from({ length: count }, () => bufferLoad(v(1)));

  test('may have 32 instructions', () => expect(runWave(clause(loads(32))).status).toBe('ended'));
  test('may not have more', () => expect(() => runWave(clause(loads(33)))).toThrow('at most 32 instructions, not 33'));
  test('may not mix kinds', () => expect(() => runWave(clause([...loads(1), scalarLoad(8)]))).toThrow('one kind'));
});

test('a typed load must be aligned to its whole size', () => {
  const load = (offset) =>
    build('tbuffer_load_format_xy', [v(1), NONE, NONE, 0], {
      src3: NULL,
      bufferFormat: formatNumber('16_16_UINT'),
      offset,
    });
  expect(() => runWave([load(2)])).toThrow('not aligned to its size');
});
