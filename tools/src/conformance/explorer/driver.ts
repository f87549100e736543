/** The explorer's page, as a user works it. */
import assert from 'node:assert/strict';
import type { Locator, Page } from 'playwright-core';

export class Explorer {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  /** Loads the page afresh, even where only the fragment differs. */
  async open(url = this.url): Promise<void> {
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

  /** The checkbox of the first run of a pass. */
  pass(name: string): Locator {
    return this.page.getByRole('checkbox', { name, exact: true }).first();
  }

  passNames(): Promise<string[]> {
    return this.panel('Pipeline').locator('span.name').allTextContents();
  }

  async assembly(): Promise<string> {
    const lines = await this.page.getByRole('group', { name: 'Instructions' }).locator('> div > div').allTextContents();
    return `${lines.join('\n')}\n`;
  }

  async source(): Promise<string> {
    return (await this.page.locator('.cm-line').allTextContents()).join('\n');
  }

  async replaceSource(text: string): Promise<void> {
    await this.page.getByRole('textbox').press('Control+a');
    await this.page.keyboard.insertText(text);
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
}
