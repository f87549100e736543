/** Every row of the RDNA3 instruction tables, in each form that it takes, against LLVM's assembler. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { assemble } from '../llvm/toolchain.js';
import type { Suite } from '../suite.js';

interface Sample {
  readonly row: string;
  readonly text: string;
  readonly words: readonly number[];
}

/** The tables are private to their package, so a script of its own lists them. */
const lister = '../../../../packages/gpu-isa-backend/src/rdna3/isa/test-support/list-samples.ts';

/** Each sample is padded to this, so that one of the wrong length does not shift the others. */
const slotWords = 4;

export const llvmTables: Suite = {
  name: 'llvm-tables',
  run: () => {
    const script = fileURLToPath(new URL(lister, import.meta.url));
    const listing = execFileSync(process.execPath, ['--import', 'tsx', script], { encoding: 'utf8' });
    const samples = JSON.parse(listing) as Sample[];
    const assembly = samples.map(({ text }) => `${text}\n.balignl ${4 * slotWords}, 0xffffffff\n`).join('');
    const assembled = new Uint32Array(assemble(assembly).buffer);
    const failures = new Map<string, string | undefined>();
    samples.forEach(({ row, text, words }, index) => {
      const theirs = assembled.subarray(slotWords * index, slotWords * (index + 1));
      const agree = theirs.every((word, at) => word === (words.at(at) ?? 0xffffffff));
      failures.set(row, failures.get(row) ?? (agree ? undefined : `LLVM encodes \`${text}\` differently`));
    });
    return [...failures].map(([name, failure]) => ({ name, failure }));
  },
};
