import { Buffer } from 'node:buffer';
import { expect, it } from 'vitest';
import { linesOf } from './lines.js';

it.each(['utf8', 'utf16le'])(
  'splits %s that comes a byte at a time, and drops a line past the limit',
  async (encoding) => {
    const bytes = Buffer.from('\ufeffa é\r\n \n\n123456789\rb\u2028c\n12345678', encoding);
    const lines = [];
    for await (const line of linesOf(
      [...bytes].map((byte) => Uint8Array.of(byte)),
      8,
    ))
      lines.push(String(line));
    expect(lines).toEqual(['a é', 'too long', 'b\u2028c', '12345678']);
  },
);
