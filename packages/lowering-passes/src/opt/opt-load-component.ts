import {
  alu,
  chaseChannel,
  constantUint,
  definePass,
  effectOf,
  integerRange,
  intrinsics,
  namedSource,
  rewriteAlu,
  swizzleChannel,
  useCounts,
} from '@tepui/nir';
import type { AluInstr, Builder, Channel, Instr, IntrinsicInstr, Shader, Value } from '@tepui/nir';
import { memoryAccessOf } from '../shared/memory-access.js';

const loads = [intrinsics.load_ssbo, intrinsics.load_shared];
/** A load moves down past no more instructions than this. */
const maxDistance = 64;

const selectsAndLoads = ({ functions }: Shader): boolean =>
  functions.some(({ census }) => census.has(alu.bcsel) && loads.some((load) => census.has(load)));

/**
 * `vec4 v = data[i]; use(v[j]);` loads four numbers, and takes six instructions to pick one. If nothing else uses `v`,
 * and `j` is sure to be in range, this loads that one alone. It looks for scalar selects, so run it after `optimize`.
 */
export const optLoadComponent = definePass({
  name: 'opt-load-component',
  summary: 'Loads only the component of a vector that a variable index picks.',
  looksFor: [selectsAndLoads],
  run(shader) {
    let counts: readonly number[] | undefined;
    return rewriteAlu(shader, (b, instr) => {
      const pick = instr.op === alu.bcsel && instr.components === 1 ? asPick(instr) : undefined;
      if (!pick || instr.block.fn !== shader.entry) return undefined;
      counts ??= useCounts(shader.entry).slice();
      const hasOtherUses = counts[pick.load.id] !== pick.load.components;
      return hasOtherUses || !canMoveTo(pick.load, instr) ? undefined : loadComponent(b, pick);
    });
  },
});

interface Pick {
  readonly load: IntrinsicInstr;
  readonly index: Channel;
}

const operand = (instr: AluInstr, index: number): Channel =>
  chaseChannel(instr.src(index), swizzleChannel(instr.swizzle(index), 0));

/** What `condition` compares with `constant`, if that is what it does. */
function comparedWith({ value }: Channel, constant: number): Channel | undefined {
  if (value.kind !== 'alu' || value.op !== alu.ieq || value.components > 1) return undefined;
  const known = operand(value, 1);
  return constantUint(known.value, known.channel) === constant ? operand(value, 0) : undefined;
}

/** Matches what `Builder.extract` makes: `j == 2 ? v.z : j == 1 ? v.y : v.x`. */
function asPick(select: AluInstr): Pick | undefined {
  const { value: load } = operand(select, 1);
  if (load.kind !== 'intrinsic' || load.components < 2 || !loads.some((op) => op === load.op)) return undefined;
  const index = comparedWith(operand(select, 0), load.components - 1);
  if (index?.value.bitSize !== 32 || integerRange(index.value, index.channel).max >= load.components) return undefined;
  let rest: Channel = { value: select, channel: 0 };
  for (let component = load.components - 1; component > 0; component--) {
    const { value } = rest;
    if (value.kind !== 'alu' || value.op !== alu.bcsel || value.components > 1) return undefined;
    if (!isChannel(comparedWith(operand(value, 0), component), index)) return undefined;
    if (!isChannel(operand(value, 1), { value: load, channel: component })) return undefined;
    rest = operand(value, 2);
  }
  return isChannel(rest, { value: load, channel: 0 }) ? { load, index } : undefined;
}

const isChannel = (a: Channel | undefined, b: Channel): boolean => a?.value === b.value && a.channel === b.channel;

function canMoveTo(load: IntrinsicInstr, place: Instr): boolean {
  if (memoryAccessOf(load)?.isCoherent) return false;
  let instr = load.next;
  for (let distance = 0; instr && instr !== place && distance < maxDistance; distance++, instr = instr.next)
    if (effectOf(instr) === 'writes') return false;
  return instr === place;
}

function loadComponent(b: Builder, { load, index }: Pick): Value {
  const bytes = load.bitSize / 8;
  const offset = b.iadd(namedSource(load, 'offset'), b.mulConstant(b.channel(index.value, index.channel), bytes));
  const sources = load.sources().with(load.op.sources.indexOf('offset'), offset);
  return b.intrinsic(load.op, sources, { ...load.data, align: bytes }, 1, load.bitSize);
}
