import type { ReadPort, WritePort } from '../isa/tables.js';
import { EmulationError, Row } from './lanes.js';
import { firstRegister } from './program.js';
import { Qpu } from './qpu.js';

/** Four quads, as the rasterizer hands them over. */
export interface Fragments {
  readonly varyings: number;
  /** Pixel coordinates, the facing, w as a float and z in 24 bits. */
  load(name: 'x_coord' | 'y_coord' | 'rev_flag' | 'w' | 'z', into: Row): void;
  /** A varying is `slope * w + base`. */
  interpolate(varying: number, slope: Row, base: Row): void;
}

/** A fragment shader, on four quads at a time. */
export class FragmentThread extends Qpu {
  /** What was sent to the tile buffer, and by which lanes. */
  readonly color = new Row();
  readonly depth = new Row();
  colorLanes: number | undefined;
  depthLanes: number | undefined;
  private fragments: Fragments | undefined;
  private varyingsRead = 0;
  private readonly inputs = { x_coord: new Row(), y_coord: new Row(), rev_flag: new Row() };
  private readonly slope = new Row();
  private readonly base = new Row();

  run(fragments: Fragments): void {
    this.reset();
    this.fragments = fragments;
    this.varyingsRead = 0;
    this.colorLanes = this.depthLanes = undefined;
    fragments.load('w', this.payload(firstRegister.a + 15));
    fragments.load('z', this.payload(firstRegister.b + 15));
    this.execute();
    if (this.varyingsRead < fragments.varyings) throw new EmulationError('the thread leaves varyings unread');
  }

  /** @internal */
  protected readPort(port: ReadPort): Row | undefined {
    const { fragments } = this;
    if (port === 'x_coord' || port === 'y_coord' || port === 'rev_flag') {
      fragments?.load(port, this.inputs[port]);
      return this.inputs[port];
    }
    if (port !== 'vary' || !fragments) return undefined;
    if (this.varyingsRead === fragments.varyings) throw new EmulationError('there is no varying left to read');
    fragments.interpolate(this.varyingsRead++, this.slope, this.base);
    this.loadR5(this.base);
    return this.slope;
  }

  /** @internal */
  protected writePort(port: WritePort, value: Row, lanes: number): boolean {
    if (port !== 'tlb_z' && port !== 'tlb_color') return false;
    if (this.clock < 2) throw new EmulationError('the first two instructions cannot wait for the scoreboard');
    if (this.isEnding && this.depthLanes === undefined && this.colorLanes === undefined) {
      throw new EmulationError("the thread's end cannot wait for the scoreboard");
    }
    if (this.colorLanes !== undefined) throw new EmulationError('the tile buffer is written after the colour');
    (port === 'tlb_z' ? this.depth : this.color).copy(value);
    this[port === 'tlb_z' ? 'depthLanes' : 'colorLanes'] = lanes;
    return true;
  }
}
