/** Shaders that open projects ship, compiled to SPIR-V for the environment that each is built for. */
import { compile } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { validateShader } from '@tepui/nir';
import { spirvToNir } from '@tepui/spirv-frontend';
import { execFileSync } from 'node:child_process';
import { capabilityCheck } from '../spirv/capabilities.js';
import { projectPrograms, type ProjectProgram } from '../spirv/projects.js';
import { attempt, spirvTool, type CaseResult, type Suite } from '../suite.js';

type CapabilityCheck = ReturnType<typeof capabilityCheck>;

/** Returns why the program is refused, if that is for a feature that we lack. Any other fault is thrown. */
function check(program: ProjectProgram, checkCapabilities: CapabilityCheck): string | undefined {
  const { options, env } = program;
  let shaders;
  try {
    ({ shaders } = compile(options()));
  } catch (error) {
    const first =
      error instanceof CompileError ? error.diagnostics.find(({ severity }) => severity === 'error') : undefined;
    if (first?.cause === 'unsupported') return first.message;
    throw error;
  }
  for (const { code } of shaders) {
    // The layout of a block is the source's choice, and no capability tells of it.
    execFileSync(spirvTool('spirv-val'), ['--target-env', env, '--scalar-block-layout', '-'], {
      input: code,
      stdio: 'pipe',
    });
    validateShader(spirvToNir(code));
    checkCapabilities(program, code);
  }
  return undefined;
}

/** A fault goes under a name of its own, so that the entry for an unsupported program does not excuse one. */
function resultOf(program: ProjectProgram, checkCapabilities: CapabilityCheck): CaseResult {
  let refusal: string | undefined;
  const result = attempt(`${program.name} (fault)`, () => void (refusal = check(program, checkCapabilities)));
  return result.failure === undefined ? { name: program.name, failure: refusal } : result;
}

export const projects: Suite = {
  name: 'projects',
  run({ corpus, sample }) {
    const checkCapabilities = capabilityCheck();
    return sample(projectPrograms(corpus), 5).map((program) => resultOf(program, checkCapabilities));
  },
};
