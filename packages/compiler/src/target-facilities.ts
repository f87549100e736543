/** The one place where a target refuses the optional intrinsics and types that it does not list. */
import { CompileError, typeName, type SourceLocation, type Target, type Type } from '@tepui/core';
import { abstractTypes, containsType } from '@tepui/core/unstable';
import { forEachInstr, type Shader, type Variable } from '@tepui/nir';

export function checkTargetFacilities({ name, facilities = [] }: Target<Shader>, shaders: readonly Shader[]): void {
  if (facilities === 'all') return;
  const lacks = (needs: string | undefined): needs is string => needs !== undefined && !facilities.includes(needs);
  for (const { variables, functions, info } of shaders) {
    const refuse = (needs: string, user: string, at?: SourceLocation): never => {
      const location = at ?? (info.file === undefined ? undefined : { file: info.file, line: 0, column: 0 });
      throw CompileError.of('unsupported', `the ${name} target has no ${needs}, which '${user}' needs`, location);
    };
    const checkType = (type: Type): boolean => {
      const needs = type.kind === 'abstract' ? abstractTypes[type.name].needs : undefined;
      return lacks(needs) && refuse(needs, typeName(type));
    };
    const checkVariable = (variable: Variable): void => {
      if (variable.sharedBlock && lacks('shared blocks')) refuse('shared blocks', variable.name);
      containsType(variable.type, checkType);
    };

    if (info.roundsToZero && lacks('rounding to zero')) refuse('rounding to zero', 'RoundingModeRTZ');
    if (info.flushesDenormals && lacks('denormal flushing')) refuse('denormal flushing', 'DenormFlushToZero');
    // Instructions come first, since they know their place in the source.
    for (const fn of functions) {
      if (!fn.census.hasOpcode((op) => op.kind === 'intrinsic' && lacks(op.needs))) continue;
      forEachInstr(fn, (instr) => {
        if (instr.kind === 'intrinsic' && lacks(instr.op.needs)) refuse(instr.op.needs, instr.op.name, instr.location);
      });
    }
    variables.forEach(checkVariable);
    for (const { locals } of functions) locals.forEach(checkVariable);
  }
}
