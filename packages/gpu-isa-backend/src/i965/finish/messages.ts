/** `send`, with the header that goes before its operands, and the messages that spilling needs. */
import {
  Arf,
  arf,
  grf,
  immediate,
  instruction,
  registerBytes,
  scalarRegion,
  type Instruction,
  type Operand,
} from '../isa/instruction.js';
import { encodeDescriptor, pixelMaskByte, Unit, urbChannelEnables, type Descriptor } from '../isa/messages.js';
import type { OpcodeName } from '../isa/opcodes.js';
import { liveFlag, type Header, type Instr, type Message } from '../operation.js';
import { moved, nowhere, type Expander } from './expander.js';

export const g0 = grf(0, 'UD');
export const liveMask = arf(Arf.flag + (liveFlag >> 1), 'UW', scalarRegion);
export const wordOf = (register: Operand, word: number): Operand => ({ ...moved(register, 4 * word), ...scalarRegion });
/** As a destination. */
export const single = (one: Operand): Operand => ({ ...one, horizontal: 1 });
export const descriptorOf = (fields: Descriptor): Operand => immediate(encodeDescriptor(fields), 'UD');

function buildHeader(x: Expander, header: Header, at: Operand): void {
  const set = (word: number, bits: number) => x.always(1, 'mov', single(wordOf(at, word)), [immediate(bits, 'UD')]);
  x.always(header.kind === 'target' ? 16 : 8, 'mov', at, [g0]);
  if (header.kind === 'sampler') set(2, header.control);
  if (header.kind === 'scratch') set(2, x.spillBytes / 4);
  if (header.kind === 'urb')
    x.always(1, 'or', single(wordOf(at, 5)), [wordOf(g0, 5), immediate(urbChannelEnables, 'UD')]);
  if (header.kind !== 'target') return;
  if (header.index > 0) set(2, header.index);
  if (header.hasLiveMask) x.always(1, 'mov', { ...moved(at, pixelMaskByte), type: 'UW' }, [liveMask]);
}

/**
 * A header fills its register in every channel. In a branch or a loop, channels that are not running may have values
 * there, so the register is saved and restored.
 */
export function expandSend(
  x: Expander,
  instr: Instr,
  { descriptor, header, mask = 15 }: Message,
  isNested: boolean,
): void {
  const { data, defs, uses, defRegisters, useRegisters } = instr;
  // In SIMD16 a header of one register is the second of its pair.
  const skipped = header && header.kind !== 'target' ? x.size - 1 : 0;
  const payload = moved(x.register(useRegisters[0]), skipped * registerBytes);
  const borrows = header !== undefined && isNested;
  if (borrows) x.always(8, 'mov', x.header, [payload]);
  if (header) buildHeader(x, header, payload);
  const destination = {
    ...(defs.length > 0 ? x.register(defRegisters[0]) : nowhere()),
    mask: x.program.mode === 'vec4' ? mask : 15,
  };
  const lengths = {
    length: uses.length * x.size - skipped,
    responseLength: defs.length * x.size,
    header: header !== undefined,
  };
  x.emit(data.opcode as OpcodeName, destination, [payload, descriptorOf({ ...descriptor, ...lengths })], data.fields);
  if (borrows) x.always(8, 'mov', payload, [x.header]);
}

export function expandSendInHalves(
  x: Expander,
  { data, defRegisters, useRegisters }: Instr,
  { descriptor, header }: Message,
): void {
  const staged = (index: number) => moved(x.header, index * registerBytes);
  const first = header ? 1 : 0;
  const lengths = {
    length: first + useRegisters.length,
    responseLength: defRegisters.length,
    header: header !== undefined,
  };
  for (const quarter of [0, 1]) {
    const half = (register: number) => moved(x.register(register), quarter * registerBytes);
    if (header) buildHeader(x, header, x.header);
    x.out.push(
      ...useRegisters.map((register, i) => instruction('mov', staged(first + i), [half(register)], { quarter })),
      instruction('send', staged(0), [staged(0), descriptorOf({ ...descriptor, ...lengths })], {
        ...data.fields,
        quarter,
      }),
      ...defRegisters.map((register, i) => instruction('mov', half(register), [staged(i)], { quarter })),
    );
  }
}

function scratchBlock(x: Expander, slot: number, fields: Descriptor): Operand {
  return descriptorOf({
    scratch: true,
    header: true,
    scratchSize: x.size - 1,
    scratchOffset: slot * x.size,
    ...fields,
  });
}

const toDataPort: Partial<Instruction> = { function: Unit.data };

export function expandSpill(x: Expander, { slot, useRegisters }: Instr): void {
  const descriptor = scratchBlock(x, slot, { scratchWrite: true, scratchByChannel: true, length: 1 + x.size });
  x.always(8, 'mov', x.header, [g0]);
  x.emit('mov', x.temporary, [x.register(useRegisters[0])]);
  x.emit('send', nowhere(), [x.header, descriptor], toDataPort);
}

/** The response fills every channel, so under control flow it goes by way of the temporary. */
export function expandReload(x: Expander, { slot, defRegisters }: Instr, isNested: boolean): void {
  const destination = x.register(defRegisters[0]);
  x.emit(
    'send',
    isNested ? x.temporary : destination,
    [g0, scratchBlock(x, slot, { length: 1, responseLength: x.size })],
    toDataPort,
  );
  if (isNested) x.emit('mov', destination, [x.temporary]);
}
