/** The thread that talks to the driver's process while the Vulkan device waits. */
import { runAsWorker } from 'synckit';
import { DriverProcess } from './vulkan/driver-process.js';
import type { Job } from './vulkan/job.js';

const secondsAllowed = 60;
const driver = new DriverProcess(new URL('./vulkan-driver.worker.js', import.meta.url), secondsAllowed);

runAsWorker((job?: Job) => driver.run(job));
