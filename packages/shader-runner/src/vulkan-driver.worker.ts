/** The process that loads the Vulkan driver. It ends when its parent does. */
import { UnsupportedByDevice } from '@tepui/simulator';
import { openContext } from './vulkan/context.js';
import { Driver } from './vulkan/driver.js';
import type { Job, Outcome } from './vulkan/job.js';

let driver: Driver | undefined;

async function run(job: Job | undefined): Promise<Outcome> {
  try {
    driver ??= new Driver(await openContext());
    return { kind: 'done', memory: job ? driver.run(job) : [] };
  } catch (error) {
    return { kind: error instanceof UnsupportedByDevice ? 'unsupported' : 'failed', message: (error as Error).message };
  }
}

process.on('message', ({ job }: { job?: Job }) => void run(job).then((outcome) => process.send?.(outcome)));
process.on('disconnect', () => process.exit());
