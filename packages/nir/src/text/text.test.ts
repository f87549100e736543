import { CompileError } from '@tepui/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cloneShader, parseShader, parseShaders, printShader } from '../index.js';
import { parseLiteral, printLiteral } from './literals.js';

const everything = `nir 1
shader compute vulkan {workgroupSize=[64, 1, 1]}
struct $Node {
  next: *$NodeRef {offset=0}
  "odd name": [0, 32]mat2<16, row> {offset=16, access=[coherent, readonly]}
}
pointer $NodeRef = $Node
var ssbo @nodes: $Node {set=1, binding=2}
var uniform @maps: [3 {kind=constant, bitSize=32, value=3, id=7}]isampler2DArray
var private @wide: u64vec2 {initializer=[1n, 18446744073709551615n]}
function @main() {
  var local @x: float
  var local @x#2: float
  b0:
  %0:32x3 = const 0.1, -3, 0x7fc00000
  %1:32 = fadd %0.x, %0.z {controls=[exact]}
  loop unroll=never {
    %2:32 = phi b0: %1, b1: %4
    %3:1 = flt %2, %1
    if %3 {
      break
    }
    b1:
    %4:32 = fsin %2
  }
  %5 = deref_var @x#2
  call @helper, %5
  %6 = deref_var @maps
  %7 = deref_array %6, %1
  %8:32x4 = txl texture=%7, sampler=%7, coord=%0, lod=%1 {arrayed, type=int}
  %9 = deref_var @nodes
  %10 = deref_struct %9, 0
  %11:64 = load_deref %10 {access=[volatile]}
  %12 = deref_cast %11, $Node
  barrier {execution=workgroup, memory=[buffer, shared]}
}
function @helper(@result: float) {
  %0:1 = undef
  if %0 {
    return
  } else {
    terminate
  }
}
`;

const inMain = (body) => `nir 1\nshader compute vulkan\nfunction @main() {\n${body}\n}\n`;

describe('the text form', () => {
  it('prints what it parsed', () => {
    expect(printShader(parseShader(everything))).toBe(everything);
  });

  it('shows that a clone is the same shader', () => {
    expect(printShader(cloneShader(parseShader(everything)))).toBe(everything);
  });

  it('keeps source locations on request', () => {
    const located = printShader(parseShader(everything, { file: 'a b.nir' }), { locations: true });
    expect(located).toContain('fsin %2 {at={file="a b.nir", line=24, column=5}}');
    expect(printShader(parseShader(located), { locations: true })).toBe(located);
  });

  it('reads files as people save them', () => {
    const saved = `\ufeff${everything.replaceAll('\n', ' // note\r\n').trimEnd()}`;
    expect(printShader(parseShader(saved))).toBe(everything);
  });

  it('reads several shaders from one text', () => {
    expect(parseShaders(everything + everything).map((shader) => printShader(shader))).toEqual([
      everything,
      everything,
    ]);
  });

  it('handles very deep nesting', () => {
    const text = inMain(`%c:1 = undef\n${'if %c {\n'.repeat(20_000)}${'}\n'.repeat(20_000)}`);
    expect(printShader(cloneShader(parseShader(text))).match(/if/g)).toHaveLength(20_000);
  });

  it.each([8, 16, 32, 64])('keeps every bit of a %i-bit constant', (bitSize) => {
    const anyBits = fc.bigInt(0n, (1n << BigInt(bitSize)) - 1n).map((bits) => (bitSize === 64 ? bits : Number(bits)));
    const survives = (bits) => parseLiteral(printLiteral(bits, bitSize), bitSize) === bits;
    fc.assert(fc.property(anyBits, survives), { seed: 1, numRuns: 2000 });
  });

  it.each([
    ['%a:32 = fadx %b', "4:9: error: unknown instruction 'fadx'"],
    ['%a:32 = fneg %b', "4:15: error: unknown value '%b'"],
    ['%a:8 = const 300', '4:14: error: not a 8-bit constant'],
    ['barrier {scop=device}', "did you mean 'scope'?"],
    ['break', '4:1: error: break outside a loop'],
    ['%a:16 = undef\n%b:32 = undef\n%c:32 = iadd %b, %a', '6:1: error: source 1 of iadd must have 32 bits, not 16'],
    ['%a:32x2 = undef\n%b:32 = fneg %a.z', 'reads past its 2 components'],
    ['%c:1 = undef\nif %c {\n%a:32 = undef\n}\n%b:32 = fneg %a', '8:1: error: source 0 does not dominate its use'],
    ['%c:1 = undef\nif %c {\nb0:\n}\n%p:1 = phi b0: %c', 'a phi has 1 sources, but 2 predecessors'],
    ['%c:32 = undef\nif %c {\n}', 'the condition of an if is not one boolean'],
    ['%o:32 = const 0\n%a:32 = shared_atomic %o, %o {atomic=cmpxchg}', 'atomic cmpxchg takes 2 operands'],
    ['var local @v: vec2\n%d = deref_var @v\n%a:32 = load_deref %d', 'load_deref of a vec2 cannot have a 32x1 value'],
    ['call @nowhere', "function 'nowhere' is never defined"],
    ['loop {', "expected '}'"],
  ])('refuses %j', (body, message) => {
    expect(() => parseShader(inMain(body))).toThrow(CompileError);
    expect(() => parseShader(inMain(body))).toThrow(message);
  });

  it('refuses a version that it does not know', () => {
    expect(() => parseShader('nir 2\n')).toThrow('this is NIR text version 2');
    expect(() => parseShader('')).toThrow("NIR text starts with 'nir 1'");
  });
});
