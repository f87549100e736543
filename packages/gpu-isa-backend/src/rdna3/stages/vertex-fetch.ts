/** Loads a vertex shader's attributes. */
import { CompileError } from '@tepui/core';
import type { IoInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { VertexAttribute, VertexLaunch } from '../abi.js';
import { bufferFormatNames, channelWidths, formatNumber, op } from '../isa/index.js';
import type { Instr } from '../ssa/instr.js';
import { SGPR, VGPR, type Block } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder } from '../select/builder.js';
import { loadDescriptorWords } from '../select/constants.js';
import { float32 } from '../select/float-sequences.js';
import { loadFormatted, narrowTexels } from '../select/images.js';
import { access, indexedBuffer } from '../select/memory.js';
import type { Selection } from '../select/selection.js';
import { constantOffset } from '../select/outputs.js';

const typedLoads = [
  op.tbuffer_load_format_x,
  op.tbuffer_load_format_xy,
  op.tbuffer_load_format_xyz,
  op.tbuffer_load_format_xyzw,
];
const wordLoads = [op.buffer_load_b32, op.buffer_load_b64, op.buffer_load_b96, op.buffer_load_b128];
const maxAttributeOffset = 4080;
const channelNames: NonNullable<VertexAttribute['swizzle']> = ['r', 'g', 'b', 'a'];

/** The size of a channel, or of the whole element if its channels are packed. The API aligns an attribute to that. */
function unitBytes({ format }: VertexAttribute): number {
  const [first, ...others] = channelWidths(format);
  return others.every((width) => width === first) ? first / 8 : 4;
}

/**
 * How many channels one typed load may take. It can hang the GPU unless it is aligned to its whole size, and all that is
 * known of a buffer's address and stride is what its attributes demand.
 */
function channelsPerLoad(attribute: VertexAttribute, all: readonly VertexAttribute[]): number {
  const { format, binding, offset } = attribute;
  const widths = channelWidths(format);
  if (widths[0] === 32 || widths[0] !== 8 * unitBytes(attribute)) return widths.length;
  const aligned = all.filter((other) => other.binding === binding && other.offset % unitBytes(other) === 0);
  const alignment = Math.max(1, ...aligned.map(unitBytes));
  const fits = (count: number): boolean => (offset | alignment) % (count * unitBytes(attribute)) === 0;
  return [4, 2].find((count) => count <= widths.length && fits(count)) ?? 1;
}

/** The format that has only the first `count` channels of this one. A name lists those last. */
const withChannels = (format: string, count: number): string =>
  format
    .split('_')
    .slice(-count - 1)
    .join('_');

export type VertexBuffer = VertexLaunch['vertexBuffers'][number];

const isSameBuffer = (a: VertexBuffer, b: VertexBuffer): boolean =>
  'binding' in a ? 'binding' in b && a.binding === b.binding : 'location' in b && a.location === b.location;

/** Attribute loads are the same wherever they stand, so what they share is computed once, at the start. */
export class VertexFetch {
  private readonly descriptors: number[][] = [];
  private readonly indices = new Map<number | undefined, Operand>();
  private readonly table: Operand[];
  private readonly start: { readonly block: Block; readonly marker: Instr };

  /** @param vertexBuffers Receives the descriptors that the driver must provide. */
  constructor(
    private readonly s: Selection,
    private readonly vertexBuffers: VertexBuffer[],
  ) {
    this.table = s.args.pointer(s.args.get('vertex-buffers'));
    this.start = { block: s.b.block, marker: s.b.emit(pseudo.fence, [], [], undefined) };
  }

