import {
  alu,
  blocksOf,
  Builder,
  cloneShader,
  componentsRead,
  defineFeature,
  definePass,
  eachFunction,
  fullMask,
  intrinsics,
  is,
  swizzleChannel,
  uses,
} from '@tepui/nir';
import type { Block, Instr, Intrinsic, NirFunction, Shader, Uses, Value } from '@tepui/nir';
import { Cloner, insertInstr } from '@tepui/nir/unstable';

const { load_reg, store_reg } = intrinsics;

/** What a target rejects if it reads registers at their uses. */
export const nontrivialRegisters = defineFeature('nontrivial-registers', (shader) => trivialize(cloneShader(shader)), {
  fragile: true,
});

/**
 * Lets a back end ignore `load_reg` and `store_reg`: afterwards each instruction can read a register where it would use
 * a load, and write one in place of its own result. Moves are added only where that would change the meaning.
 *
 * For example, in `a = load_reg r; store_reg b, r; use(a)` the use would read the new contents of `r`, so `a` is first
 * moved to a value of its own.
 */
export const trivializeRegisters = definePass({
  name: 'trivialize-registers',
  summary: 'Adds the moves that let registers be read at their uses and written at their definitions.',
  removes: [nontrivialRegisters],
  run: trivialize,
});

function trivialize(shader: Shader): boolean {
  return eachFunction(shader, (fn) => {
    const { version } = fn;
    const users = uses(fn);
    for (const block of blocksOf(fn.body)) attachStores(block, users);
    for (const load of unstableLoads(fn)) {
      const b = new Builder(fn).before(load);
      load.replaceWith(move(b, new Cloner(b).instr(load)));
    }
    return fn.version !== version;
  });
}

/** A `mov` that the builder must not see through. */
function move(b: Builder, value: Value): Value {
  const copy = b.startAlu(alu.mov, value.components);
  copy.setSrc(0, value);
  copy.bitSize = value.bitSize;
  return b.insert(copy);
}

/** Makes each store directly follow an instruction that computes a value for it alone. */
function attachStores(block: Block, users: Uses): void {
  const positions = new Map<Value, number>();
  const lastAccess = new Map<Value, number>();
  for (let instr = block.first, next; instr; instr = next) {
    next = instr.next;
    const position = positions.size;
    positions.set(instr, position);
    if (instr.op === load_reg) lastAccess.set(instr.src(0), position);
    if (!is(instr, store_reg)) continue;

    const [value, ...place] = instr.sources();
    const computes =
      value.kind === 'alu' || value.kind === 'tex' || (value.kind === 'intrinsic' && value.op !== load_reg);
    const obstacle = Math.max(lastAccess.get(place[0]) ?? -1, ...place.map((source) => positions.get(source) ?? -1));
    if (!computes || users.count(value) > 1 || (positions.get(value) ?? -1) <= obstacle) {
      instr.setSrc(0, move(new Builder(block.fn).before(instr), value));
    } else if (value.next !== instr) {
      insertInstr(instr, block, value.next);
    }
    lastAccess.set(place[0], position);
  }
}

/**
 * The loads whose register cannot be read at some use instead: that use is in another block, or follows a store to the
 * channels that it reads.
 */
function unstableLoads(fn: NirFunction): Set<Value> {
  const unstable = new Set<Value>();
  const loadedAt = new Map<Value, number>();
  /** For each register, when each channel was last written. */
  const writtenAt = new Map<Value, number[]>();
  let time = 0;
  const use = (load: Value, block: Block, channels: number) => {
    const since = loadedAt.get(load) ?? -1;
    const isStale = writtenAt
      .get(load.src(0))
      ?.some((written, channel) => channels & (1 << channel) && written > since);
    if (load.block !== block || isStale) unstable.add(load);
  };
  for (const block of blocksOf(fn.body)) {
    for (let instr = block.first; instr; instr = instr.next, time++) {
      for (let i = 0; i < instr.srcCount; i++) {
        const source = instr.src(i);
        if (source.op !== load_reg) continue;
        // A phi, or a load that this one indexes, reads its source at some other place than where it stands.
        if (instr.kind === 'phi' || instr.op === load_reg) unstable.add(source);
        else use(source, block, channelsRead(instr, i));
      }
      if (instr.op === load_reg) loadedAt.set(instr, time);
      if (is(instr, store_reg)) recordStore(writtenAt, instr, time);
    }
    if (block.next?.kind === 'if' && block.next.condition.op === load_reg) use(block.next.condition, block, 1);
  }
  return unstable;
}

function recordStore(writtenAt: Map<Value, number[]>, store: Intrinsic<'store_reg'>, time: number): void {
  const times = writtenAt.get(store.src(1)) ?? Array<number>(store.src(0).components).fill(-1);
  writtenAt.set(
    store.src(1),
    times.map((earlier, channel) => (store.data.writeMask & (1 << channel) ? time : earlier)),
  );
}

function channelsRead(instr: Instr, index: number): number {
  if (instr.kind !== 'alu') return fullMask(instr.src(index).components);
  let channels = 0;
  for (let i = 0; i < componentsRead(instr, index); i++) channels |= 1 << swizzleChannel(instr.swizzle(index), i);
  return channels;
}
