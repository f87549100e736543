/**
 * Runs piglit's and Amber's tests on a device. `amber/` is for the latter. For piglit's, `script/` reads a test's text, `commands/` carries out its lines, and `gl/` keeps
 * the OpenGL state that they set and turns it into a device's calls. `suite/` runs many tests on workers.
 */
export type { DeviceFactory, DevicePlugin } from './devices.js';
export type { TestOutcome, TestStatus } from './outcome.js';
export { encodePng } from './png.js';
export { runTest, type TestFile, type TestRun } from './run-test.js';
export { findTests } from './suite/find-tests.js';
export type { ToolchainOptions } from './suite/open-toolchain.js';
export { runTests, type RunTestsOptions, type TestResult } from './suite/run-tests.js';
export type { Toolchain } from './toolchain.js';
export { createVulkanDevice } from './vulkan/device.js';
