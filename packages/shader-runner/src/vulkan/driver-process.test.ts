import { expect, it, onTestFinished, vi } from 'vitest';
import { DriverProcess } from './driver-process.js';

function mockDriver() {
  const driver = new DriverProcess(new URL('./test-support/mock-driver.js', import.meta.url), 50);
  onTestFinished(() => driver.stop());
  return driver;
}

const bytes = Uint8Array.of(1, 2);

it('fails the job that crashes the driver, and runs the next', async () => {
  const driver = mockDriver();
  expect(await driver.run('crash')).toEqual({ kind: 'failed', message: 'the Vulkan driver crashed (SIGKILL)' });
  expect(await driver.run(bytes)).toEqual({ kind: 'done', memory: [bytes] });
});

it('fails the job that hangs the driver, and runs the next', async () => {
  const driver = mockDriver();
  vi.useFakeTimers();
  const hung = driver.run('hang');
  vi.runAllTimers();
  vi.useRealTimers();
  expect(await hung).toEqual({ kind: 'failed', message: 'the Vulkan driver gave no answer in 50 s' });
  expect(await driver.run(bytes)).toEqual({ kind: 'done', memory: [bytes] });
});
