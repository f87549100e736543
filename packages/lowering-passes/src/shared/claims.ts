import type { Feature } from '@tepui/core';
import { alu, opcodeFeature, type AluName, type Shader } from '@tepui/nir';

/** The features of ALU opcodes, at every size, for a pass to say that it builds them. */
export function opcodeFeatures(...names: AluName[]): Feature<Shader>[] {
  return names.map((name) => opcodeFeature(alu[name]));
}
