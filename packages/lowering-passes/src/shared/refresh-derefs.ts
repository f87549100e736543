import { memberType, type Type } from '@tepui/core';
import { asDeref, forEachInstr, type Shader } from '@tepui/nir';

/** Makes every deref agree with its variable again, after the types or modes of variables were changed. */
export function refreshDerefs(shader: Shader, castType: (type: Type) => Type = (type) => type): void {
  for (const fn of shader.functions) {
    forEachInstr(fn, (instr) => {
      if (instr.kind !== 'deref') return;
      const { variable, field } = instr.data;
      if (instr.op === 'cast') {
        instr.data = { ...instr.data, type: castType(instr.data.type) };
      } else if (instr.op === 'var' && variable) {
        instr.data = { type: variable.type, mode: variable.mode, variable, field };
      } else {
        const parent = asDeref(instr.src(0)).data;
        instr.data = { type: memberType(parent.type, field), mode: parent.mode, variable: parent.variable, field };
      }
    });
    fn.changed(false);
  }
}
