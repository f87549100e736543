import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or UTF-16 with a byte-order mark, as it arrives. */
async function* textOf(stream: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  let start = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of stream) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
    } else if ((start = Buffer.concat([start, chunk])).length >= 2) {
      decoder = new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
      yield decoder.decode(start, { stream: true });
    }
  }
  yield `${decoder?.decode() ?? start.toString()}\n`;
}

/**
 * The lines that are not blank, in UTF-8. Unlike `readline`, it keeps a line off the heap, and drops one that is past
 * the limit as it comes.
 */
export async function* linesOf(
  stream: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncIterable<Uint8Array | 'too long'> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (const text of textOf(stream)) {
    for (const [index, part] of text.split(/[\r\n]/).entries()) {
      if (index > 0 && length > 0) {
        yield length > maxBytes ? 'too long' : Buffer.concat(pieces);
        [pieces, length] = [[], 0];
      }
      const piece = Buffer.from(length > 0 ? part : part.trimStart());
      length += piece.length;
      if (length > maxBytes) pieces = [];
      else if (piece.length > 0) pieces.push(piece);
    }
  }
}
