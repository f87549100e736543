/** The plug-in: what `tepui --plugin` loads. `docs/writing-a-target.md` walks through it. */
import type { DevicePlugin } from '@tepui/shader-runner';
import { createPebbleDevice } from './device.js';
import { pebbleAtomic, pebbleLoad, pebbleStore } from './intrinsics.js';
import { createQuartzDevice } from './quartz/device.js';
import { quartz } from './quartz/target.js';
import { pebble } from './target.js';

const plugin: DevicePlugin = {
  name: 'pebble',
  opcodes: [pebbleLoad, pebbleStore, pebbleAtomic],
  targets: [pebble, quartz],
  devices: { pebble: createPebbleDevice, quartz: createQuartzDevice },
};

export default plugin;
