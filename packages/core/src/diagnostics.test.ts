import { expect, it } from 'vitest';
import { CompileError } from './index.js';
import { didYouMean } from './suggest.js';

const messageAt = (location, ...hints) => CompileError.of('invalid', 'no', location, ...hints).message;

it('puts a caret under the column, keeping tabs', () => {
  expect(messageAt({ file: 'a.frag', line: 3, column: 4, lineText: '\tx y;' }, 'try z')).toBe(
    'a.frag:3:4: error: no\n  \tx y;\n  \t  ^\nnote: try z',
  );
});

it('names a word of a binary module, or a whole file', () => {
  expect(messageAt({ file: 'a.spv', line: 0, column: 0, word: 7 })).toBe('a.spv: word 7: error: no');
  expect(messageAt({ file: 'a.spv', line: 0, column: 0 })).toBe('a.spv: error: no');
});

it('shows only the neighbourhood of a very long line', () => {
  const lineText = `${'a'.repeat(5000)}X${'b'.repeat(5000)}`;
  const [, shown, caret] = messageAt({ file: 'f', line: 1, column: 5001, lineText }).split('\n');
  expect(shown.length).toBeLessThan(200);
  expect(shown[caret.indexOf('^')]).toBe('X');
});

it('lets no terminal escape through', () => {
  expect(messageAt({ file: '\x1b[2J', line: 1, column: 1, lineText: '\x1b]0;x\x07' })).not.toMatch(/[^\P{Cc}\n]/u);
});

it('suggests near names only', () => {
  expect(didYouMean('nromalize', ['normal', 'normalize'])).toBe("did you mean 'normalize'?");
  expect(didYouMean('foo', ['bar'])).toBeUndefined();
});
