/** What the programs that run beside RADV's code have in common. */
import type { BindingLayout, GroupRegisters, Launch, WaveSize } from '@tepui/gpu-isa-backend/rdna3';
import type { Executable } from '@tepui/simulator';

type Placed = Required<Omit<BindingLayout, 'mutable' | 'inlineBytes'>>;

export interface AbiProgram {
  readonly name: string;
  /** By default both. */
  readonly waveSizes?: readonly WaveSize[];
  /** By file extension. */
  readonly sources: Readonly<Record<string, string>>;
  /** Where RADV puts the descriptors of set 0. */
  readonly bindings: readonly Placed[];
  readonly radvLaunches: (common: Common) => Launch[];
  /** Returns what the program wrote. */
  readonly run: (executable: Executable) => Float32Array;
}

export type Common = Pick<
  Launch,
  'waveSize' | 'descriptors' | 'pushConstantBytes' | 'addressHigh' | 'vgprs' | 'scratchBytesPerLane'
>;

export const bytesOf = (values: readonly number[]): Uint8Array => new Uint8Array(Float32Array.from(values).buffer);
export const place = (binding: number, kind: BindingLayout['kind'], offset: number): Placed => ({
  binding,
  kind,
  offset,
  stride: 32,
  count: 1,
  dynamic: false,
});
export const sgprs = (...kinds: Launch['userSgprs'][number]['kind'][]) => kinds.map((kind) => ({ kind, index: 0 }));

/** 32 VGPRs, and denormals kept at 16 and 64 bits. */
export const rsrc1 = ({ waveSize }: Common): number => (waveSize === 32 ? 0x2c0003 : 0x2c0007);
/** Groups of 128 vertices in passthrough mode, with no allocation message. */
export const passthroughGroups = ({ waveSize }: Common): GroupRegisters => ({
  VGT_SHADER_STAGES_EN: 0x6012010 | (waveSize === 32 ? 0x400000 : 0),
  GE_CNTL: 0x1f810080,
  GE_MAX_OUTPUT_PER_SUBGROUP: 128,
  GE_NGG_SUBGRP_CNTL: 1,
  VGT_GS_MAX_VERT_OUT: 0,
  VGT_GS_INSTANCE_CNT: 4,
  VGT_PRIMITIVEID_EN: 0,
});
/** The first two user SGPRs of a compute or pixel shader point to RADV's rings, which this code does not use. */
export const unused = sgprs('draw-index', 'draw-index');