  load(instr: IoInstr): readonly Operand[] {
    const { s } = this;
    const { b } = s;
    const { component, type } = instr.data;
    const location = instr.data.location + constantOffset(s, instr);
    const attribute = s.options.vertexAttributes?.find((candidate) => candidate.location === location);
    // Only an attribute's own descriptor can count the elements that lie wholly within the buffer.
    const sharesDescriptor = attribute && !s.options.robustBufferAccess2;
    const descriptor = this.descriptor(sharesDescriptor ? { binding: attribute.binding } : { location });
    const index = this.index(attribute?.divisor);
    const wanted = component + instr.components;
    let words: readonly Operand[] = b.values(VGPR, wanted);
    if (attribute) words = this.loadDeclared(attribute, descriptor, index, wanted, type === 'float');
    else loadFormatted(s, words, wanted, descriptor, index);
    return narrowTexels(s, words.slice(component), instr, type === 'float');
  }

  private loadDeclared(
    attribute: VertexAttribute,
    descriptor: number[],
    index: Operand,
    wanted: number,
    isFloat: boolean,
  ): Operand[] {
    const { s } = this;
    const { b } = s;
    const { format, location } = attribute;
    const offset = s.options.robustBufferAccess2 ? 0 : attribute.offset;
    if (!(bufferFormatNames as readonly string[]).includes(format))
      throw CompileError.of(
        'invalid',
        `the vertex attribute at location ${location} has the unknown format '${format}'`,
      );
    const widths = channelWidths(format);
    const sources = (attribute.swizzle ?? channelNames).slice(0, wanted);
    const count = channelNames.slice(0, widths.length).findLastIndex((name) => sources.includes(name)) + 1;
    const loaded = b.values(VGPR, count);
    const far = offset > maxAttributeOffset ? b.copy(b.constant(offset), SGPR) : b.zero;
    const address = { ...indexedBuffer(index, descriptor, far), offset: far === b.zero ? offset : 0 };
    const step = channelsPerLoad(attribute, s.options.vertexAttributes ?? []);
    for (let first = 0; first < loaded.length; first += step) {
      const part = loaded.slice(first, first + step);
      const opcode = (widths[0] === 32 ? wordLoads : typedLoads)[part.length - 1];
      const load = access(s, opcode, address, first * unitBytes(attribute), [part], []);
      if (widths[0] !== 32) load.data.bufferFormat = formatNumber(withChannels(format, step));
    }
    const one = isFloat ? float32(b, 1) : b.constant(1);
    return sources.map((name) => {
      const channel = channelNames.indexOf(name);
      return channel >= 0 && channel < count ? loaded[channel] : name === 'a' || name === 'one' ? one : b.zero;
    });
  }

  private descriptor(entry: VertexBuffer): number[] {
    const { s, vertexBuffers } = this;
    let slot = vertexBuffers.findIndex((known) => isSameBuffer(known, entry));
    if (slot < 0) slot = vertexBuffers.push(entry) - 1;
    const load = (): number[] => loadDescriptorWords(s, this.table, s.b.zero, 16 * slot, 4);
    return 'binding' in entry ? (this.descriptors[slot] ??= this.atStart(load)) : load();
  }

  private index(divisor: number | undefined): Operand {
    const { b, args } = this.s;
    const compute = (): Operand => {
      if (divisor === undefined) return b.alu(op.v_add_nc_u32, args.get('base-vertex'), args.get('vertex-id'));
      if (divisor === 0) return args.get('base-instance');
      return b.alu(op.v_add_nc_u32, args.get('base-instance'), divide(b, args.get('instance-id'), divisor));
    };
    const index = this.indices.get(divisor) ?? this.atStart(compute);
    this.indices.set(divisor, index);
    return index;
  }

  private atStart<T>(build: () => T): T {
    return this.s.b.within(this.start.block, this.start.marker, build);
  }
}

/** Exact for an instance number below 2^31. */
function divide(b: Builder, dividend: Operand, divisor: number): Operand {
  if (divisor === 1) return dividend;
  const shift = 32 - Math.clz32(divisor - 1);
  const multiplier = Number((1n << BigInt(31 + shift)) / BigInt(divisor)) + 1;
  return b.alu(op.v_lshrrev_b32, b.constant(shift - 1), b.alu(op.v_mul_hi_u32, b.constant(multiplier), dividend));
}
