import { expect, test } from 'vitest';
import { encode, nop } from '../isa/encoding.js';
import { addOps, branchConditions, conditions, mulOps, readPorts, signals, writePorts } from '../isa/tables.js';
import { FragmentThread, Program, VertexThread } from './index.js';
import { layOutUniforms } from './linux.js';

const address = (to) => writePorts[to]?.address ?? to;
const add = (op, to, addA, addB, rest = {}) => ({
  ...nop,
  ...{ addOp: addOps[op], addCondition: conditions.always, addWrite: address(to), addA, addB },
  ...rest,
});
const move = (to, mux, rest = {}) => add('or', to, mux, mux, rest);
const read = (to, from, rest = {}) => move(to, 6, { readA: readPorts[from]?.address ?? from, ...rest });
const load = (to, immediate, rest = {}) => move(to, 0, { signal: signals.loadImmediate, immediate, ...rest });
const small = (readB) => ({ signal: signals.smallImmediate, readB });
const signal = (name) => ({ ...nop, signal: signals[name] });
const branch = (name, by) => ({
  ...signal('branch'),
  branchCondition: branchConditions[name],
  relative: 1,
  readA: 0,
  immediate: 8 * by,
});
const rotate = { ...nop, ...small(49), mulOp: mulOps.v8min, mulCondition: 1, mulWrite: address('r1') };
const ending = [signal('thrend'), nop, nop];
const host = { readWord: (at) => at + 1000, sample: () => undefined };

/** What r1 holds in each lane after `body`. */
function run(body, end = ending) {
  const store = [load('vw_setup', 0x1a00, { writeSwap: 1 }), move('vpm', 1)];
  const thread = new VertexThread(new Program(encode([load('r1', 0), ...body, ...store, ...end])), host, 0);
  thread.run(0, 1);
  return [...thread.vpm[0].ints];
}

test('a write obeys its condition in each lane', () => {
  const lanes = [read('r0', 'elem_num'), add('sub', 'nop', 0, 7, { ...small(2), setFlags: 1 })];
  expect(run([...lanes, load('r1', 7, { addCondition: conditions.cs })]).slice(0, 4)).toEqual([7, 7, 0, 0]);
});

test('three instructions run after a branch', () => {
  const count = add('add', 'r1', 1, 7, small(1));
  expect(run([branch('always', 2), count, count, count, count, count])[0]).toBe(3);
});

test('uniforms come in order, and the TMU reads memory', () => {
  expect(run([read('nop', 'unif'), read('r1', 'unif')])[0]).toBe(1004);
  expect(run([load('tmu0_s', 64), signal('ldtmu0'), move('r1', 4)])[0]).toBe(1064);
});

test('each TMU has its own queue', () => {
  expect(run([load('tmu0_s', 64), load('tmu1_s', 8), signal('ldtmu1'), move('r1', 4), signal('ldtmu0')])[0]).toBe(1008);
});

const [nan, infinity, one, sign] = [0x7fc00000, 0x7f800000, 0x3f800000, 1 << 31];
test.each([
  ['fadd', 0, nan, infinity],
  ['fadd', nan, sign | infinity, sign | infinity],
  ['fsub', infinity, infinity, sign | infinity],
  ['fadd', sign, sign, 0],
  ['fmul', 0, infinity, 0],
  ['fmul', nan, sign | infinity, sign | infinity],
  ['fmul', 1, 0x7f000000, 0],
  ['fmax', nan, infinity, nan],
  ['fmax', one, sign | nan, one],
  ['fmin', nan, one, one],
  ['fmin', sign | nan, one, sign | nan],
  ['ftoi', nan, nan, 0],
])('%s of the bits %i and %i is %i', (op, a, b, result) => {
  const product = { ...nop, mulOp: mulOps.fmul, mulCondition: 1, mulWrite: address('r1'), mulA: 0, mulB: 2 };
  expect(run([load('r0', a), load('r2', b), op === 'fmul' ? product : add(op, 'r1', 0, 2)])[0]).toBe(result);
});

test('a rotation moves lanes up', () => {
  expect(run([read('r0', 'elem_num'), nop, rotate]).slice(0, 3)).toEqual([15, 0, 1]);
});

