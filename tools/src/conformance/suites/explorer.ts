/** The explorer's page, in Chromium. Anything on its console, such as a breach of its security policy, is a failure. */
import { serveExplorer, writeExplorer } from '@tepui/explorer';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import { cases, expectGradient, gradient } from '../explorer/cases.js';
import { Explorer } from '../explorer/driver.js';
import type { CaseResult, Suite } from '../suite.js';

async function runCase(
  browser: Browser,
  name: string,
  url: string,
  check: (typeof cases)[string],
): Promise<CaseResult> {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, permissions });
  const complaints: string[] = [];
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  try {
    const explorer = new Explorer(page, url);
    await explorer.open();
    await check(explorer);
    assert.deepEqual(complaints, []);
    return { name };
  } catch (error) {
    return { name, failure: [String(error), ...complaints].join('\n') };
  } finally {
    await page.close();
  }
}

export const explorerPage: Suite = {
  name: 'explorer',
  async run({ scratch }) {
    const options = { sources: [gradient] };
    writeExplorer(scratch, options);
    const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
    const server = await serveExplorer(options);
    try {
      const onDisk = pathToFileURL(join(scratch, 'index.html')).href;
      const results = [await runCase(browser, 'plain files, from the disk', onDisk, expectGradient)];
      for (const [name, check] of Object.entries(cases)) results.push(await runCase(browser, name, server.url, check));
      return results;
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
  },
};
