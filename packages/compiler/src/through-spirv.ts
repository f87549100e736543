/**
 * Gives a meaning to verbatim SPIR-V. `GL_EXT_spirv_intrinsics` and vendors' extensions are defined by the module that
 * they make, so a shader that uses them is written as that module and read back. Whatever the SPIR-V front end knows,
 * be it an instruction, a type, a decoration or a mode, then is plain NIR, with no second table to keep in step.
 */
import { Pipeline, type Diagnostic } from '@tepui/core';
import { linkProgram } from '@tepui/lowering-passes/linker';
import { intrinsics, isOneOf, nirIr, someInstr, type Instr, type Shader } from '@tepui/nir';
import { keepVariable } from '@tepui/nir/unstable';
import { enumName, readModule } from '@tepui/spirv';
import { spirvTarget } from '@tepui/spirv-backend';
import { spirvFrontEnd, spirvToNir } from '@tepui/spirv-frontend/unstable';
import type { CompileOptions } from './options.js';
import { justRun } from './phases.js';

/** Whether nothing would tell a reader its ids from its literals. */
function isOutsideGrammar(instr: Instr): boolean {
  if (!isOneOf(instr, [intrinsics.spirv_instruction, intrinsics.spirv_value])) return false;
  const { instructionSet, opcode, operands } = instr.data;
  if (instructionSet) return /\d/.test(operands);
  return /^\d/.test(opcode) && !enumName('Op', Number(opcode));
}

export function throughSpirv(
  shader: Shader,
  options: CompileOptions,
  onWarning: (warning: Diagnostic) => void,
): Shader {
  if (someInstr(shader, isOutsideGrammar)) return shader;
  const { file, api, blendEquations } = shader.info;
  const reflection = linkProgram([shader], { separable: true, resourceLimits: options.resourceLimits });
  // Reflection lists the resources that nothing uses, too.
  for (const variable of shader.variables) if (variable.set !== undefined) keepVariable(shader.entry, variable);
  const level = { optimize: false };
  new Pipeline([...spirvTarget.pipeline({}, level)], { frontEnd: spirvFrontEnd }).run(nirIr, [shader], {}, reflection);
  const context = { ...level, reflection, validate: false, phase: justRun };
  const [{ code }] = spirvTarget.compile([shader], { spirvVersion: '1.6', debugInfo: true }, context);
  const module = readModule(code);
  // The user never sees this module, so no diagnostic may point into it.
  const instructions = module.instructions.map((instruction) => ({ ...instruction, word: undefined }));
  const read = spirvToNir({ ...module, instructions }, { file, api, onWarning });
  if (blendEquations) read.info.blendEquations = blendEquations;
  return read;
}
