/** The sizes of Ivy Bridge that the compiler must keep to. */
export const ivyBridge = {
  surfaces: 240,
  samplers: 16,
  /** For a fragment shader, in slots of four words. */
  inputs: 32,
  /** Setup can take so many from any slots of a vertex. Further ones must be in the vertex's order. */
  reorderedInputs: 16,
  /** For a vertex: as many, and the header, the position and the distances. */
  outputs: 36,
  attributes: 33,
  threadsInWorkgroup: 64,
  sharedBytes: 65536,
  scratchBytes: { vertex: 2 ** 21, fragment: 2 ** 21, compute: 12 * 1024 },
  /** A block message's offset has twelve bits, and counts registers. */
  spillBytes: 4096 * 32,
  /** A branch's distance has sixteen bits with the sign, and counts units of 8 bytes. */
  jumpBytes: 32767 * 8,
  /** The most slots that one message writes to the URB. */
  urbSlots: 14,
} as const;
