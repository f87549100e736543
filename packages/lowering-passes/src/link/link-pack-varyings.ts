import { definePass } from '@tepui/nir';
import { eachInterface, readingOf, relocate, unloweredInterface, type Interface } from './varyings.js';

/**
 * Fewer locations take less memory between the stages, and fewer instructions to write. Only the intrinsics change:
 * variables and reflection keep the locations that the source gave.
 */
export const linkPackVaryings = definePass({
  name: 'link-pack-varyings',
  summary: 'Packs scalar varyings into as few locations as possible.',
  /** An interface of no more locations than this is left as it is, for hardware where packing costs moves. */
  defaults: { above: 0 },
  rejects: unloweredInterface,
  runOnProgram: (shaders, { above }) => eachInterface(shaders, (found) => locationsOf(found) > above && pack(found)),
});

const locationsOf = ({ varyings, fixedLocations }: Interface): number =>
  new Set(varyings.map(({ location }) => location)).size + fixedLocations.size;

function pack({ varyings, fixedLocations, mayMove }: Interface): boolean {
  if (!mayMove) return false;
  let progress = false;
  let location = -1;
  for (const reading of new Set(varyings.map(readingOf))) {
    const alike = varyings.filter((varying) => readingOf(varying) === reading);
    for (let position = 0; position < alike.length; position++) {
      const varying = alike[position];
      const component = position % 4;
      if (component === 0) {
        do location++;
        while (fixedLocations.has(location));
      }
      if (varying.location === location && varying.component === component) continue;
      for (const store of varying.stores) relocate(store, location, component);
      for (const load of varying.loads) relocate(load, location, component);
      progress = true;
    }
  }
  return progress;
}
