import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { compile, type CompileOptions, type Plugin } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { CompileError, formatDiagnostic } from '@tepui/core';
import { readFileSync } from 'node:fs';
import type { ShaderFile } from './find-shaders.js';
import { recordHead, type ShaderRecord } from './records.js';

export interface Settings {
  readonly target: string;
  readonly targetOptions?: object;
  readonly passes?: string;
  readonly fastMath?: boolean;
  readonly plugins: readonly Plugin[];
  readonly include?: CompileOptions['include'];
}

/** A `.shader_test` file is a linked program, and gives a record for each stage. Any other file is one stage. */
export function compileFile(file: ShaderFile, settings: Settings): ShaderRecord[] {
  const head = recordHead(file.name, settings);
  let test;
  try {
    const bytes = readFileSync(file.path);
    const text = legacyHookDecode(bytes);
    const start = performance.now();
    test = /\.shader_test$/i.test(file.name) ? parseShaderTest(text, file.name) : undefined;
    const program = test
      ? { sources: test.sources, separable: test.separable, api: 'opengl' as const }
      : { sources: [{ name: file.name, bytes, text }], separable: true };
    const { shaders } = compile({ ...program, ...settings });
    const compileMs = Number(((performance.now() - start) / shaders.length).toFixed(2));
    return shaders.map(({ stage, statistics }) => ({ ...head, stage, statistics, compileMs }));
  } catch (error) {
    if (!(error instanceof CompileError)) return [{ ...head, error: String(error) }];
    const [first] = error.diagnostics;
    return [{ ...head, error: formatDiagnostic(test?.locate(first) ?? first).split('\n')[0] }];
  }
}

/** Says what is wrong with a target or a pipeline, which would otherwise be recorded once for every shader. */
export function checkSettings(settings: Settings): string | undefined {
  const text = '#version 450\nvoid main() { gl_Position = vec4(0); }\n';
  try {
    compile({ sources: [{ name: 'empty.vert', text }], separable: true, ...settings });
    return undefined;
  } catch (error) {
    const isInvalid = error instanceof CompileError && error.diagnostics[0].cause === 'invalid';
    return isInvalid ? error.diagnostics[0].message : undefined;
  }
}
