/** What `send` says to the shared functions: the fields of its descriptor, and the layout of its payloads. */
import { readField, writeField, type Field } from './bits.js';

export const Unit = { sampler: 2, gateway: 3, render: 5, urb: 6, thread_spawner: 7, data: 10 } as const;

// prettier-ignore
const descriptorFields = {
  end: [31, 1], length: [25, 4], responseLength: [20, 5], header: [19, 1], surface: [0, 8],
  // The sampler.
  sampler: [8, 4], samplerMessage: [12, 5], samplerMode: [17, 2],
  // The data port.
  portMessage: [14, 4], skippedChannels: [8, 4], untypedMode: [12, 2], scatteredSize: [8, 2], commit: [13, 1],
  atomic: [8, 4], atomicSimd8: [12, 1], atomicReturns: [13, 1],
  scratch: [18, 1], scratchWrite: [17, 1], scratchByChannel: [16, 1], scratchSize: [12, 2], scratchOffset: [0, 12],
  targetMode: [8, 3], lastTarget: [12, 1],
  // The URB, whose offset counts pairs of slots.
  urbMessage: [0, 3], urbOffset: [3, 11], interleave: [14, 1], complete: [15, 1],
  gatewayMessage: [0, 3], notify: [15, 2], keepsUrbHandle: [4, 1],
} as const satisfies Record<string, Field>;

export type DescriptorField = keyof typeof descriptorFields;
export type Descriptor = Partial<Record<DescriptorField, number | boolean>>;

export function encodeDescriptor(fields: Descriptor): number {
  const word = new Int32Array(1);
  for (const name of Object.keys(fields) as DescriptorField[])
    writeField(word, descriptorFields[name], fields[name] ?? 0);
  return word[0];
}

export const descriptorField = (bits: number, name: DescriptorField): number =>
  readField([bits], descriptorFields[name]);

// prettier-ignore
export const PortMessage = {
  scatteredRead: 3, untypedRead: 5, untypedAtomic: 6, fence: 7, scatteredWrite: 11, targetWrite: 12, untypedWrite: 13,
} as const;
// prettier-ignore
export const atomics = {
  iand: 1, ior: 2, ixor: 3, xchg: 4, iadd: 7, imax: 10, imin: 11, umax: 12, umin: 13, cmpxchg: 14,
} as const;
export const TargetMode = { simd16: 0, replicated: 1, dualSource: 2, simd8: 4 } as const;
export const barrierMessage = 4;
/** The bits of g0.2 that name a workgroup's barrier. */
export const barrierIdMask = 0x0f000000;
/** In word 5 of a URB write's header: all channels of both vertices are written. */
export const urbChannelEnables = 0xff00;
/** The byte of a fragment thread's g0 and g1, and so of a render-target header, that has the mask of live pixels. */
export const pixelMaskByte = 60;

/** Binding table indices with a meaning of their own. */
export const sharedSurface = 254;
export const scratchSurface = 255;

/** How a message's operands lie: four to a register for each of two vertices, or one or two registers each. */
export type SimdMode = '4x2' | 8 | 16;
export const samplerModes: readonly SimdMode[] = ['4x2', 8, 16];
export const untypedModes: readonly SimdMode[] = ['4x2', 16, 8];
export const longestSamplerMessage = 11;

export interface SamplerMessage {
  readonly code: number;
  /** The names of its parameters, in order. Those left off at the end are zero. */
  readonly scalar: readonly string[];
  readonly vec4: readonly string[] | undefined;
}

const message = (code: number, scalar: string, vec4?: string): SamplerMessage => ({
  code,
  scalar: scalar.split(' '),
  vec4: vec4?.split(' '),
});

/** `u`, `v`, `r` and `ai` are the coordinates, of which the layer is the last that the surface has. */
export const samplerMessages = {
  sample: message(0, 'u v r ai'),
  sample_b: message(1, 'bias u v r ai'),
  sample_l: message(2, 'lod u v r ai', 'u v r ai lod'),
  sample_c: message(3, 'ref u v r ai'),
  sample_d: message(4, 'u dudx dudy v dvdx dvdy r drdx drdy ai', 'u v r ai dudx dudy dvdx dvdy drdx drdy'),
  sample_b_c: message(5, 'ref bias u v r ai'),
  sample_l_c: message(6, 'ref lod u v r ai', 'u v r ai ref lod'),
  ld: message(7, 'u lod v r', 'u v r lod'),
  gather4: message(8, 'u v r ai', 'u v r ai'),
  lod: message(9, 'u v r ai'),
  resinfo: message(10, 'lod', 'lod'),
  sampleinfo: message(11, 'u', 'u'),
  gather4_c: message(16, 'ref u v r ai', 'u v r ai ref'),
  gather4_po: message(17, 'u v offu offv r', 'u v r ai offu offv'),
  gather4_po_c: message(18, 'ref u v offu offv r', 'u v r ref offu offv'),
  ld2dms: message(30, 'si mcs u v r', 'u v r ai si mcs'),
} as const;
export type SamplerMessageName = keyof typeof samplerMessages;

/** Where word 2 of a sampler's header has the 4-bit texel offset of each axis, and the component that is gathered. */
export const offsetShifts = [8, 4, 0];
export const gatherShift = 16;
