/** Finds a row from another, or from what it must do. */
import { has, Property, Relation, type Atomic, type Element, type Format, type Opcode } from './opcode.js';
import { op } from './opcodes.js';
import { compareOpcodes, execTwinOffset } from './tables/compare.js';
import { imageOpcodes } from './tables/image.js';
import { memoryOpcodes } from './tables/memory.js';
import { scalarOpcodes } from './tables/scalar.js';

const { less, equal, greater, unordered } = Relation;

const comparisons = new Map<number, Opcode<'VOPC'>>(compareOpcodes.map((row) => [row.code, row]));
const withRelation = (row: Opcode, relation: number) => comparisons.get(row.code - row.relation + relation);

const subtractions = new Map<Opcode, Opcode>([
  [op.v_sub_f32, op.v_subrev_f32],
  [op.v_subrev_f32, op.v_sub_f32],
  [op.v_sub_nc_u32, op.v_subrev_nc_u32],
  [op.v_subrev_nc_u32, op.v_sub_nc_u32],
]);

/** The vector instruction that gives the same result when its first two sources are exchanged. */
export function withSourcesExchanged(row: Opcode): Opcode | undefined {
  if (has(row, Property.commutative)) return row;
  if (row.format !== 'VOPC') return subtractions.get(row);
  const { relation } = row;
  const mirrored = (relation & (equal | unordered)) | (relation & less ? greater : 0) | (relation & greater ? less : 0);
  return has(row, Property.testsClass) ? undefined : withRelation(row, mirrored);
}

const scalarComparisons = scalarOpcodes.filter(
  (row): row is typeof row & Opcode<'SOPC'> => row.format === 'SOPC' && row.relation !== 0,
);

/** The vector comparison that holds just where this one does not. */
export function oppositeComparison(row: Opcode): Opcode<'VOPC'> | undefined {
  if (row.format !== 'VOPC' || has(row, Property.testsClass)) return undefined;
  return withRelation(row, row.relation ^ (less | equal | greater | (row.sources[0]?.float ? unordered : 0)));
}

/** Likewise for a scalar comparison. */
export function oppositeScalarComparison({ relation, properties, sources }: Opcode): Opcode<'SOPC'> | undefined {
  const opposite = relation ^ (less | equal | greater);
  return scalarComparisons.find(
    (row) => row.relation === opposite && row.properties === properties && row.sources[0] === sources[0],
  );
}

/** The twin of a vector comparison that writes `exec`. */
export const execComparison = (row: Opcode): Opcode<'VOPC'> | undefined => comparisons.get(row.code | execTwinOffset);

const accesses: readonly Opcode[] = [...memoryOpcodes, ...imageOpcodes];
const ofFormat = <Own extends Format>(format: Own) =>
  accesses.filter((row): row is Opcode<Own> => row.format === format);

/** The plain loads or stores of a format, at the index of how many bytes they move. Narrow loads fill in zeros. */
export function accessesBySize<Own extends Format>(format: Own, action: 'load' | 'store'): readonly Opcode<Own>[] {
  const bySize: Opcode<Own>[] = [];
  for (const row of ofFormat(format)) {
    const { element, properties } = row;
    if (properties === Property[action] && element && !element.half && element.type !== 'signed')
      bySize[element.bytes] = row;
  }
  return bySize;
}

/** Unless its result is needed, an atomic of shared memory is the kind that returns none, if there is one. */
export function findAtomic<Own extends Format>(
  format: Own,
  atomic: Atomic,
  { bytes, type }: Element,
  needsResult: boolean,
): Opcode<Own> | undefined {
  const rows = ofFormat(format).filter(
    (row) => row.atomic === atomic && row.element?.bytes === bytes && row.element.type === type,
  );
  return rows.find(({ dst }) => (dst !== undefined) === needsResult) ?? rows.at(0);
}

const samplings = new Map<number, Opcode<'MIMG'>>(
  imageOpcodes
    .filter((row) => has(row, Property.sampler) && row !== op.image_get_lod)
    .map((row) => [row.properties, row]),
);

/** The sample or gather that has just these of the `Property` bits of image instructions. */
export const findSampling = (properties: number): Opcode<'MIMG'> | undefined =>
  samplings.get(properties | Property.load | Property.sampler);
