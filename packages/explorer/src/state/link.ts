/** The state as the fragment of an address: `#v1.`, and then its JSON, compressed by zlib, in URL-safe base64. */
import { stages } from '@tepui/core';
import { fromUint8Array, toUint8Array } from 'js-base64';
import * as z from 'zod/mini';
import { allEntries, type Entry } from './pipeline.js';
import { targetNames, type State } from './state.js';

const version = 1;
const maxBytes = 4 << 20;
const tooLarge = 'A link can hold no more than 4 MiB.';
/** As in pipeline text. */
const maxNesting = 4;

function entriesShape(depth: number): z.ZodMiniType<Entry[]> {
  const common = { id: z.int(), off: z.optional(z.boolean()) };
  const pass = z.object({ ...common, pass: z.string() });
  return z.array(depth < maxNesting ? z.union([pass, z.object({ ...common, repeat: entriesShape(depth + 1) })]) : pass);
}

function hasDistinctIds(entries: readonly Entry[]): boolean {
  const all = allEntries(entries);
  return new Set(all.map(({ id }) => id)).size === all.length;
}

const stage = z.optional(z.enum(stages));
const stateShape = z.object({
  sources: z.array(z.object({ name: z.string(), text: z.string(), stage })).check(z.minLength(1)),
  target: z.enum(targetNames),
  pipeline: z.optional(entriesShape(0).check(z.refine(hasDistinctIds))),
  selected: z.optional(z.int()),
  /** A chosen phase has a key of its own, so that a page from before there were phases still opens the link. */
  phase: z.optional(z.string()),
  stage,
});

/** Its message is for the user. */
export class LinkError extends Error {
  override readonly name = 'LinkError';
}

/** Throws a `LinkError` for a state that is too large to be read back. */
export async function encodeLink(state: State): Promise<string> {
  const stored = typeof state.selected === 'string' ? { ...state, selected: undefined, phase: state.selected } : state;
  // Parsing puts the keys in one order, so that equal states give equal links.
  const json = new Blob([JSON.stringify(stateShape.parse(stored))]);
  if (json.size > maxBytes) throw new LinkError(tooLarge);
  const compressed = new Response(json.stream().pipeThrough(new CompressionStream('deflate')));
  return `#v${version}.${fromUint8Array(new Uint8Array(await compressed.arrayBuffer()), true)}`;
}

/** Throws a `LinkError` for anything but a whole link. */
export async function decodeLink(fragment: string): Promise<State> {
  const [, written, payload] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? ['', '', ''];
  if (!written) throw new LinkError('This link was not made by the explorer.');
  if (Number(written) !== version) {
    throw new LinkError(`This link is of version ${written}, and this explorer reads version ${version}.`);
  }
  const { data, error } = stateShape.safeParse(await inflate(payload));
  if (!data) throw new LinkError(`This link is damaged: '${error.issues[0].path.join('.') || 'state'}' is not valid.`);
  const { phase, ...state } = data;
  return phase === undefined ? state : { ...state, selected: phase };
}

async function inflate(payload: string): Promise<unknown> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > maxBytes) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const bytes = new Blob([Uint8Array.from(toUint8Array(payload))]).stream();
    return await new Response(bytes.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).json();
  } catch {
    throw new LinkError(size > maxBytes ? tooLarge : 'This link is damaged. Was it cut short when it was copied?');
  }
}
