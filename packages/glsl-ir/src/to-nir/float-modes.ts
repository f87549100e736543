/** The execution modes for floats, when `spirv_execution_mode` names them. The optimiser must honour these too. */
import type { SpirvAnnotation } from '@tepui/core';
import { FloatControls, forEachInstr, type Shader } from '@tepui/nir';

const specials = FloatControls.preserveNan | FloatControls.preserveInfinity | FloatControls.preserveSignedZero;

/** By number: the field of `ShaderInfo` that lists the sizes, and what each instruction on such a size must preserve. */
const floatModes = new Map<unknown, readonly [field: FloatField, controls: number]>([
  [4459, ['keepsDenormals', FloatControls.preserveDenormals]],
  [4460, ['flushesDenormals', 0]],
  [4461, ['keepsSpecials', specials]],
  [4462, ['roundsToNearest', 0]],
  [4463, ['roundsToZero', 0]],
]);

type FloatField = 'keepsDenormals' | 'flushesDenormals' | 'keepsSpecials' | 'roundsToNearest' | 'roundsToZero';

const floatSizes = [16, 32, 64];

/** Returns whether it is such a mode. */
function apply({ info, functions }: Shader, { name, literals }: SpirvAnnotation): boolean {
  const [mode, bitSize] = [floatModes.get(name), floatSizes.find((size) => size === literals?.[0])];
  if (!mode || !bitSize) return false;
  const [field, controls] = mode;
  info[field] = floatSizes.filter((size) => size === bitSize || info[field]?.includes(size));
  for (const fn of controls ? functions : []) {
    forEachInstr(fn, (instr) => {
      if (instr.kind !== 'alu') return;
      const takes = instr.op.sources.some(({ type }, i) => type === 'float' && instr.src(i).bitSize === bitSize);
      if (takes || (instr.op.result.type === 'float' && instr.bitSize === bitSize)) instr.controls |= controls;
    });
  }
  return true;
}

export function applyFloatModes(shader: Shader): void {
  const { spirv } = shader.info;
  if (spirv?.modes) shader.info.spirv = { ...spirv, modes: spirv.modes.filter((mode) => !apply(shader, mode)) };
}
