/** The process that loads the Vulkan driver. It ends when its parent does. */
import { UnsupportedByDevice } from '@tepui/simulator';
import { Context, openLoader } from './vulkan/context.js';
import { Driver } from './vulkan/driver.js';
import type { Ffi } from './vulkan/ffi.js';
import type { Job, Outcome } from './vulkan/job.js';

let loader: Ffi | undefined;
/** By whether their depth is unrestricted, which in Vulkan is a property of a whole device. */
const drivers = new Map<boolean, Driver>();

async function run(job: Job | undefined): Promise<Outcome> {
  try {
    loader ??= await openLoader();
    const isUnrestricted = job !== undefined && 'raster' in job.call && job.call.raster.unrestrictedDepth === true;
    const driver = drivers.get(isUnrestricted) ?? new Driver(new Context(loader, isUnrestricted));
    drivers.set(isUnrestricted, driver);
    return job ? { kind: 'done', memory: driver.run(job) } : { kind: 'opened', abilities: driver.context.abilities };
  } catch (error) {
    return { kind: error instanceof UnsupportedByDevice ? 'unsupported' : 'failed', message: (error as Error).message };
  }
}

process.on('message', ({ job }: { job?: Job }) => void run(job).then((outcome) => process.send?.(outcome)));
process.on('disconnect', () => process.exit());
