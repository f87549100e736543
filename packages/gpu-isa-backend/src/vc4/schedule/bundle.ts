/** What fits in one instruction: an operation for each ALU, one read from each file, and one write to each. */
import type { Uniform } from '../abi.js';
import { nop, type Instruction } from '../isa/encoding.js';
import { fileMux, firstRotation, nopAddress, readPorts, signals, smallImmediateCode } from '../isa/tables.js';
import { writePorts, type Alu, type File, type Port, type Unit } from '../isa/tables.js';
import { fixedAccumulators, isReadPort, loadsR4, loadsTmu, portWritten, rowOf } from '../operation.js';
import type { Operation, Source } from '../operation.js';
import type { Occupancy, Register } from './registers.js';

/** A source whose register is known. */
export type Operand = Exclude<Source, number> | Register;

export interface Placed {
  readonly operation: Operation;
  readonly operands: readonly Operand[];
  readonly destination: Register | undefined;
}

/** A finished instruction, and the word that it takes from the uniform stream. */
export interface Issued {
  readonly instruction: Instruction;
  readonly uniform?: Uniform;
  /** What is live after it, unless that is the same as before. */
  readonly live?: Occupancy;
  /** What it does, if it was scheduled. */
  readonly parts?: readonly Placed[];
}

const isUniform = (operand: Operand): operand is Uniform => typeof operand === 'object' && 'kind' in operand;
const smallCode = (uniform: Uniform) => (uniform.kind === 'constant' ? smallImmediateCode(uniform.bits) : undefined);
const alus = ['add', 'mul'] as const;
const alusFor = ({ operation }: Placed) => alus.filter((alu) => rowOf(operation)[alu] !== undefined);

/** An instruction may access only one of these units, once. */
const peripherals: readonly (Unit | undefined)[] = ['tmu', 'tlb', 'sfu'];
const usesPeripheral = (operation: Operation) =>
  loadsR4(operation) || peripherals.includes(portWritten(operation).unit);
/** An access to the VPM is not reliable beside another, or beside a load from a TMU. */
const disturbsVpm = (operation: Operation) =>
  loadsTmu(operation) || portWritten(operation).unit === 'vpm' || operation.sources.includes('vpm');

function accumulatorOf(operand: Operand): number | undefined {
  if (typeof operand === 'string') return isReadPort(operand) ? undefined : fixedAccumulators[operand];
  return !isUniform(operand) && operand.bank === 'accumulator' ? operand.index : undefined;
}

function readPortOf(operand: Operand): Port {
  if (typeof operand === 'string') return readPorts[operand as keyof typeof readPorts];
  return isUniform(operand) ? readPorts.unif : { address: operand.index, file: operand.bank as File };
}

function writePortOf({ operation, destination }: Placed): Port {
  if (!destination) return portWritten(operation);
  const { bank, index } = destination;
  return bank === 'accumulator' ? { address: writePorts.r0.address + index } : { address: index, file: bank };
}

interface Reads {
  readonly addresses: Partial<Record<File, number>>;
  readonly muxes: Map<Operand, number>;
  readonly uniform: Uniform | undefined;
}

/**
 * Fits the operands into an instruction's two reads, one from each file. Accumulators need none.
 *
 * @param small A small immediate or a rotation, either of which takes the place of the read from file B.
 */
function assignReads(operands: readonly Operand[], small: number | undefined): Reads | undefined {
  const addresses: Reads['addresses'] = { b: small === undefined ? undefined : -1 };
  const muxes = new Map<Operand, number>();
  let uniform: Uniform | undefined;
  const queue: [Operand, Port][] = [];
  for (const operand of operands) {
    const isSmall = small !== undefined && isUniform(operand) && smallCode(operand) === small;
    const mux = isSmall ? fileMux.b : accumulatorOf(operand);
    if (mux !== undefined) {
      muxes.set(operand, mux);
      continue;
    }
    if (isUniform(operand) && (uniform ??= operand) !== operand) return undefined;
    const port = readPortOf(operand);
    // A port that both files reach goes last, and takes the read that is left.
    if (port.file) queue.unshift([operand, port]);
    else queue.push([operand, port]);
  }
  for (const [operand, { address, file }] of queue) {
    if (muxes.has(operand)) continue;
    const chosen = file ?? (addresses.a === undefined ? 'a' : 'b');
    if ((addresses[chosen] ??= address) !== address) return undefined;
    muxes.set(operand, fileMux[chosen]);
  }
  return { addresses, muxes, uniform };
}

