/** What a fragment shader asks of the windower, and where in the thread's payload it finds that. */
import { componentsRead, forEachInstr, intrinsics, is, swizzleChannel, uses } from '@tepui/nir';
import type { Intrinsic, IntrinsicOp, Shader, Value } from '@tepui/nir';
import type { Barycentric, CommonLaunch, FragmentLaunch, VaryingSlot } from '../abi.js';
import { ivyBridge } from '../chip.js';
import { checkLimit, unsupported } from '../unsupported.js';
import { accessesTo, inOrder, placeOf } from './slots.js';

export type FragmentInterface = Omit<FragmentLaunch, keyof CommonLaunch>;

// prettier-ignore
const payloadOrder: readonly Barycentric[] = [
  'smooth-center', 'smooth-centroid', 'smooth-sample', 'noperspective-center', 'noperspective-centroid', 'noperspective-sample',
];

const discardOps: readonly IntrinsicOp[] = [
  intrinsics.terminate,
  intrinsics.terminate_if,
  intrinsics.demote,
  intrinsics.demote_if,
];

export const barycentricOf = ({ data }: Intrinsic<'load_barycentric'>): Barycentric =>
  `${data.interpolation === 'noperspective' ? 'noperspective' : 'smooth'}-${data.sampling}`;

/** A bit for each component that may be read. */
function componentsUsed(value: Value): number {
  let mask = 0;
  for (const user of uses(value.block.fn).of(value)) {
    if (user.kind !== 'alu') return 15;
    for (let i = 0; i < user.srcCount; i++) {
      for (let c = 0; user.src(i) === value && c < componentsRead(user, i); c++)
        mask |= 1 << swizzleChannel(user.swizzle(i), c);
    }
  }
  return mask;
}

export function surveyFragment(shader: Shader): FragmentInterface {
  const weights = new Set<Barycentric>();
  const isFlat = new Map<VaryingSlot, boolean>();
  let [coordinates, discards, writesMemory] = [0, false, false];
  for (const load of accessesTo(shader, 'input')) {
    const [slot, flat] = [placeOf(load)[0], load.op === intrinsics.load_input];
    if (isFlat.get(slot) === !flat) throw unsupported('cannot interpolate only a part of a location', shader, load);
    isFlat.set(slot, flat);
  }
  forEachInstr(shader.entry, (instr) => {
    if (instr.kind !== 'intrinsic') return;
    const { op } = instr;
    if (is(instr, intrinsics.load_barycentric)) weights.add(barycentricOf(instr));
    if (op === intrinsics.load_frag_coord) coordinates |= componentsUsed(instr);
    if (op === intrinsics.load_point_coord) {
      weights.add('noperspective-center');
      isFlat.set('point-coord', false);
    }
    discards ||= discardOps.includes(op);
    writesMemory ||= op.memory?.space === 'ssbo' && op.memory.action !== 'read';
  });
  if (shader.info.perSample && coordinates & 3) throw unsupported('does not tell a shader where its sample is', shader);
  checkLimit(shader, 'input locations', isFlat.size, ivyBridge.inputs);
  const stores = accessesTo(shader, 'output').map(({ data }) => data);
  return {
    stage: 'fragment',
    barycentrics: payloadOrder.filter((mode) => weights.has(mode)),
    usesDepth: (coordinates & 4) !== 0,
    usesW: (coordinates & 8) !== 0,
    inputs: inOrder(isFlat.keys()).map((slot) => ({ slot, flat: isFlat.get(slot) === true })),
    discards,
    writesDepth: stores.some(({ builtin }) => builtin === 'frag_depth'),
    writesMemory,
    dualSource: stores.some((data) => 'index' in data && data.index === 1),
    earlyFragmentTests: shader.info.earlyFragmentTests === true,
    perSample: shader.info.perSample === true,
  };
}

/** In registers. */
export function payloadOf({ barycentrics, usesDepth, usesW }: FragmentInterface, width: number) {
  const size = width / 8;
  const weights = (mode: Barycentric) => 2 + 2 * size * barycentrics.indexOf(mode);
  const depth = 2 + 2 * size * barycentrics.length;
  const w = depth + (usesDepth ? size : 0);
  return { weights, depth, w, end: w + (usesW ? size : 0) };
}
