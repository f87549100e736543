import { definePass, features, forEachInstr, sought } from '@tepui/nir';
import type { Instr, Value, Variable, VariableMode } from '@tepui/nir';

/** Storage that nothing outside the shader can read, so that stores alone do not keep it alive. */
const internalModes: readonly VariableMode[] = ['local', 'private', 'shared'];

/** The default modes leave the shader's interface as it is. */
export const removeDeadVariables = definePass({
  name: 'remove-dead-variables',
  summary: 'Removes unused variables, and internal ones that are only written.',
  defaults: { modes: internalModes },
  choices: { modes: Object.keys(features.derefs) },
  looksFor: ({ modes }) => [sought.variables(...modes)],
  run(shader, { modes }) {
    const isCandidate = ({ mode }: Variable) => modes.includes(mode);
    const declared = [shader.variables, ...shader.functions.map(({ locals }) => locals)];
    if (!declared.some((variables) => variables.some(isCandidate))) return false;

    const live = new Set<Variable>();
    const mentions: [Variable, Instr][] = [];
    for (const fn of shader.functions) {
      forEachInstr(fn, (instr) => {
        const target = instr.kind === 'deref' ? variableOf(instr) : writtenInternally(instr);
        if (target) mentions.push([target, instr]);
        if (instr.kind === 'deref' || instr.kind === 'alu') return;
        for (let i = target ? 1 : 0; i < instr.srcCount; i++) {
          const variable = variableOf(instr.src(i));
          if (variable) live.add(variable);
        }
      });
    }

    // What is written to one shared block, or what it starts as, can be read through another.
    if (shader.variables.some((variable) => variable.sharedBlock && live.has(variable))) {
      for (const [variable] of mentions) if (variable.sharedBlock) live.add(variable);
      for (const variable of shader.variables) if (variable.sharedBlock && variable.initializer) live.add(variable);
    }

    const isKept = (variable: Variable) => live.has(variable) || !isCandidate(variable);
    if (declared.every((variables) => variables.every(isKept))) return false;
    for (const [variable, instr] of mentions) if (!isKept(variable)) instr.remove();
    shader.variables = shader.variables.filter(isKept);
    for (const fn of shader.functions) fn.locals = fn.locals.filter(isKept);
    return true;
  },
});

function variableOf(value: Value): Variable | null {
  return value.kind === 'deref' ? value.data.variable : null;
}

function writtenInternally(instr: Instr): Variable | null {
  if (instr.kind !== 'intrinsic' || instr.op.memory?.space !== 'deref' || instr.op.memory.action !== 'write')
    return null;
  const variable = variableOf(instr.src(0));
  return variable && internalModes.includes(variable.mode) ? variable : null;
}
