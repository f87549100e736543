/** What becomes of verbatim SPIR-V, and of debug printing, on a target that writes no SPIR-V. */
import { CompileError, typeName, type Diagnostic, type SourceLocation, type SpirvAnnotation } from '@tepui/core';
import type { Target, Type } from '@tepui/core';
import { containsType } from '@tepui/core/unstable';
import { forEachInstr, intrinsics, isOneOf, type Shader } from '@tepui/nir';
import { passThrough } from '@tepui/nir/unstable';
import { nirTarget } from './nir-target.js';

const has = ({ facilities }: Target<Shader>, facility: string) =>
  facilities === 'all' || facilities?.includes(facility);

/** The `nir` target has every other facility, but its code is for the interpreter to run. */
export const passesSpirvThrough = (target: Target<Shader>): boolean =>
  target !== nirTarget && Boolean(has(target, passThrough));

const wholeFile = ({ info: { file } }: Shader) => (file === undefined ? undefined : { file, line: 0, column: 0 });

const spelled = (kind: string, { name, literals = [] }: SpirvAnnotation) =>
  name === 'BuiltIn' ? `the built-in ${literals.join()}` : `the ${kind} ${name}`;

/** Refuses by name the first thing that a shader still carries verbatim. */
export function refuseVerbatim(target: Target<Shader>, shader: Shader): void {
  const { info, functions, variables } = shader;
  const refuse = (what: string, at: SourceLocation | undefined = wholeFile(shader)): never => {
    throw CompileError.of('unsupported', `the ${target.name} target does not support ${what}`, at);
  };
  const checkType = (type: Type): boolean => {
    if (type.kind === 'abstract' && type.declaration) refuse(typeName(type));
    const decoration = type.kind === 'struct' && type.fields.find((field) => field.decorations)?.decorations?.[0];
    return Boolean(decoration && refuse(spelled('decoration', decoration)));
  };
  for (const fn of functions) {
    forEachInstr(fn, (instr) => {
      if (!isOneOf(instr, [intrinsics.spirv_instruction, intrinsics.spirv_value])) return;
      const { instructionSet, opcode } = instr.data;
      if (instructionSet) refuse(`instruction ${opcode} of ${instructionSet}`, instr.location);
      if (opcode !== 'Nop') refuse(/^\d/.test(opcode) ? `SPIR-V's opcode ${opcode}` : `Op${opcode}`, instr.location);
    });
  }
  for (const { spirv, type } of [...variables, ...functions.flatMap(({ locals }) => locals)]) {
    containsType(type, checkType);
    if (spirv?.storageClass !== undefined && spirv.storageClass !== 'Private')
      refuse(`the storage class ${spirv.storageClass}`);
    for (const decoration of spirv?.decorations ?? []) refuse(spelled('decoration', decoration));
  }
  for (const mode of info.spirv?.modes ?? []) refuse(spelled('execution mode', mode));
  for (const capability of info.spirv?.capabilities ?? []) refuse(`the capability ${capability}`);
}

/** No result depends on printing, so a target that cannot print compiles the shader without it, and says so once. */
export function dropPrinting(target: Target<Shader>, shader: Shader): Diagnostic[] {
  const printing = shader.functions.filter(({ census }) => census.has(intrinsics.debug_printf));
  if (printing.length === 0 || has(target, 'debug printing')) return [];
  let location: SourceLocation | undefined;
  for (const fn of printing) {
    forEachInstr(fn, (instr) => {
      if (instr.op !== intrinsics.debug_printf) return;
      location ??= instr.location;
      instr.remove();
    });
  }
  const message = `the target ${target.name} does not support 'debugPrintfEXT', which prints nothing`;
  const [warning] = CompileError.of('unsupported', message, location ?? wholeFile(shader)).diagnostics;
  return [{ ...warning, severity: 'warning' }];
}
