/** The code blocks of a page of the manual, and the files that they hold. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Block {
  readonly language: string;
  readonly code: string;
  /** The file that it is, if its first line is a comment with only a file's name, such as `// tint.frag`. */
  readonly file?: string;
  /** What it prints: the `text` block that follows it with nothing between. */
  readonly output?: string;
}

export function blocksOf(page: string): Block[] {
  const pattern = /^```(\w*)\n([^]*?)^```$(?:\n\n```text\n([^]*?)^```$)?/gm;
  return [...page.matchAll(pattern)].map(([, language, code, output]) => {
    const file = /^(?:\/\/|#) ([\w/-]+\.\w+|Makefile)\n/.exec(code)?.[1];
    return { language, code, file, output };
  });
}

/** Saves the blocks that are files, as a reader who follows the page does. */
export function writeFiles(blocks: readonly Block[], folder: string): void {
  for (const { file, code } of blocks) {
    if (file === undefined) continue;
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), code);
  }
}
