/** The worked compilation, with each listing replaced by what the command before it prints today. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../build/packages.js';
import { blocksOf, writeFiles } from './page-blocks.js';

/** Everything before the first function of NIR text, which the page shows only once. */
const declarations = /^nir 1\n[^]*?^(?=function)/m;

function printedBy(command: string, cwd: string): string {
  const args = [join(root, 'packages/cli/bin/tepui.js'), ...command.trim().split(' ').slice(1)];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command}${stderr}`);
  return `${(stdout + stderr).trimEnd()}\n`;
}

export function walkthrough(): string {
  let page = readFileSync(join(root, 'docs/walkthrough.md'), 'utf8');
  const blocks = blocksOf(page);
  const folder = mkdtempSync(join(tmpdir(), 'tepui-'));
  try {
    writeFiles(blocks, folder);
    let shownDeclarations = false;
    for (const { code, output } of blocks) {
      if (output === undefined) continue;
      const printed = printedBy(code, folder);
      const withListing = (listing: string) => `${code}\`\`\`\n\n\`\`\`text\n${listing}`;
      page = page.replace(withListing(output), () =>
        withListing(shownDeclarations ? printed.replace(declarations, '') : printed),
      );
      shownDeclarations ||= declarations.test(printed);
    }
    return page;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
