/** The execution modes that say how floats are rounded, and which of their special values are kept. */
import { numericType, type BitSize } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { FloatControls, forEachInstr, type AluInstr, type Instr, type Shader } from '@tepui/nir';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { sizedFloatModes } from '@tepui/spirv/unstable';
import type { Context } from './context.js';
import type { Node } from './node.js';

type Mode = keyof typeof sizedFloatModes;

const { exact, preserveNan, preserveInfinity, preserveSignedZero, preserveDenormals } = FloatControls;

/** The `FPFastMathMode` mask that allows what a set of `FloatControls` does. */
export function fastMathMask(controls: number): number {
  if (controls & exact) return 0;
  const allowed: Enumerant<'FPFastMathMode'>[] = ['AllowRecip', 'AllowContract', 'AllowReassoc', 'AllowTransform'];
  if (!(controls & preserveNan)) allowed.push('NotNaN');
  if (!(controls & preserveInfinity)) allowed.push('NotInf');
  if (!(controls & preserveSignedZero)) allowed.push('NSZ');
  return allowed.reduce((mask, name) => mask | enumValue('FPFastMathMode', name), 0);
}

/** For each size of float, all the `FloatControls` that the arithmetic on it has. */
export function controlsBySize({ functions, info }: Shader): ReadonlyMap<BitSize, number> {
  const found = new Map<BitSize, number>();
  const note = (size: BitSize, { controls }: AluInstr) => found.set(size, (found.get(size) ?? 0) | controls);
  const visit = (instr: Instr): void => {
    if (instr.kind !== 'alu' || (instr.controls === 0 && !info.fastMathFlags)) return;
    if (instr.op.sources[0].type === 'float') note(instr.src(0).bitSize, instr);
    if (instr.op.result.type === 'float') note(instr.bitSize, instr);
  };
  for (const fn of functions) forEachInstr(fn, visit);
  return found;
}

/** In NIR single instructions may ask for these, where no front end has said which sizes the source asked them for. */
const impliedBy: Readonly<Partial<Record<Mode, number>>> = {
  DenormPreserve: preserveDenormals,
  SignedZeroInfNanPreserve: preserveInfinity | preserveSignedZero,
};

export function declareFloatControls(context: Context, entry: Node): void {
  const { module, types, shader, floatControls } = context;
  const { info } = shader;
  for (const mode of Object.keys(sizedFloatModes) as Mode[]) {
    if (info.fastMathFlags && mode === 'SignedZeroInfNanPreserve') continue;
    const sizes =
      info[sizedFloatModes[mode]] ??
      [...floatControls].flatMap(([size, controls]) => (controls & (impliedBy[mode] ?? 0) ? size : []));
    for (const size of sizes) {
      module.require(mode);
      module.executionMode(entry, mode, size);
    }
  }
  if (!info.fastMathFlags) return;
  if (module.version < '1.2') context.unsupported(`fast-math flags in SPIR-V ${module.version}: they need 1.2`);
  // A size's default is as strict as its strictest instruction, and so covers all that has no decoration.
  for (const [size, controls] of floatControls) {
    const type = types.numeric(numericType(baseTypeOf('float', size)));
    module.require('FloatControls2');
    const operands = [type, types.uint(fastMathMask(controls))].map((node) => module.keep(node));
    module.annotate('ExecutionModeId', entry, [enumValue('ExecutionMode', 'FPFastMathDefault')], operands);
  }
}