test.each([
  ['ra3 is read too soon after it is written, at instruction 2: mov r1, ra3', [load(3, 1), read('r1', 3)]],
  ['ra3 is read before it is written', [read('r1', 3)]],
  ['r4 is read too soon', [load('sfu_recip', 1), nop, move('r1', 4)]],
  ['r4 is written while the SFU is busy', [load('sfu_recip', 1), nop, load('sfu_exp', 1)]],
  ['the flags are tested before they are set', [load('r1', 1, { addCondition: conditions.zs })]],
  ['rotated just after it is written', [load('r0', 1), rotate]],
  ['too soon after a rewind', [load('unif_addr', 0), nop, read('r1', 'unif')]],
  ['a TMU result that nothing asked for', [signal('ldtmu0')]],
  ['a TMU lookup under way', [load('tmu0_s', 0)]],
  ['a write to the TMU also reads a uniform', [read('tmu0_t', 'unif')]],
  ['two of the TMU, TLB and SFU', [move('sfu_exp', 1, { signal: signals.ldtmu0 })]],
  ['both ALUs write to one place', [move('r1', 1, { mulOp: mulOps.fmul, mulCondition: 1, mulWrite: address('r1') })]],
  ['it stands in a delay slot', [branch('always', 0), branch('always', 0)]],
  ['before a setup takes effect', [load('vr_setup', 0x101a00), read('r1', 'vpm')]],
  ['the VPM beside a setup or a load from a TMU', [read('r1', 'vpm', { signal: signals.ldtmu0 })]],
  ['the VPM beside a setup or a load from a TMU', [move('vpm', 1, { signal: signals.ldtmu1 })]],
  ['the VPM beside a setup or a load from a TMU', [read('vr_setup', 'vpm')]],
  ['set up before the last one is done', [load('vr_setup', 0x201a00), load('vr_setup', 0x201a02)]],
  ["'vary' cannot be read in this stage", [read('r1', 'vary')]],
  ["the signal 'loadcv' is not emulated", [signal('loadcv')]],
  ['only a fragment shader can switch threads', [signal('lthrsw'), nop, nop]],
  ['only a fragment shader can read the tile buffer', [signal('loadc')]],
])('it stops with "%s"', (message, body) => {
  expect(() => run(body)).toThrow(message);
});

test('the end of a thread has rules of its own', () => {
  expect(() => run([], [signal('thrend'), read('r0', 'unif'), nop])).toThrow('the last three instructions');
  expect(() => run([], [move(0, 1, { signal: signals.thrend }), nop, nop])).toThrow('writes to a register file');
  expect(() => run([], [])).toThrow('runs out of its code');
});

test('a fragment shader reads every varying, and does not start with the tile buffer', () => {
  const shade = (body, varyings) =>
    new FragmentThread(new Program(encode([...body, ...ending])), host, 0).run({ varyings, load: () => undefined });
  expect(() => shade([], 1)).toThrow('leaves varyings unread');
  expect(() => shade([nop, load('tlb_color', 0)], 0)).toThrow('cannot wait for the scoreboard');
});

test("the first access to the tile buffer does not stand on the thread's end", () => {
  const shade = (body) =>
    new FragmentThread(new Program(encode([load('r0', 0), nop, ...body, nop, nop])), host, 0).run({
      varyings: 0,
      load: () => undefined,
    });
  const end = { signal: signals.thrend };
  expect(() => shade([move('tlb_z', 0, end)])).toThrow("the thread's end cannot wait for the scoreboard");
  expect(() => shade([move('tlb_z', 0), move('tlb_color', 0, end)])).not.toThrow();
});

function shade(body, varyings = 0) {
  const thread = new FragmentThread(new Program(encode([load('r0', 0), nop, ...body, ...ending])), host, 0);
  thread.run({ varyings, load: () => undefined, interpolate: () => undefined, loadColor: (row) => row.fill(0x1234) });
  return thread;
}
const [switching, lastSwitch] = ['thrsw', 'lthrsw'].map((name) => [signal(name), nop, nop]);

test('a thread keeps its files and its lookups over a switch, whose two delay slots still have the accumulators', () => {
  const body = [
    signal('lthrsw'),
    load('tmu0_s', 64),
    move(3, 0),
    signal('ldtmu0'),
    add('add', 'tlb_color', 4, 6, { readA: 3 }),
  ];
  expect(shade(body).color.ints[0]).toBe(1064);
});

