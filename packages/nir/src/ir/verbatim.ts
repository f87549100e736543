/**
 * Verbatim SPIR-V: what a source asks for in SPIR-V's own terms, and NIR carries to the back end without knowing its
 * meaning. It comes from `GL_EXT_spirv_intrinsics` and from vendors' extensions. A shader that has any has `info.spirv`.
 */
import type { SpirvAnnotation, SpirvName } from '@tepui/core';
import type { ShaderInfo } from './shader.js';

/** The facility of a target that takes verbatim SPIR-V. */
export const passThrough = 'SPIR-V pass-through';

/** What a module must declare. */
export interface VerbatimInfo {
  readonly capabilities?: readonly SpirvName[];
  readonly extensions?: readonly string[];
  readonly modes?: readonly SpirvAnnotation[];
  /** The source used `GL_EXT_spirv_intrinsics`. The module says so, and is then read whatever its capabilities. */
  readonly intrinsics?: boolean;
}

/** What a variable's declaration gains. */
export interface VerbatimVariable {
  /** Each replaces any decoration of its kind that the variable would otherwise get. */
  readonly decorations?: readonly SpirvAnnotation[];
  /** In place of the class that follows from the mode. */
  readonly storageClass?: SpirvName;
}

export function union<T>(some: readonly T[] = [], others: readonly T[] = []): T[] | undefined {
  const all = new Map([...some, ...others].map((item) => [JSON.stringify(item, spellBigInt), item]));
  return all.size > 0 ? [...all.values()] : undefined;
}

const spellBigInt = (_: string, value: unknown) => (typeof value === 'bigint' ? String(value) : value);

/** Adds `more` to what a shader declares. */
export function declareVerbatim(info: Pick<ShaderInfo, 'spirv'>, more: VerbatimInfo = {}): void {
  const { capabilities, extensions, modes, intrinsics } = info.spirv ?? {};
  info.spirv = {
    capabilities: union(capabilities, more.capabilities),
    extensions: union(extensions, more.extensions),
    modes: union(modes, more.modes),
    intrinsics: intrinsics ?? more.intrinsics,
  };
}
