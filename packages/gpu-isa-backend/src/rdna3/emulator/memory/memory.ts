/** An address space of 48 bits, in which only what was mapped can be touched. */
import { hex, stop } from '../error.js';

export class Region {
  readonly view: DataView;

  constructor(
    readonly address: number,
    readonly bytes: Uint8Array,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  holds(address: number, size: number): boolean {
    return address >= this.address && address + size <= this.address + this.bytes.length;
  }
}

/** The address in a pair of words. The hardware ignores the top 16 bits. */
export const joinAddress = (low: number, high: number): number => (high & 0xffff) * 2 ** 32 + (low >>> 0);

const pageBytes = 4096;

/** The GPU's address space, into which a caller maps its own bytes. */
export class Memory {
  private readonly regions: Region[] = [];
  private recent: Region | undefined = undefined;

  /** `next` is where the first bytes will be mapped. */
  constructor(private next = 0) {}

  /** Maps bytes in place, with an unmapped page after them, and returns their address. */
  map(bytes: Uint8Array): number {
    const address = this.next;
    this.regions.push(new Region(address, bytes));
    this.next += (Math.ceil(bytes.length / pageBytes) + 1) * pageBytes;
    return address;
  }

  /** @internal */
  regionAt(address: number, size: number): Region {
    if (!this.recent?.holds(address, size)) this.recent = this.regions.find((region) => region.holds(address, size));
    return this.recent ?? stop(`page fault: ${size} bytes at ${hex(address)} are not mapped`);
  }

  /** @internal Hardware maps whole pages, so an aligned word can be read if its first byte can. */
  word(address: number): number {
    const { view, bytes, address: start } = this.regionAt(address, 1);
    const at = address - start;
    if (at + 4 <= bytes.length) return view.getInt32(at, true);
    return bytes.subarray(at).reduce((word, byte, i) => word | (byte << (8 * i)), 0);
  }
}
