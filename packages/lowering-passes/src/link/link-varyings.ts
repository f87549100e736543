import type { Bits } from '@tepui/core';
import { Builder, chaseChannel, constantBits, definePass } from '@tepui/nir';
import { eachInterface, readingOf, relocate, unloweredInterface, type Interface, type Varying } from './varyings.js';

/**
 * Works on scalar accesses, so run `lower-io-to-scalar` first, and dead-code removal both before and after. It changes
 * the interface between the stages, so afterwards none can be paired with a stage that was compiled apart.
 */
export const linkVaryings = definePass({
  name: 'link-varyings',
  summary: 'Removes varyings that are unread, constant, or copies of another.',
  rejects: unloweredInterface,
  runOnProgram: (shaders) => eachInterface(shaders, removeVaryings),
});

function removeVaryings({ producer, varyings, mayMove }: Interface): boolean {
  const carriers = new Map<number, Varying[]>();
  const isNeedless = (varying: Varying) => {
    if (varying.loads.length === 0 || propagateConstant(varying)) return true;
    const key =
      mayMove && (producer.stage === 'vertex' || producer.stage === 'tess-eval') ? contentOf(varying) : undefined;
    if (key === undefined) return false;
    const alike = carriers.get(key) ?? [];
    const carrier = alike.find((other) => readingOf(other) === readingOf(varying));
    if (!carrier) carriers.set(key, [...alike, varying]);
    else for (const load of varying.loads) relocate(load, carrier.location, carrier.component);
    return carrier !== undefined;
  };
  const needless = varyings.filter(isNeedless);
  for (const { stores } of needless) for (const store of stores) store.remove();
  return needless.length > 0;
}

/** Replaces the loads of a varying that is always given one constant. One that is never written is read as zero. */
function propagateConstant({ stores, loads }: Varying): boolean {
  let given: Bits | undefined;
  for (const store of stores) {
    const { value, channel } = chaseChannel(store.src(0), 0);
    if (value.kind === 'undef') continue;
    const stored = constantBits(value, channel);
    if (stored === undefined || stored !== (given ??= stored)) return false;
  }
  const bits = given ?? 0;
  for (const load of loads) load.replaceWith(new Builder(load.block.fn).before(load).constant([bits], 32));
  return true;
}

/** A key that is equal for two varyings which always hold the same value. */
function contentOf(varying: Varying): number | undefined {
  if (varying.stores.length !== 1) return undefined;
  const store = varying.stores[0];
  const { fn } = store.block;
  if (store.block !== fn.shader.entry.body.last) return undefined;
  const { value, channel } = chaseChannel(store.src(0), 0);
  return value.id * 16 + channel;
}
