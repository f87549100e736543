/** The forms that a shader takes in a file. */
import { failureAt, type Excerpt } from './reader.js';
import type { ShaderCode } from './script.js';

const passthroughText = '#version 450\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }';

export const passthrough = (line: Excerpt): ShaderCode => ({
  language: 'glsl',
  source: { ...line, text: passthroughText },
});

/** A module, as one hexadecimal number for each byte. */
export function fromHex(source: Excerpt): ShaderCode {
  const bytes = source.text.split('\n').flatMap((text, index) =>
    (text.replace(/#.*/, '').match(/[^\s,]+/g) ?? []).map((word) => {
      if (/^(0x)?[\da-f]{1,2}$/i.test(word)) return Number.parseInt(word, 16);
      const line = { ...source, firstLine: source.firstLine + index, text };
      throw failureAt(line, `expected a byte in hexadecimal, but found '${word}'`);
    }),
  );
  return { language: 'binary', file: source.file, bytes: Uint8Array.from(bytes) };
}
