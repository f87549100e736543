import type { ReadPort, WritePort } from '../isa/tables.js';
import { EmulationError, rows, type Row } from './lanes.js';
import { Qpu } from './qpu.js';

const vpmRows = 64;
const readLatency = 3;

/** The row at which a setup starts. */
function firstRow(setup: number): number {
  if ((setup & 0xc003fb00) !== 0x1a00) throw new EmulationError('only consecutive 32-bit rows of the VPM are emulated');
  return setup & (vpmRows - 1);
}

/** A vertex or coordinate shader. Its outputs overwrite its attributes, and each row is read or written just once. */
export class VertexThread extends Qpu {
  /** A row for each word of a vertex, and a lane for each vertex. */
  readonly vpm = rows(vpmRows);
  private reading: { row: number; left: number; readyAt: number } | undefined;
  private writeRow = -1;
  private readonly unread = new Set<number>();
  private readonly unwritten = new Set<number>();

  run(inputRows: number, outputRows: number): void {
    this.reset();
    this.reading = undefined;
    this.writeRow = -1;
    for (let row = 0; row < inputRows; row++) this.unread.add(row);
    for (let row = 0; row < outputRows; row++) this.unwritten.add(row);
    this.execute();
    this.checkFinished();
  }

  private checkFinished(): void {
    if (this.unread.size > 0 || this.reading) throw new EmulationError('the thread leaves attributes unread');
    if (this.unwritten.size > 0) throw new EmulationError('the thread leaves outputs unwritten');
  }

  /** @internal */
  protected readPort(port: ReadPort): Row | undefined {
    if (port !== 'vpm') return undefined;
    const read = this.reading;
    if (!read || this.clock < read.readyAt) throw new EmulationError('the VPM is read before a setup takes effect');
    if (--read.left === 0) this.reading = undefined;
    if (!this.unread.delete(read.row)) throw new EmulationError(`row ${read.row} holds no unread attribute`);
    return this.vpm[read.row++];
  }

  /** @internal */
  protected writePort(port: WritePort, value: Row): boolean {
    const [setup] = value.ints;
    if (port === 'vr_setup') {
      if (this.reading) throw new EmulationError('a VPM read is set up before the last one is done');
      this.reading = { row: firstRow(setup), left: (setup >> 20) & 15 || 16, readyAt: this.clock + readLatency };
    } else if (port === 'vw_setup') {
      this.writeRow = firstRow(setup);
    } else if (port === 'vpm') {
      const row = this.writeRow++;
      if (this.unread.has(row) || !this.unwritten.delete(row)) throw new EmulationError(`row ${row} cannot be written`);
      this.vpm[row].copy(value);
    } else {
      return false;
    }
    return true;
  }
}
