/** Input past each limit of docs/limits.md, with the error that it must get. `npm run bench -- --only limits` times them. */
import { gzipSync } from 'node:zlib';
import type { Job, Reader } from './mutate/tasks.js';
import { times } from './random.js';

export interface Excess {
  readonly what: string;
  readonly error: RegExp;
  readonly job: () => Job;
}

type Row = readonly [what: string, error: RegExp, content: () => string | Uint8Array];

function group(reader: Reader, name: string, target: string, rows: readonly Row[]): Excess[] {
  return rows.map(([what, error, content]) => ({
    what,
    error,
    job: () => ({ reader, target, input: { name, content: content() } }),
  }));
}

const lines = (count: number, line: (index: number) => string): string => times(count, line).join('\n');
const mebibyte = 2 ** 20;

const compute = (globals: string, body = '', lanes = 1): string => `#version 450
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = ${lanes}) in; layout(binding = 0) buffer Data { int i; float x; };
${globals}
void main() { ${body} }
`;

const doubling = (first: string, next: (name: number, previous: number) => string, count = 40): string =>
  `${first}\n${lines(count, (n) => next(n + 1, n))}`;

const constants = (count: number) =>
  doubling(
    'const int c0[2] = int[](1, 2);',
    (n, m) => `const int c${n}${'[2]'.repeat(n + 1)} = { c${m}, c${m} };`,
    count,
  );

// prettier-ignore
const glsl: readonly Row[] = [
  ['characters of GLSL', /longer than the limit/, () => compute(' '.repeat(17 * mebibyte))],
  ['tokens', /limit of \d+ tokens/, () => compute('', `i = ${'1+\n'.repeat(2_100_000)}1;`)],
  ['macro expansion', /limit of \d+ tokens/, () => compute(doubling('#define M0 i++;', (n, m) => `#define M${n} M${m} M${m}`), 'M40')],
  ['macro expansion to nothing', /limit of \d+ tokens/, () => compute(doubling('#define M0', (n, m) => `#define M${n} M${m} M${m}`), 'M40')],
  ['macro arguments that double', /limit of \d+ tokens/, () => compute('#define D(x) x + x', `i = ${'D('.repeat(40)}i${')'.repeat(40)};`)],
  ['nested macro arguments', /limit/, () => compute('#define I(x) x', `i = ${'I('.repeat(50_000)}i${')'.repeat(50_000)};`)],
  ['nested #if', /nests deeper/, () => compute('#if 1\n'.repeat(100_000))],
  ['nested includes', /includes nest deeper/, () => compute('#include "itself.h"')],
  ['a pasted token', /token longer/, () => compute('#define P(x) x##x\n#define Q(x) P(x)', `${'Q('.repeat(40)}i${')'.repeat(40)};`)],
  ['nested expressions', /nests/, () => compute('', `i = ${'('.repeat(100_000)}i${')'.repeat(100_000)};`)],
  ['nested statements', /nests/, () => compute('', `${'if (i > 0) {'.repeat(100_000)}${'}'.repeat(100_000)}`)],
  ['nested arrays', /nests/, () => compute(`float a${'[1]'.repeat(100_000)};`)],
  ['nested structures', /nests/, () => compute(doubling('struct S0 { int a; };', (n, m) => `struct S${n} { S${m} a; };`, 5000))],
  ['members of a structure', /limit of \d+ members/, () => compute(doubling('struct S0 { int a; };', (n, m) => `struct S${n} { S${m} a, b; };`))],
  ['a constant', /limit of \d+ components/, () => compute(constants(40))],
  ['a comparison', /compares/, () => compute('float a[1000000], b[1000000];', 'i = int(a == b);')],
  ['many comparisons', /compares more/, () => compute(doubling('float a[4000], b[4000];\n#define M0 i += int(a == b);', (n, m) => `#define M${n} M${m} M${m}`, 10), 'M10')],
  ['a constant table', /constant tables/, () => compute(constants(19), `i = c19${'[i]'.repeat(20)};`)],
  ['instructions of a function', /grows to more/, () => compute(doubling('mat4 m;\n#define M0 m = inverse(m);', (n, m) => `#define M${n} M${m} M${m}`, 16), 'M16')],
  ['a local array', /limit is/, () => compute('', 'float a[1000000000]; a[i] = x; x = a[1];')],
  ['a buffer', /limit is/, () => compute('buffer Big { vec4 a[1000000000]; };', 'x = a[i].x;')],
  ['descriptors', /limit is/, () => compute('layout(set = 0, binding = 1) uniform texture2D a[100000000];')],
  ['shared memory', /shared/, () => compute('shared vec4 a[100000000];', 'a[i].x = x; x = a[1].x;')],
  ['inlining', /inlining makes/, () => compute(doubling('void f0() { i++; }', (n, m) => `void f${n}() { f${m}(); f${m}(); }`), 'f40();')],
];

const module = (declarations: string, body = ''): string => `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %s0 SpecId 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%t0 = OpTypeInt 32 0
%s0 = OpSpecConstant %t0 1
${declarations}
%main = OpFunction %void None %fn
%entry = OpLabel
${body}
OpReturn
OpFunctionEnd
`;

