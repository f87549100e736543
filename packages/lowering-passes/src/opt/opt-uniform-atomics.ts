import { alu, Builder, definePass, divergence, eachFunction, features, forEachInstr } from '@tepui/nir';
import { intrinsics, isOneOf, namedSource, opcodeFeature, useCounts } from '@tepui/nir';
import type { Block, Divergence, Intrinsic, NirFunction, Value } from '@tepui/nir';

const atomics = [intrinsics.ssbo_atomic, intrinsics.global_atomic, intrinsics.shared_atomic];
type Atomic = Intrinsic<'ssbo_atomic' | 'global_atomic' | 'shared_atomic'>;

const reducible = ['iadd', 'imin', 'umin', 'imax', 'umax', 'iand', 'ior', 'ixor'] as const;

/**
 * Memory takes the lanes of an atomic on one address one after another. So the subgroup combines their values first, one
 * lane applies the total, and each lane works out what it would have seen. Shared memory is too quick for that to pay,
 * unless the value is uniform too. A fragment shader is left alone, since its helpers must add nothing.
 */
export const optUniformAtomics = definePass({
  name: 'opt-uniform-atomics',
  summary: 'Does an integer atomic once for the subgroup, where all lanes have one address.',
  looksFor: atomics,
  introduces: [
    features.phis,
    ...[intrinsics.reduce, intrinsics.exclusive_scan, intrinsics.elect, intrinsics.read_first_invocation].map((op) =>
      opcodeFeature(op),
    ),
  ],
  run(shader) {
    const { workgroupSize, specWorkgroupSize } = shader.info;
    const isAlone = !specWorkgroupSize && workgroupSize?.every((size) => size === 1);
    return shader.stage !== 'fragment' && !isAlone && eachFunction(shader, combineAtomics);
  },
});

function combineAtomics(fn: NirFunction): boolean {
  const lanes = divergence(fn);
  const counts = useCounts(fn);
  const chosen: Atomic[] = [];
  forEachInstr(fn, (instr) => {
    if (isOneOf(instr, atomics) && isWorthCombining(instr, lanes)) chosen.push(instr);
  });
  const b = new Builder(fn);
  for (const atomic of chosen) combine(b.before(atomic), atomic, counts[atomic.id] > 0);
  return chosen.length > 0;
}

function isWorthCombining(atomic: Atomic, lanes: Divergence): boolean {
  if (atomic.bitSize !== 32 || !reducible.some((name) => name === atomic.data.atomic)) return false;
  const mayDiffer = (index: number) => atomic.op.sources[index] === 'data' && atomic.op !== intrinsics.shared_atomic;
  const isUniform = atomic.sources().every((source, i) => mayDiffer(i) || !lanes.isDivergentIn(source, atomic.block));
  return isUniform && !isLikelyOneLane(atomic.block, lanes);
}

const maxIdDepth = 5;

/** Whether a value comes from system values alone, and not from data. */
function isMadeOfIds(value: Value, depth: number): boolean {
  if (value.kind !== 'alu') return value.srcCount === 0;
  return depth > 0 && value.sources().every((source) => isMadeOfIds(source, depth - 1));
}

/** Whether the block stands under `elect`, or under a test such as `id == 0`. */
function isLikelyOneLane(block: Block, lanes: Divergence): boolean {
  const picksOne = (test: Value, holds: boolean): boolean => {
    if (test.op === (holds ? alu.ieq : alu.ine)) {
      const varying = test.sources().filter((side) => lanes.isDivergent(side));
      return varying.length === 1 && isMadeOfIds(varying[0], maxIdDepth);
    }
    return holds && test.op === intrinsics.elect;
  };
  for (let { list } = block; list.owner.kind !== 'function'; list = list.owner.prev.list) {
    const { owner } = list;
    if (owner.kind !== 'if') continue;
    const { condition } = owner;
    const holds = list === owner.thenList;
    const tests = condition.op === (holds ? alu.iand : alu.ior) ? condition.sources() : [condition];
    if (tests.some((test) => picksOne(test, holds))) return true;
  }
  return false;
}

function combine(b: Builder, atomic: Atomic, isUsed: boolean): void {
  const reduction = atomic.data.atomic as (typeof reducible)[number];
  const data = namedSource(atomic, 'data');
  const total = b.intrinsic(intrinsics.reduce, [data], { reduction });
  const sources = atomic.sources().map((source, i) => (atomic.op.sources[i] === 'data' ? total : source));
  const first = b.ifValue(
    b.intrinsic(intrinsics.elect),
    () => b.intrinsic(atomic.op, sources, atomic.data),
    () => b.undef(1, 32),
  );
  if (!isUsed) {
    first.remove();
    atomic.remove();
    return;
  }
  const before = b.intrinsic(intrinsics.exclusive_scan, [data], { reduction });
  atomic.replaceWith(b.alu(alu[reduction], b.intrinsic(intrinsics.read_first_invocation, [first]), before));
}
