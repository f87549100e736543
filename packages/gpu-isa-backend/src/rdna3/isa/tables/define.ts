/** Turns the tables' notation into `Opcode` rows. */
import type { Format, Opcode, OperandType, Unit } from '../opcode.js';

// prettier-ignore
const units: Record<Format, Unit> = {
  SOP1: 'salu', SOP2: 'salu', SOPK: 'salu', SOPC: 'salu', SOPP: 'control', SMEM: 'smem',
  VOP1: 'valu', VOP2: 'valu', VOPC: 'valu', VOP3: 'valu', VOP3P: 'valu', VINTERP: 'valu', LDSDIR: 'ldsdir',
  DS: 'ds', MUBUF: 'vmem', MTBUF: 'vmem', MIMG: 'vmem', FLAT: 'vmem', GLOBAL: 'vmem', SCRATCH: 'vmem', EXP: 'export',
};

// prettier-ignore
const dualCodes: Partial<Record<string, number>> = {
  v_fmac_f32: 0, v_fmaak_f32: 1, v_fmamk_f32: 2, v_mul_f32: 3, v_add_f32: 4, v_sub_f32: 5, v_subrev_f32: 6,
  v_mul_dx9_zero_f32: 7, v_mov_b32: 8, v_cndmask_b32: 9, v_max_f32: 10, v_min_f32: 11, v_dot2acc_f32_f16: 12,
  v_add_nc_u32: 16, v_lshlrev_b32: 17, v_and_b32: 18,
};

function type(name: string, bits: number, { float = false, packed = false, scalar = false } = {}): OperandType {
  return { name, bits, dwords: Math.ceil(bits / 32), float, packed, scalar };
}

/** `i64` differs from `b64` in that a literal is sign-extended. */
const types: readonly OperandType[] = [
  ...[16, 32, 64, 96, 128, 256, 512].map((bits) => type(`b${bits}`, bits)),
  ...[16, 32, 64].map((bits) => type(`f${bits}`, bits, { float: true })),
  type('i64', 64),
  type('2b16', 32, { packed: true }),
  type('2f16', 32, { packed: true, float: true }),
  type('mask', 32, { scalar: true }),
  type('s32', 32, { scalar: true }),
];

const typesByName = new Map(types.map((each) => [each.name, each]));
const parseTypes = (text: string) => text.match(/\S+/g)?.map((name) => typesByName.get(name)) ?? [];

/** The tables are lists, since merging large objects would take a twentieth of the time that start-up does. */
export type Row<Name extends string> = Opcode & { readonly name: Name };

/**
 * Rows that differ only in name and number. A signature is `dst sdst = src0 src1 src2 src3`, with `-` for a gap.
 */
export function rows<Name extends string>(
  format: Format,
  signature: string,
  properties: number,
  codes: Record<Name, number>,
): Row<Name>[] {
  const [[dst, sdst], sources] = signature.split('=').map(parseTypes);
  const unit = units[format];
  const result: Row<Name>[] = [];
  for (const name in codes) {
    const dualCode = dualCodes[name] ?? -1;
    result.push({ name, format, unit, code: codes[name], dualCode, dst, sdst, sources, properties });
  }
  return result;
}

/** Names the members of a family, and moves their numbers up by `base`. */
export function family<Prefix extends string, Stem extends string, Suffix extends string>(
  prefix: Prefix,
  stems: Record<Stem, number>,
  suffix: Suffix,
  base = 0,
): Record<`${Prefix}${Stem}${Suffix}`, number> {
  const result = Object.create(null) as Record<string, number>;
  for (const stem in stems) result[prefix + stem + suffix] = base + stems[stem];
  return result;
}
