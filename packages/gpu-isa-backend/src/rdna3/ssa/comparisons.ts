import { opcodeNamed, type Opcode } from '../isa/index.js';

type Relations = Readonly<Partial<Record<string, string>>>;

const pairs = (...list: [string, string][]): Relations =>
  Object.fromEntries(list.flatMap((pair) => [pair, pair.toReversed()])) as Relations;

const mirrored = pairs(['lt', 'gt'], ['le', 'ge'], ['nlt', 'ngt'], ['nle', 'nge']);
const integerOpposites = pairs(['lt', 'ge'], ['le', 'gt'], ['eq', 'ne']);
// prettier-ignore
const floatOpposites = pairs(['lt', 'nlt'], ['le', 'nle'], ['gt', 'ngt'], ['ge', 'nge'], ['eq', 'neq'], ['lg', 'nlg'], ['o', 'u']);

/** The vector comparison that gives the same result with its sources exchanged. */
export function mirroredComparison({ name }: Opcode): Opcode | undefined {
  const [, kind, relation, type] = name.split('_');
  return relation === 'class' ? undefined : opcodeNamed(`v_${kind}_${mirrored[relation] ?? relation}_${type}`);
}

export function oppositeComparison({ name }: Opcode): Opcode | undefined {
  const [, kind, relation, type] = name.split('_');
  const opposite = (type.startsWith('f') ? floatOpposites : integerOpposites)[relation];
  return opposite === undefined ? undefined : opcodeNamed(`v_${kind}_${opposite}_${type}`);
}

/** The twin that writes `exec`. */
export function execComparison({ name }: Opcode): Opcode | undefined {
  return opcodeNamed(name.replace('v_cmp_', 'v_cmpx_'));
}
