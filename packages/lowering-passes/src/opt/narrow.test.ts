/** The passes for 8- and 16-bit values. */
import { describe, expect, it } from 'vitest';
import * as passes from '../index.js';
import { outlineAfter, shaderOf, transform } from '../test-support/run-pass.js';

describe('opt-merge-narrow-memory', () => {
  /** Each lane has sixteen bytes of its own, at `%at0` and on. The first eight are filled before a barrier. */
  const withBytes = (lines) => `
    %zero:32 = const 0
    %size:32 = const 16
    %buffer:32 = resource_index %zero {resource=storage-buffer}
    %lane:32 = load_subgroup_invocation
    %at0:32 = imul %lane, %size
    ${[1, 2, 3, 4, 5].map((n) => `%k${n}:32 = const ${n}\n%at${n}:32 = iadd %at0, %k${n}`).join('\n')}
    %pattern:32x2 = const 0x84838281, 0x88878685
    store_ssbo %pattern, %buffer, %at0 {writeMask=3}
    barrier
    %byte:8 = u2u8 %i
    %other:8 = u2u8 %j
    ${lines}`;
  const load = (n, access = '') =>
    `%r${n}:8 = load_ssbo %buffer, %at${n} {align=1, access=[${access}]}\n%w${n}:32 = u2u32 %r${n}`;
  const store = (n) => `store_ssbo ${n % 2 ? '%byte' : '%other'}, %buffer, %at${n} {align=1}`;
  const keep = (...ns) => `%all:32x4 = vec4 ${ns.map((n) => `%w${n}`).join(', ')}\nstore_deref %color, %all`;

  /** Each access after the barrier, with its size in bits. */
  function accessesAfter(lines, options) {
    const body = transform(
      [passes.optMergeNarrowMemory(options), passes.optDce()],
      shaderOf(withBytes(lines.join('\n'))),
    );
    const accesses = body.slice(body.indexOf('barrier')).matchAll(/:(\d+) = load_ssbo|store_ssbo (%\d+)/g);
    return [...accesses]
      .map(([, bits, value]) => (bits ? `load${bits}` : `store${body.match(`${value}:(\\d+)`)[1]}`))
      .join(' ');
  }

  it.each([
    ['the loads of a word, in any order', [load(2), load(0), load(3), load(1), keep(0, 1, 2, 3)], 'load32'],
    ['the stores of a word', [3, 1, 0, 2].map(store), 'store32'],
    ['only the bytes that are stored', [0, 1, 2].map(store), 'store16 store8'],
    ['only aligned pieces', [1, 2, 3, 4].map(store), 'store8 store16 store8'],
    ['loads past a store elsewhere', [load(0), store(5), load(1), keep(0, 1, 0, 1)], 'load16 store8'],
    ['no load past a store to it', [load(0), store(1), load(1), keep(0, 1, 0, 1)], 'load8 store8 load8'],
    ['no store past a load of it', [store(0), load(0), store(1), keep(0, 0, 0, 0)], 'store8 load8 store8'],
    ['nothing past a barrier', [store(0), 'barrier', store(1)], 'store8 store8'],
    ['nothing coherent', [load(0, 'coherent'), load(1, 'coherent'), keep(0, 1, 0, 1)], 'load8 load8'],
  ])('merges %s', (_, lines, expected) => {
    expect(accessesAfter(lines)).toBe(expected);
  });

  it('merges at any address where hardware allows that', () => {
    const lines = [
      '%odd:32 = iand %i, %k1\n%start:32 = iadd %at0, %odd\n%second:32 = iadd %start, %k1',
      'store_ssbo %byte, %buffer, %start {align=1}\nstore_ssbo %other, %buffer, %second {align=1}',
    ];
    expect([accessesAfter(lines), accessesAfter(lines, { unaligned: ['ssbo'] })]).toEqual(['store8 store8', 'store16']);
  });
});

describe('opt-pack-halves', () => {
  const after = (lines) =>
    outlineAfter(
      [passes.optPackHalves()],
      `b0:
      %x:16 = f2f16 %a
      %y:16 = f2f16 %b
      %word:32 = pack_32_2x16_split %x, %y
      %p:16 = unpack_32_2x16_split_x %word
      %q:16 = unpack_32_2x16_split_y %word
      ${lines}
      %both:32 = pack_32_2x16_split %low, %high
      store_deref %out, %both`,
    ).replace('f2f16 f2f16 pack_32_2x16_split ', '');
  const onBoth = (lines) =>
    [
      ['low', 'p'],
      ['high', 'q'],
    ]
      .map(([result, half]) => lines.replaceAll('R', result).replaceAll('H', half))
      .join('\n');

  it.each(['fadd', 'fmul', 'fmax', 'isub', 'imul', 'umin', 'imax'])('does %s on a whole word', (op) => {
    expect(after(onBoth(`%R:16 = ${op} %H, %H`))).toBe(`${op}_2x16`);
  });

  it('fuses, unless the code is exact', () => {
    const sum = (controls) =>
      onBoth(`%mR:16 = fmul %H, %H {controls=[${controls}]}\n%R:16 = fadd %mR, %H {controls=[${controls}]}`);
    expect(after(sum(''))).toBe('ffma_2x16');
    expect(after(sum('exact'))).toBe('fmul_2x16 fadd_2x16');
  });

  it('leaves two of which one needs the other', () => {
    expect(after('%low:16 = fmax %p, %q\n%high:16 = fmax %low, %q')).not.toContain('fmax_2x16');
  });

  it('carries a word round a loop', () => {
    const loop = `%zero:32 = const 0
      %one:32 = const 1
      loop {
        %n:32 = phi b0: %zero, b1: %next
        ${onBoth('%R:16 = phi b0: %H, b1: %nextR')}
        %done:1 = ige %n, %i
        if %done {
          break
        }
        b1:
        %next:32 = iadd %n, %one
        ${onBoth('%nextR:16 = fadd %R, %H')}
      }`;
    expect(after(loop).match(/phi|fadd\w*/g)).toEqual(['phi', 'phi', 'fadd_2x16']);
  });
});
