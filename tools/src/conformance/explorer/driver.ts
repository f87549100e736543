/** The explorer's page, as a user works it. */
import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';

export class Explorer {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  /** Loads the page as on a first visit, even where only the fragment differs. */
  async open(url = this.url): Promise<void> {
    const forget = `addEventListener('pagehide', () => [localStorage, sessionStorage].forEach((each) => each.clear()))`;
    if (this.page.url() !== 'about:blank') await this.page.evaluate(forget);
    await this.page.goto('about:blank');
    await this.page.goto(url);
    await this.settled();
  }

  async settled(): Promise<void> {
    await this.page.locator('main[aria-busy=false]').waitFor();
  }

  panel(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  async click(...names: string[]): Promise<void> {
    for (const name of names) await this.page.getByRole('button', { name, exact: true }).first().click();
    await this.settled();
  }

  async choose(name: string): Promise<void> {
    await this.page.getByRole('radio', { name, exact: true }).check();
    await this.settled();
  }

  async fill(name: string, text: string): Promise<void> {
    await this.page.getByLabel(name, { exact: true }).fill(text);
    await this.settled();
  }

  /** What a button puts on the clipboard. Firefox has no permission by which a test could read that. */
  async copied(name: string): Promise<string> {
    await this.page.evaluate('void (navigator.clipboard.writeText = async (text) => (window.copied = text))');
    await this.click(name);
    return this.page.evaluate<string>('window.copied');
  }

  async drop(files: Readonly<Record<string, string>>): Promise<void> {
    const list = `Object.entries(${JSON.stringify(files)}).map(([name, text]) => new File([text], name))`;
    await this.sendToEditor('drop', 'dataTransfer', `{ types: ['Files'], files: ${list} }`);
    await this.page.getByRole('radio', { name: Object.keys(files)[0] }).waitFor();
    await this.settled();
  }

  fileNames(): Promise<string[]> {
    return this.page.locator('.source .choice label').allTextContents();
  }

  /** The checkbox of the first run of a pass. */
  pass(name: string): Locator {
    return this.page.locator(`.passes [aria-label="${name}"]`).first();
  }

  passNames(): Promise<string[]> {
    return this.panel('Pipeline').locator('span.name').allTextContents();
  }

  async assembly(name = 'Instructions'): Promise<string> {
    const lines = await this.page.locator(`[aria-label="${name}"] .rows > div`).allTextContents();
    return `${lines.join('\n')}\n`;
  }

  async source(): Promise<string> {
    return (await this.page.locator('.cm-line').allTextContents()).join('\n');
  }

  async pasteOverSource(text: string): Promise<void> {
    await this.page.locator('.cm-content').press('Control+a');
    await this.sendToEditor('paste', 'clipboardData', `{ getData: () => ${JSON.stringify(text)} }`);
  }

  async replaceSource(text: string): Promise<void> {
    await this.pasteOverSource(text);
    await this.settled();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The address, once it has caught up with a change. */
  async addressAfter(change: () => Promise<void>): Promise<string> {
    await this.settled();
    const before = this.page.url();
    await change();
    await this.settled();
    await this.page.waitForURL((url) => url.href !== before);
    return this.page.url();
  }

  /** @param expected Red, green and blue, from 0 to 1. */
  async expectPixel(x: number, y: number, expected: readonly number[]): Promise<void> {
    const read = `[...document.querySelector('canvas').getContext('2d').getImageData(${x}, ${y}, 1, 1).data]`;
    const pixel = await this.page.evaluate<number[]>(read);
    const isClose = expected.every((fraction, channel) => Math.abs(pixel[channel] - 255 * fraction) <= 1);
    assert(isClose, `the pixel at ${x}, ${y} is ${pixel.join(', ')}`);
  }

  /** A test has no clipboard and no desktop, so it makes their events itself. */
  private async sendToEditor(type: string, property: string, value: string): Promise<void> {
    const event = `Object.assign(new Event('${type}', { bubbles: true, cancelable: true }), { ${property}: ${value} })`;
    await this.page.evaluate(`document.querySelector('.cm-content').dispatchEvent(${event})`);
  }
}

/** By name. Each starts on a fresh page, which was served with `gradient`. */
export type Cases = Readonly<Record<string, (explorer: Explorer) => Promise<void>>>;
