/** The state as the fragment of an address: `#v2.`, and then its JSON, compressed by zlib, in URL-safe base64. */
import { fromUint8Array, toUint8Array } from 'js-base64';
import type * as z from 'zod/mini';
import { version1Shape } from './link-v1.js';
import { stateShape } from './shapes.js';
import type { State } from './state.js';

const version = 2;
/** How each version is read. */
const shapes: Partial<Record<string, z.ZodMiniType<State>>> = { 1: version1Shape, [version]: stateShape };

const maxBytes = 4 << 20;
const tooLarge = 'A link can hold no more than 4 MiB.';

/** Its message is for the user. */
export class LinkError extends Error {
  override readonly name = 'LinkError';
}

/** Throws a `LinkError` for a state that is too large to be read back. */
export async function encodeLink(state: State): Promise<string> {
  // Parsing puts the keys in one order, so that equal states give equal links.
  const json = new Blob([JSON.stringify(stateShape.parse(state))]);
  if (json.size > maxBytes) throw new LinkError(tooLarge);
  const compressed = new Response(json.stream().pipeThrough(new CompressionStream('deflate')));
  return `#v${version}.${fromUint8Array(new Uint8Array(await compressed.arrayBuffer()), true)}`;
}

/** Throws a `LinkError` for anything but a whole link. */
export async function decodeLink(fragment: string): Promise<State> {
  const [, written, payload] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? ['', '', ''];
  if (!written) throw new LinkError('This link was not made by the explorer.');
  const shape = shapes[written];
  if (!shape)
    throw new LinkError(`This link is of version ${written}, and this explorer reads up to version ${version}.`);
  const { data, error } = shape.safeParse(await inflate(payload));
  if (data) return data;
  throw new LinkError(`This link is damaged: '${error.issues[0].path.join('.') || 'state'}' is not valid.`);
}

/** It reads the stream itself, since Firefox logs an error for a `Response` whose body fails. */
async function inflate(payload: string): Promise<unknown> {
  const chunks: BlobPart[] = [];
  let size = 0;
  try {
    const bytes = new Blob([Uint8Array.from(toUint8Array(payload))]).stream();
    const reader = bytes.pipeThrough<Uint8Array>(new DecompressionStream('deflate')).getReader();
    for (let chunk = await reader.read(); !chunk.done && size <= maxBytes; chunk = await reader.read()) {
      chunks.push(chunk.value.slice());
      size += chunk.value.length;
    }
    if (size <= maxBytes) return JSON.parse(await new Blob(chunks).text());
  } catch {
    throw new LinkError('This link is damaged. Was it cut short when it was copied?');
  }
  throw new LinkError(tooLarge);
}