function assignSlots(parts: readonly Placed[]): Partial<Record<Alu, Placed>> | undefined {
  const slots: Partial<Record<Alu, Placed>> = {};
  // An operation that either ALU can do goes last, and takes the slot that is left.
  for (const part of parts.toSorted((x, y) => alusFor(x).length - alusFor(y).length)) {
    if (rowOf(part.operation).signal !== undefined) continue;
    const slot = alusFor(part).find((alu) => !slots[alu]);
    if (!slot) return undefined;
    slots[slot] = part;
  }
  return slots;
}

/**
 * What the field of file B's read could hold instead, best first: a rotation, or a constant that would otherwise take a
 * word of the uniform stream. `undefined` leaves it a read, as it must stay beside a signal.
 */
function smallChoices(parts: readonly Placed[], rotation: number): (number | undefined)[] {
  const codesOf = (operands: readonly Operand[]) => operands.filter(isUniform).flatMap((it) => smallCode(it) ?? []);
  let choices = rotation ? [firstRotation + rotation] : [...codesOf(parts.flatMap((it) => it.operands)), undefined];
  for (const { operation, operands } of parts) {
    if (!operation.lastSourceFrom && !loadsR4(operation)) continue;
    const needed = operation.lastSourceFrom === 'small-immediate' ? codesOf(operands).at(-1) : undefined;
    choices = choices.filter((choice) => choice === needed);
  }
  return choices;
}

/** The instruction that does all of `parts` at once, if there is one. */
export function bundle(parts: readonly Placed[]): Issued | undefined {
  const slots = assignSlots(parts);
  const operations = parts.map(({ operation }) => operation);
  if (!slots || operations.filter(usesPeripheral).length > 1 || operations.filter(disturbsVpm).length > 1)
    return undefined;
  const unpacks = new Set(operations.filter(({ sources }) => sources.includes('r4')).map(({ unpack }) => unpack));
  const [addTo, mulTo] = [slots.add, slots.mul].map((part) => (part ? writePortOf(part) : writePorts.nop));
  if (unpacks.size > 1 || (addTo.file && addTo.file === mulTo.file)) return undefined;

  const operands = parts.flatMap((part) => part.operands);
  const signal = operations.map(rowOf).find((row) => row.signal !== undefined)?.signal ?? signals.none;
  const config = operations.find((operation) => operation.config)?.config;
  const { rotation = 0, pack = 0 } = slots.mul?.operation ?? {};
  const [unpack = 0] = unpacks;
  for (const small of smallChoices(parts, rotation)) {
    const reads = assignReads(operands, small);
    if (!reads || (config && reads.uniform)) continue;
    const instruction: Instruction = {
      ...nop,
      signal: small !== undefined ? signals.smallImmediate : signal,
      pm: Number(pack > 0 || unpack > 0),
      pack,
      unpack,
      setFlags: Number(slots.add?.operation.setsFlags === true),
      writeSwap: Number(addTo.file === 'b' || mulTo.file === 'a'),
      addWrite: addTo.address,
      mulWrite: mulTo.address,
      readA: reads.addresses.a ?? nopAddress,
      readB: small ?? reads.addresses.b ?? nopAddress,
    };
    for (const alu of alus) fillSlot(instruction, alu, slots[alu], reads);
    return { instruction, uniform: config ?? reads.uniform };
  }
  return undefined;
}

function fillSlot(instruction: Instruction, alu: Alu, part: Placed | undefined, { muxes }: Reads): void {
  if (!part) return;
  const [first = 0, second = first] = part.operands.map((operand) => muxes.get(operand));
  instruction[`${alu}Op`] = rowOf(part.operation)[alu] ?? nop[`${alu}Op`];
  instruction[`${alu}Condition`] = part.operation.condition;
  instruction[`${alu}A`] = first;
  instruction[`${alu}B`] = second;
}
