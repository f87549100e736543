/**
 * Vulkan cannot copy the texels of a multisample image in or out. So such an image stays with the driver after a job,
 * and the caller's array gets a ticket in place of the texels, by which a later job finds the image again.
 */
import { Arena } from './arena.js';
import type { Context } from './context.js';
import type { Handle } from './ffi.js';

const ticketBytes = 8;
const mostImages = 16;

export interface KeptImage {
  readonly handle: Handle;
  readonly ticket: Uint8Array;
  readonly arena: Arena;
}

export class KeptImages {
  /** The one that was used last comes last. */
  private readonly images = new Set<KeptImage>();

  constructor(private readonly context: Context) {}

  /** Keeps what `create` makes. */
  add(create: (arena: Arena) => Handle): KeptImage {
    const arena = new Arena(this.context);
    const image = { handle: create(arena), ticket: crypto.getRandomValues(new Uint8Array(ticketBytes)), arena };
    this.images.add(image);
    return image;
  }

  find(bytes: Uint8Array): KeptImage | undefined {
    const found = [...this.images].find(({ ticket }) => ticket.every((byte, at) => bytes[at] === byte));
    if (found && this.images.delete(found)) this.images.add(found);
    return found;
  }

  /** Call it between jobs. */
  dropOldest(): void {
    for (const image of [...this.images].slice(0, -mostImages)) {
      image.arena.dispose();
      this.images.delete(image);
    }
  }
}

/** What stands for the texels in an array of `length` bytes. One that is too short for it cannot be used again. */
export function ticketFor({ ticket }: KeptImage, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  bytes.set(ticket.subarray(0, length));
  return bytes;
}
