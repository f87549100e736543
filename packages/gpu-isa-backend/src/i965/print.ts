/** Machine SSA as text, for `--print-after`. */
import { printMachineFunction } from '@tepui/gpu-isa-backend/machine';
import type { Operand } from './isa/instruction.js';
import { Unit } from './isa/messages.js';
import { mathFunctions, nameOf } from './isa/opcodes.js';
import { immediateText, swizzleText } from './isa/print.js';
import { firstInputByte, widthOf, type Instr, type Program } from './operation.js';

function sourceText({ file, type, at, negate, abs, swizzle, vertical }: Operand, use: string): string {
  if (file === 'immediate') return immediateText({ type, at });
  const [area, byte] = at >= firstInputByte ? ['input', at - firstInputByte] : ['g', at];
  const name = use === '_' ? `${area}${byte >> 5}${vertical === 0 ? `.${(byte & 31) / 4}` : ''}` : use;
  return `${negate ? '-' : ''}${abs ? `|${name}|` : name}${swizzleText(swizzle)}:${type}`;
}

function instructionText({ data: { opcode, sources, fields, message }, tied }: Instr, uses: string[]): string {
  const { predicate, invert, flag = 0, saturate, condition } = fields;
  const flagName = `f${flag >> 1}.${flag & 1}`;
  const name = [
    predicate && `(${invert ? '-' : '+'}${flagName}) `,
    opcode,
    fields.function && `.${nameOf<string>(message ? Unit : mathFunctions, fields.function) ?? ''}`,
    saturate && '.sat',
    condition && `.${condition}${opcode === 'sel' ? '' : `.${flagName}`}`,
  ];
  const operands = uses.map((use, i) =>
    i === tied ? `rest from ${use}` : i < sources.length ? sourceText(sources[i], use) : use,
  );
  return `${name.filter(Boolean).join('')} ${operands.join(', ')}`;
}

export function printProgram({ fn, mode }: Program): string {
  const register = (index: number) => `g${(index * widthOf(mode)) / 8}`;
  return `${mode}:\n${printMachineFunction(fn, { instruction: instructionText, register })}`;
}
