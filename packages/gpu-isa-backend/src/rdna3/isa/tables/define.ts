/** Turns the tables' notation into `Opcode` rows. */
import {
  Property,
  type Atomic,
  type Element,
  type Format,
  type Opcode,
  type OperandType,
  type Unit,
} from '../opcode.js';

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

function type(name: string, bits: number, facts: Partial<OperandType> = {}): OperandType {
  const {
    float = false,
    packed = false,
    fourBytes = false,
    scalar = false,
    laneMask = false,
    signExtends = false,
  } = facts;
  return { name, bits, dwords: Math.ceil(bits / 32), float, packed, fourBytes, scalar, laneMask, signExtends };
}

const types: readonly OperandType[] = [
  ...[16, 32, 64, 96, 128, 256, 512].map((bits) => type(`b${bits}`, bits)),
  ...[16, 32, 64].map((bits) => type(`f${bits}`, bits, { float: true })),
  type('i64', 64, { signExtends: true }),
  type('2b16', 32, { packed: true }),
  type('2f16', 32, { packed: true, float: true }),
  type('4b8', 32, { fourBytes: true }),
  type('mask', 32, { scalar: true, laneMask: true }),
  type('s32', 32, { scalar: true }),
];

const typesByName = new Map(types.map((each) => [each.name, each]));
const parseTypes = (text: string) => text.match(/\S+/g)?.map((name) => typesByName.get(name)) ?? [];

/** The tables are lists, since merging large objects would take a twentieth of the time that start-up does. */
export type Row<Name extends string, OwnFormat extends Format> = Opcode<OwnFormat> & { readonly name: Name };

/** What sets a row apart from the others of its group, if that is more than its number. */
export interface Facts {
  /** Besides the group's. */
  readonly properties?: number;
  readonly relation?: number;
  readonly element?: Element;
  readonly atomic?: Atomic;
}

/** An opcode's number, alone or with further properties or facts. */
export type Entry = number | readonly [code: number, own: number | Facts];

const noFacts: Facts = {};

const scalarEffects =
  Property.readsScc | Property.readsVcc | Property.readsM0 | Property.writesExec | Property.writesScc;

/** A group of like rows. A signature is `dst sdst = src0 src1 src2 src3`, with `-` for a gap. */
export function rows<Name extends string, OwnFormat extends Format>(
  format: OwnFormat,
  signature: string,
  shared: number,
  entries: Record<Name, Entry>,
): Row<Name, OwnFormat>[] {
  const [[dst, sdst], sources] = signature.split('=').map(parseTypes);
  const unit = units[format];
  const isNarrowAlu =
    (unit === 'valu' || unit === 'salu') && [dst, ...sources].every((type) => !type || type.dwords === 1);
  const givesVgpr = isNarrowAlu && unit === 'valu' && dst?.scalar === false && !sdst;
  const mayBePlain = givesVgpr && !sources.some((type) => type?.scalar);
  const hasHalves = dst?.bits === 16 || sources.some((type) => type?.bits === 16);
  const result: Row<Name, OwnFormat>[] = [];
  for (const name in entries) {
    const entry: Entry = entries[name];
    const code = typeof entry === 'number' ? entry : entry[0];
    const own = typeof entry === 'number' ? noFacts : entry[1];
    const {
      properties: added = 0,
      relation = 0,
      element,
      atomic,
    } = typeof own === 'number' ? { properties: own } : own;
    const dualCode = dualCodes[name] ?? -1;
    const properties = shared | added;
    result.push({
      name,
      format,
      unit,
      code,
      dualCode,
      dst,
      sdst,
      sources,
      properties,
      isNarrowAlu,
      isPlainVector: mayBePlain && (properties & scalarEffects) === 0,
      hasHalves,
      relation,
      element,
      atomic,
    });
  }
  return result;
}

/** Names the members of a family, moves their numbers up by `base`, and gives each the facts of its stem. */
export function family<Prefix extends string, Stem extends string, Suffix extends string>(
  prefix: Prefix,
  stems: Record<Stem, number>,
  suffix: Suffix,
  base = 0,
  factsOf: (stem: NoInfer<Stem>) => number | Facts = () => noFacts,
): Record<`${Prefix}${Stem}${Suffix}`, Entry> {
  const result = Object.create(null) as Record<string, Entry>;
  for (const stem in stems) result[prefix + stem + suffix] = [base + stems[stem], factsOf(stem)];
  return result;
}