const array = (length: number) => `%n = OpConstant %t0 ${length}\n%array = OpTypeArray %t0 %n`;
const nestedSelections = (count: number) =>
  lines(count, (n) => `OpSelectionMerge %m${n} None\nOpBranchConditional %true %b${n} %m${n}\n%b${n} = OpLabel`) +
  lines(count, (n) => `\nOpBranch %m${count - 1 - n}\n%m${count - 1 - n} = OpLabel`);

// prettier-ignore
const assembly: readonly Row[] = [
  ['nested SPIR-V types', /nesting of a type/, () => module(doubling('', (n, m) => `%t${n} = OpTypeStruct %t${m}`, 10_000))],
  ['parts of a SPIR-V type', /parts of a type/, () => module(doubling('', (n, m) => `%t${n} = OpTypeStruct %t${m} %t${m}`))],
  ['a SPIR-V constant', /number of scalars/, () => module(`${array(2e9)}\n%null = OpConstantNull %array`, '%copy = OpCompositeInsert %array %n %null 0')],
  ['a specialization expression', /over the limit/, () => module(doubling('', (n, m) => `%s${n} = OpSpecConstantOp %t0 IAdd %s${m} %s${m}`))],
  ['nested SPIR-V selections', /nested more than/, () => module('', nestedSelections(5000))],
  ['NIR made from SPIR-V', /limit on NIR instructions/, () => module(`${array(100)}\n%p = OpTypePointer Private %array\n%v = OpVariable %p Private`, lines(30_000, (n) => `%l${n} = OpLoad %array %v`))],
];

const header = (bound: number) => new Uint8Array(Uint32Array.of(0x07230203, 0x10000, 0, bound, 0).buffer);
const nir = (globals: string) =>
  `nir 1\nshader compute vulkan {workgroupSize=[1, 1, 1]}\n${globals}\nfunction @main() {\n}`;

const endless = (lanes: number, body: string) => () =>
  `[require]\nGLSL >= 4.50\n[compute shader]\n${compute('', `float y = float(gl_LocalInvocationIndex); while (i == 0) { ${body} } x = y;`, lanes)}\n[test]\nssbo 0 8\ncompute 1 1 1\n`;

// prettier-ignore
const endlessLoops = (device: string, error: RegExp): Row[] => [
  [`${device} steps, 1 invocation`, error, endless(1, 'y = y * 0.5 + 1.0;')],
  [`${device} steps, 1,024 invocations`, error, endless(1024, 'y = y * 0.5 + 1.0;')],
  [`${device} steps, with memory access`, error, endless(64, 'x += sin(y);')],
];

const endlessPixel = `[require]\nSIZE 1 1\n[vertex shader passthrough]\n[fragment shader]
uniform float u; void main() { float y = 0.0; while (y >= u) y = y * 0.5 + 1.0; gl_FragColor = vec4(y); }
[test]\ndraw rect -1 -1 2 2\n`;

const mail = (body: string) => `From: a@example.org\nSubject: Re: [PATCH] a\n\n${body}\n`;
const gzippedZeros = (mebibytes: number) =>
  Buffer.concat(Array<Buffer>(mebibytes).fill(gzipSync(Buffer.alloc(mebibyte))));

// prettier-ignore
export const excesses: readonly Excess[] = [
  ...group('preprocessor', 'excess.comp', 'rdna3', glsl),
  ...group('shader', 'excess.spvasm', 'rdna3', assembly),
  ...group('shader', 'excess.spv', 'rdna3', [['the SPIR-V id bound', /id bound/, () => header(2 ** 32 - 1)]]),
  ...group('shader', 'excess.nir', 'rdna3', [
    ['nested NIR types', /nesting of a type/, () => nir(`var private @v: ${'[1]'.repeat(100_000)}int`)],
    ['nested NIR attributes', /nesting of attributes/, () => nir(`var private @v: int {initializer=${'['.repeat(100_000)}`)],
  ]),
  ...group('pipeline', 'pipeline.txt', 'rdna3', [['nested repeat(…)', /nested more than/, () => 'repeat('.repeat(100_000)]]),
  ...group('test', 'excess.shader_test', 'nir', [
    ...endlessLoops('interpreter', /step limit/),
    ['a test\'s window', /limit/, () => '[require]\nSIZE 100000 100000\n[test]\nclear\n'],
    ['a test\'s texture', /limit/, () => '[test]\ntexture rgbw 2DArray 0 (16384, 16384, 16384)\n'],
  ]),
  ...group('test', 'excess.shader_test', 'rdna3', endlessLoops('RDNA3 emulator', /still running/)),
  ...group('test', 'excess.shader_test', 'vc4', [['VideoCore IV emulator steps', /endless/, () => endlessPixel]]),
  ...group('mail', 'excess.mbox', 'review', [
    ['a compressed mailbox', /limit of 512 MiB/, () => gzippedZeros(2000)],
    ['one message', /limit of 16 MiB/, () => mail('text\n'.repeat(4 * mebibyte))],
    ['a page', /limit of 16 MiB/, () => 'text\n'.repeat(4 * mebibyte)],
    ['quote depth', /quotations nest/, () => mail('> '.repeat(1_000_000))],
    ['quote depth in HTML', /nest deeper/, () => `<html>${'<blockquote>a'.repeat(100_000)}`],
  ]),
];
