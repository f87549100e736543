/** Mesa's code for Ivy Bridge, through `tools/peers/crocus-listing.c`, in the form that our device takes. */
import type { CompiledShader, Reflection } from '@tepui/core';
import type { CommonLaunch, Launch, PushedWord } from '@tepui/gpu-isa-backend/i965';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { built } from '../../bench/peers.js';
import type { MesaProgram } from './programs.js';

/** The kernels of each program: the vertex shader's, then the fragment shader's in SIMD8 and SIMD16. Any in SIMD32 is left out. */
export function compileWithMesa(programs: readonly MesaProgram[], scratch: string): Uint8Array[][] {
  const lister = built('crocus-listing.c', 'cc', () => ['-rdynamic', '-I/usr/include/libdrm', '-lEGL', '-lGL']);
  const texts = ['', ...programs.flatMap(({ vertex, fragment }) => [vertex, fragment])];
  const files = texts.map((_, i) => join(scratch, String(i)));
  files.forEach((file, i) => writeFileSync(file, texts[i]));
  const env = { MESA_LOADER_DRIVER_OVERRIDE: 'crocus', MESA_SHADER_CACHE_DISABLE: 'true', INTEL_DEBUG: 'vs,fs,hex' };
  const { status, stderr } = spawnSync(lister, files, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`crocus-listing failed: ${stderr.slice(-500)}`);
  const bytesOf = (listing: string) =>
    Buffer.from((listing.match(/^([0-9a-f]{2} ){8,16}/gm) ?? []).join('').replaceAll(' ', ''), 'hex');
  return stderr
    .split(/^PROGRAM /m)
    .slice(1)
    .map((text) =>
      text
        .split(/^Native code /m)
        .slice(1, 4)
        .map(bytesOf),
    );
}

/** Mesa's layout, as its listings show it: the render target comes before the texture, and `u` is pushed whole. */
function tablesFor(text: string, { resources }: Reflection, targets: number): Omit<CommonLaunch, 'kernels'> {
  const placeOf = (isBuffer: boolean) => {
    const { set = 0, binding = 0 } = resources.find(({ holds }) => (holds !== undefined) === isBuffer) ?? {};
    return { set, binding, index: 0 };
  };
  const word = (_: unknown, i: number): PushedWord => ({ kind: 'buffer-word', ...placeOf(true), offset: 4 * i });
  return {
    swizzles: [],
    pushed: Array.from({ length: /main.*u\[/.test(text) ? 8 : 0 }, word),
    surfaces: [
      ...Array.from({ length: targets }, (_, location) => ({ kind: 'render-target', location }) as const),
      { kind: 'texture', ...placeOf(false) },
    ],
    samplers: [{ ...placeOf(false), unnormalized: false }],
  };
}

export function shadersOf(
  program: MesaProgram,
  [vertex, ...fragment]: readonly Uint8Array[],
  reflection: Reflection,
): CompiledShader<Launch>[] {
  const kernel = (width: 8 | 16, offset: number, code: Uint8Array, firstPushRegister: number) => ({
    width,
    offset,
    size: code.length,
    firstPushRegister,
    scratchBytes: 0,
  });
  const shader = (code: Uint8Array, launch: Launch) => ({
    stage: launch.stage,
    code,
    launch,
    statistics: {},
    assembly: () => '',
  });
  return [
    shader(vertex, {
      stage: 'vertex',
      ...tablesFor(program.vertex, reflection, 0),
      kernels: [kernel(8, 0, vertex, 1)],
      attributes: [0, 1],
      outputs: ['header', 'position', 0],
      clipDistances: 0,
      cullDistances: 0,
      writesPointSize: false,
    }),
    shader(Buffer.concat(fragment), {
      stage: 'fragment',
      ...tablesFor(program.fragment, reflection, 1),
      kernels: fragment.map((code, i) => (i === 0 ? kernel(8, 0, code, 4) : kernel(16, fragment[0].length, code, 6))),
      barycentrics: ['smooth-center'],
      usesDepth: false,
      usesW: false,
      inputs: [{ slot: 0, flat: false }],
      discards: program.fragment.includes('discard'),
      writesDepth: program.fragment.includes('gl_FragDepth'),
      writesMemory: false,
      dualSource: false,
      earlyFragmentTests: false,
      perSample: false,
    }),
  ];
}
