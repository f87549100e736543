/** The target's own opcodes and intrinsics, which its passes make and selection consumes. */
import { chaseChannel, constantUint, defineAluOp, defineIntrinsic, intrinsics, is, swizzleChannel } from '@tepui/nir';
import type { AluInstr, Builder, Channel, Instr, IntrinsicInstr, Value } from '@tepui/nir';
import type { DescriptorPlace, Uniform } from '../abi.js';
import { unsupported } from '../unsupported.js';

export const mul24 = defineAluOp('vc4_mul24', 'u32 u32 -> u32', (a, b) => Math.imul(a & 0xffffff, b & 0xffffff), {
  commutative: true,
});
export const countLeadingZeros = defineAluOp('vc4_clz', 'u32 -> u32', (a) => Math.clz32(a));
/** The SFU gets only about half of the bits of these two right. */
export const estimateRcp = defineAluOp('vc4_rcp', 'f32 -> f32', (a) => 1 / a);
export const estimateRsq = defineAluOp('vc4_rsq', 'f32 -> f32', (a) => 1 / Math.sqrt(a));
export const isNan = defineAluOp('vc4_is_nan', 'f32 -> b', (a) => Number.isNaN(a));
export const infinityBits = 0x7f800000;

const word = [1, 32] as const;
const place = { set: 0, binding: 0, index: 0 };

/** The next word of the uniform stream. The indices are the fields of a `Uniform`. */
export const loadUniform = defineIntrinsic('vc4_load_uniform', {
  result: word,
  indices: { kind: 'buffer-word' as Uniform['kind'], ...place, offset: 0, component: 0 },
  effect: 'pure',
  divergence: 'uniform',
});

/** Drops the indices that do not apply to the uniform's kind. */
export function streamEntry({ kind, set, binding, index, offset, component }: typeof loadUniform.indices): Uniform {
  if (kind === 'blend-constant') return { kind, component };
  const place = kind.startsWith('buffer') || kind.startsWith('texture') ? { set, binding, index } : {};
  return { kind, ...place, ...(kind === 'buffer-word' ? { offset } : {}) } as Uniform;
}

/** One component of an attribute or a varying. */
export const loadInput = defineIntrinsic('vc4_load_input', {
  result: word,
  indices: { location: 0, component: 0, flat: false },
  effect: 'pure',
});
/** The `location` of a point's sprite coordinate. */
export const spriteLocation = -1;

export type SpecialRegister = 'x_coord' | 'y_coord' | 'rev_flag' | 'elem_num' | 'z' | 'w';
export const loadRegister = defineIntrinsic('vc4_load_register', {
  result: word,
  indices: { name: 'elem_num' as SpecialRegister },
  effect: 'pure',
});

/** What fixed function takes from a shader. `screen` is x and y in one word, then z, then 1 / w. */
export type Output = 'clip' | 'screen' | 'point-size' | 'varying' | 'color' | 'depth';
export const storeOutput = defineIntrinsic('vc4_store_output', {
  sources: ['value'],
  indices: { output: 'varying' as Output, location: 0, component: 0 },
  effect: 'writes',
});

/** The uniforms that say where a buffer is. */
export type Address =
  ({ readonly kind: 'buffer-address' } & DescriptorPlace) | { readonly kind: 'constant-data-address' };

export const isAddress = (entry: Uniform): entry is Address =>
  entry.kind === 'buffer-address' || entry.kind === 'constant-data-address';

/** A word of a buffer, through the TMU. The pointer is its address plus an offset, which selection clamps. */
export const loadMemory = defineIntrinsic('vc4_load_memory', { sources: ['pointer'], result: word, effect: 'pure' });

/** The four bytes that the tile buffer holds, as floats. */
export const loadColor = defineIntrinsic('vc4_load_color', { result: [4, 32], effect: 'reads' });

/**
 * `r` is a cube's third coordinate or a border's colour, and counts only with `usesR`; `b` only if `level` is `bias` or
 * `explicit`. It gives the texel's bytes as floats, or if `packed` its whole word as the first component.
 */
export const sample = defineIntrinsic('vc4_sample', {
  sources: ['s', 't', 'r', 'b'],
  result: [4, 32],
  indices: { ...place, usesR: false, packed: false, level: 'automatic' as 'automatic' | 'bias' | 'explicit' },
  effect: 'pure',
  convergent: true,
});

/** The value of the lane that is `lanes` lower, of sixteen in a ring. */
export const rotate = defineIntrinsic('vc4_rotate', {
  sources: ['value'],
  result: word,
  indices: { lanes: 1 },
  effect: 'pure',
  convergent: true,
});

export type InputLoad = IntrinsicInstr<typeof loadInput> | IntrinsicInstr<typeof loadRegister>;

/** Where an operand of a scalar instruction comes from. */
export const operandOf = (instr: AluInstr, index: number): Channel =>
  chaseChannel(instr.src(index), swizzleChannel(instr.swizzle(index), 0));

export const uniform = (b: Builder, entry: Uniform): Value => b.intrinsic(loadUniform, [], { ...entry });
export const register = (b: Builder, name: SpecialRegister): Value => b.intrinsic(loadRegister, [], { name });

/** The descriptor that `user` names by `handle`. The uniform stream is laid out before the shader runs. */
export function descriptorOf(handle: Value, user: Instr): DescriptorPlace {
  const index = is(handle, intrinsics.resource_index) ? constantUint(handle.src(0)) : undefined;
  if (index === undefined || !is(handle, intrinsics.resource_index)) {
    throw unsupported('cannot choose a texture or a uniform block by a variable index', user.block.fn.shader, user);
  }
  return { set: handle.data.set, binding: handle.data.binding, index };
}

export const ownIntrinsics = {
  loadUniform,
  loadInput,
  loadRegister,
  storeOutput,
  loadMemory,
  loadColor,
  sample,
  rotate,
};
export const opcodes = [mul24, countLeadingZeros, estimateRcp, estimateRsq, isNan, ...Object.values(ownIntrinsics)];