test('a fragment shader loads the colour, and sets stencil up', () => {
  const thread = shade([signal('loadc'), load('tlb_stencil', 7), load('tlb_stencil', 9), move('tlb_color', 4)]);
  expect([thread.color.ints[0], ...thread.stencilSetup]).toEqual([0x1234, 7, 9]);
});

test.each(
  [
    ['r0 is read before it is written', [...lastSwitch, move('r1', 0)]],
    [
      'the flags are tested',
      [move('nop', 0, { setFlags: 1 }), ...lastSwitch, load('r1', 0, { addCondition: conditions.zs })],
    ],
    ["the other thread's half", [load(16, 0), ...lastSwitch]],
    ['ends without its last switch', switching],
    ['switch after the last switch', [...lastSwitch, ...switching]],
    ['it stands in a delay slot', [signal('thrsw'), nop, ...lastSwitch]],
    ['it stands in a delay slot', [signal('lthrsw'), branch('always', 0), nop, nop, nop]],
    ['accessed before the last switch', [signal('lthrsw'), nop, signal('loadc')]],
    ["the other thread's result", [load('tmu0_s', 0), signal('ldtmu0'), ...lastSwitch]],
    ['a result left from before', [load('tmu0_s', 0), ...switching, ...lastSwitch]],
    ['results overflow', [load('tmu0_s', 0), load('tmu0_s', 0), load('tmu0_s', 0), ...lastSwitch]],
    ['switch within a lookup', [load('tmu0_t', 0), ...lastSwitch]],
    ['switch with varyings unread', lastSwitch, 1],
    ['loaded twice', [signal('loadc'), signal('loadc')]],
    ['after the write of depth', [move('tlb_z', 0), move('tlb_stencil', 0)]],
    ['differs from lane to lane', [read('tlb_stencil', 'elem_num')]],
  ].map(([message, body, varyings = 0]) => [message, body, varyings]),
)('a fragment shader stops with "%s"', (message, body, varyings) => {
  expect(() => shade(body, varyings)).toThrow(message);
});

const layOut = (body) => layOutUniforms(new Program(encode([...body, ...ending])));
const withUniform = (op, to) => add(op, to, 0, 6, { readA: readPorts.unif.address });
const repeated = (body) => [...body, branch('anyzc', -body.length - 4), nop, nop, nop];
const seek = (word) => [load('r0', 4 * word), withUniform('add', 'unif_addr')];
const [notBelow, notAbove] = [add('max', 'r0', 0, 7, small(0)), withUniform('min', 'r0')];
const fetch = (port) => [notBelow, notAbove, withUniform('add', port)];
const lookup = [move('tmu0_t', 0), move('tmu0_s', 0)];

test('Linux finds the addresses in the uniform stream', () => {
  expect(layOut([read('r1', 'unif'), ...repeated([...seek(2), ...fetch('tmu1_s'), ...lookup])])).toEqual({
    uniformWords: 7,
    streamAddresses: [1, 6],
    lookups: [
      { direct: true, words: [3, 2] },
      { direct: false, words: [4, 5] },
    ],
  });
});

test.each([
  ["the stream's address is not", repeated([read('unif_addr', 'unif')])],
  ["the stream's address is not", repeated(seek(2))],
  ['a uniform is read after a branch', repeated([read('r1', 'unif')])],
  ['a uniform is read after a branch', [...repeated([nop, nop]), ...lookup]],
  ['not a clamped offset', [move('tmu0_s', 0)]],
  ['not a clamped offset', [notAbove, notBelow, withUniform('add', 'tmu0_s')]],
  ['not a clamped offset', [notBelow, notAbove, ...repeated([withUniform('add', 'tmu0_s')])]],
  ['samples a texture after it has read memory', [...fetch('tmu0_s'), ...lookup]],
  ['the first two instructions is a branch', repeated([nop])],
  ['a branch lands within a lookup', [lookup[0], ...repeated([nop])]],
])('Linux refuses a program with "%s"', (message, body) => {
  expect(() => layOut(body)).toThrow(message);
});
