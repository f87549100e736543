import { compile, type CompiledProgram, type CompileOptions } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import type { Device, PipelineState } from '@tepui/simulator';

/** How a test's shaders are compiled, and what runs them. */
export interface Toolchain extends Pick<CompileOptions, 'passes' | 'plugins' | 'fastMath' | 'validate'> {
  readonly device: Device;
  /** Options for the device's target. Each takes the place of the device's own choice. */
  readonly targetOptions?: object;
}

export function compileFor(
  { device, targetOptions, passes, plugins, fastMath, validate }: Toolchain,
  options: CompileOptions,
  pipeline?: PipelineState,
): CompiledProgram {
  const chosen = device.compileOptions(pipeline);
  return compile({
    api: 'opengl',
    passes,
    plugins,
    fastMath,
    validate,
    ...chosen,
    ...options,
    targetOptions: { ...chosen.targetOptions, ...options.targetOptions, ...targetOptions },
  });
}

/** Whether `attempt` is refused as invalid. Any other refusal says nothing of the input, and is thrown on. */
export function isRejected(attempt: () => unknown): boolean {
  try {
    attempt();
    return false;
  } catch (error) {
    const errors =
      error instanceof CompileError ? error.diagnostics.filter(({ severity }) => severity === 'error') : [];
    if (errors.some(({ cause }) => cause === 'invalid')) return true;
    throw error;
  }
}
