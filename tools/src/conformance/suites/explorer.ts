/**
 * The explorer's page, in Chromium and in Firefox. Anything on its console, such as a breach of its security policy, is
 * a failure.
 */
import { serveExplorer, writeExplorer } from '@tepui/explorer';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, firefox, type Browser } from 'playwright-core';
import { Explorer, type Cases } from '../explorer/driver.js';
import { expectGradient, gradient } from '../explorer/gradient.js';
import { outputCases } from '../explorer/output-cases.js';
import { dragging, pipelineCases } from '../explorer/pipeline-cases.js';
import { dark, programCases } from '../explorer/program-cases.js';
import type { CaseResult, Suite } from '../suite.js';

const everywhere = { ...outputCases, ...pipelineCases, ...programCases };

/**
 * Debian's own builds. The channel makes Playwright speak WebDriver BiDi, which a stock Firefox has. Playwright is held
 * at 1.63, since 1.65 starts each page with a command that Firefox 153 lacks.
 */
const browsers: Record<string, { launch: () => Promise<Browser>; cases: Cases }> = {
  Chromium: {
    launch: () => chromium.launch({ executablePath: '/usr/bin/chromium' }),
    cases: { ...everywhere, 'moving passes with the mouse': dragging, dark },
  },
  Firefox: {
    launch: () => firefox.launch({ channel: 'moz-firefox', executablePath: '/usr/bin/firefox-esr' }),
    cases: everywhere,
  },
};

/** All cases share one tab, since a new one costs a process. */
async function runIn(browserName: string, served: string, onDisk: string): Promise<CaseResult[]> {
  const { launch, cases } = browsers[browserName];
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const complaints: string[] = [];
    page.on('pageerror', ({ message }) => complaints.push(message));
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    const runCase = async (title: string, url: string, check: Cases[string]): Promise<CaseResult> => {
      const name = `${browserName}: ${title}`;
      complaints.length = 0;
      try {
        const explorer = new Explorer(page, url);
        await page.setViewportSize({ width: 1440, height: 860 });
        await explorer.open();
        await check(explorer);
        assert.deepEqual(complaints, []);
        return { name };
      } catch (error) {
        return { name, failure: [String(error), ...complaints].join('\n') };
      }
    };
    const results = [await runCase('plain files, from the disk', onDisk, expectGradient)];
    for (const [title, check] of Object.entries(cases)) results.push(await runCase(title, served, check));
    return results;
  } finally {
    await browser.close();
  }
}

export const explorerPage: Suite = {
  name: 'explorer',
  async run({ scratch }) {
    const options = { sources: [gradient] };
    writeExplorer(scratch, options);
    const onDisk = pathToFileURL(join(scratch, 'index.html')).href;
    const server = await serveExplorer(options);
    try {
      return (await Promise.all(Object.keys(browsers).map((name) => runIn(name, server.url, onDisk)))).flat();
    } finally {
      await server.close();
    }
  },
};
