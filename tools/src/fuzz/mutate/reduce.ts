import type { Input } from './inputs.js';

/** Drops runs of pieces, long ones first, while `stillFails` holds of the rest. */
async function fewest<T>(all: readonly T[], stillFails: (pieces: readonly T[]) => Promise<boolean>) {
  let pieces = all;
  for (let size = Math.ceil(pieces.length / 2); size > 0; size >>= 1) {
    for (let end = pieces.length; end >= size; end -= size) {
      const fewer = [...pieces.slice(0, end - size), ...pieces.slice(end)];
      if (await stillFails(fewer)) pieces = fewer;
    }
  }
  return pieces;
}

/** A SPIR-V module's header and instructions, as far as their word counts tell. */
function instructionsOf(bytes: Uint8Array): Uint8Array[] {
  const pieces = [bytes.subarray(0, 20)];
  for (let at = 20; at < bytes.length; at += pieces[pieces.length - 1].length)
    pieces.push(bytes.subarray(at, at + 4 * (bytes[at + 2] + 256 * bytes[at + 3] || 1)));
  return pieces;
}

/** The input, less the lines, or the SPIR-V instructions, that its fault does not need. */
export async function reduceInput(input: Input, stillFails: (input: Input) => Promise<boolean>): Promise<Input> {
  const { name, content } = input;
  const encoding = typeof content === 'string' ? 'utf16le' : 'latin1';
  const lines = () =>
    (typeof content === 'string' ? content : Buffer.from(content).toString(encoding))
      .split(/(?<=\n)/)
      .map((line) => Buffer.from(line, encoding));
  const joined = (pieces: readonly Uint8Array[]): Input => {
    const bytes = Buffer.concat(pieces);
    return { ...input, content: typeof content === 'string' ? bytes.toString(encoding) : new Uint8Array(bytes) };
  };
  const pieces = typeof content !== 'string' && name.endsWith('.spv') ? instructionsOf(content) : lines();
  return joined(await fewest(pieces, (fewer) => stillFails(joined(fewer))));
}
