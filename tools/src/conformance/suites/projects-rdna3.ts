/**
 * Shaders that open projects ship, compiled to RDNA3 in both wave sizes. LLVM assembles our text to our bytes, and its
 * hazard recogniser inserts nothing.
 */
import { compile, type CompileOptions } from '@tepui/compiler';
import { CompileError, type CompiledShader } from '@tepui/core';
import type { WaveSize } from '@tepui/gpu-isa-backend/rdna3';
import { hazardsOf, instructionBytes, isInsertion } from '../llvm/hazards.js';
import { assemble } from '../llvm/toolchain.js';
import { projectPrograms } from '../spirv/projects.js';
import { attempt, type CaseResult, type Suite } from '../suite.js';

/** The refusals of what RDNA3 is not meant to take. */
const outOfScope = new RegExp(
  [
    'has no (mesh|task|ray-generation|intersection|any-hit|closest-hit|miss|callable) stage',
    'has no (ray queries|acceleration structures|cooperative)',
    'does not support .*(AMD|ARM|NV|QCOM)\\b',
  ].join('|'),
);

/** Undefined for a program that does not reach SPIR-V, or is out of scope. */
function machineCode(options: CompileOptions, waveSize: WaveSize): readonly CompiledShader[] | undefined {
  try {
    return compile({ ...options, target: 'rdna3', targetOptions: { waveSize }, validate: true }).shaders;
  } catch (error) {
    if (error instanceof CompileError && outOfScope.test(error.message)) return undefined;
    if (attempt('', () => compile(options)).failure !== undefined) return undefined;
    throw error;
  }
}

/** Starting LLVM takes longer than assembling, so all go in one file, each with labels of its own. */
function checkEncodings(shaders: readonly CompiledShader[], waveSize: WaveSize): void {
  const text = shaders.map((shader, index) => shader.assembly().replaceAll('.L', `.L${index}`)).join('');
  const ours = Buffer.concat(shaders.map(({ code }) => code));
  const theirs = assemble(text, waveSize);
  if (ours.equals(theirs)) return;
  throw new Error(`LLVM assembles it differently, from byte ${ours.findIndex((byte, at) => byte !== theirs[at])}`);
}

interface Case {
  result: CaseResult;
  readonly shaders: readonly CompiledShader[];
}

/** Fails each case whose code LLVM encodes differently, or finds a hazard in. */
export function judge(cases: readonly Case[], waveSize: WaveSize, scratch: string): void {
  const all = cases.flatMap(({ shaders }) => shaders);
  const allAgree = attempt('', () => checkEncodings(all, waveSize)).failure === undefined;
  const findings = hazardsOf(all.map(instructionBytes), scratch, waveSize);
  for (const each of cases.filter(({ shaders }) => shaders.length > 0)) {
    const inserted = findings.splice(0, each.shaders.length).flat().filter(isInsertion);
    each.result = attempt(each.result.name, () => {
      if (!allAgree) checkEncodings(each.shaders, waveSize);
      if (inserted.length > 0) throw new Error(`LLVM ${inserted.join(', ')}`);
    });
  }
}

export const projectsRdna3: Suite = {
  name: 'projects-rdna3',
  run: ({ corpus, sample, scratch }) =>
    ([32, 64] as const).flatMap((waveSize) => {
      const cases = sample(projectPrograms(corpus), 19).flatMap(({ name, options }): Case[] => {
        let shaders = [] as readonly CompiledShader[] | undefined;
        const result = attempt(`${name}, wave${waveSize}`, () => (shaders = machineCode(options(), waveSize)));
        return shaders ? [{ result, shaders }] : [];
      });
      judge(cases, waveSize, scratch);
      return cases.map(({ result }) => result);
    }),
};
