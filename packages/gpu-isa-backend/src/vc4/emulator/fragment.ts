import type { ReadPort, WritePort } from '../isa/tables.js';
import { allLanes, EmulationError, Row } from './lanes.js';
import { firstRegister } from './program.js';
import { Qpu } from './qpu.js';

/** Four quads, as the rasterizer hands them over. */
export interface Fragments {
  readonly varyings: number;
  /** Pixel coordinates, the facing, w as a float and z in 24 bits. */
  load(name: 'x_coord' | 'y_coord' | 'rev_flag' | 'w' | 'z', into: Row): void;
  /** A varying is `slope * w + base`. */
  interpolate(varying: number, slope: Row, base: Row): void;
  /** What the tile buffer holds, as four bytes. Only a shader that blends or masks its colour asks. */
  loadColor?(into: Row): void;
}

/** A fragment shader, on four quads at a time. */
export class FragmentThread extends Qpu {
  /** What was sent to the tile buffer, and by which lanes. */
  readonly color = new Row();
  readonly depth = new Row();
  colorLanes: number | undefined;
  depthLanes: number | undefined;
  /** The words of the stencil setup, in the order in which they were sent. */
  readonly stencilSetup: number[] = [];
  private hasLoadedColor = false;
  private hasMadeLastSwitch = false;
  private readonly stored = new Row();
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
    this.hasLoadedColor = this.hasMadeLastSwitch = false;
    this.stencilSetup.length = 0;
    fragments.load('w', this.payload(firstRegister.a + 15));
    fragments.load('z', this.payload(firstRegister.b + 15));
    this.execute();
    if (this.varyingsRead < fragments.varyings) throw new EmulationError('the thread leaves varyings unread');
    if (this.maySwitch) throw new EmulationError('the thread ends without its last switch');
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
    if (port === 'tlb_stencil') return this.setUpStencil(value, lanes);
    if (port !== 'tlb_z' && port !== 'tlb_color') return false;
    this.waitForScoreboard();
    if (this.colorLanes !== undefined) throw new EmulationError('the tile buffer is written after the colour');
    (port === 'tlb_z' ? this.depth : this.color).copy(value);
    this[port === 'tlb_z' ? 'depthLanes' : 'colorLanes'] = lanes;
    return true;
  }

  /** @internal */
  protected override loadTile(): Row {
    this.waitForScoreboard();
    if (this.hasLoadedColor || this.colorLanes !== undefined) {
      throw new EmulationError('the colour is loaded twice, or after it is written');
    }
    if (!this.fragments?.loadColor)
      throw new EmulationError('the colour is loaded, but the fragments have no loadColor');
    this.fragments.loadColor(this.stored);
    this.hasLoadedColor = true;
    return this.stored;
  }

  /** @internal */
  protected override yieldThread(isLast: boolean): void {
    if (this.hasMadeLastSwitch) throw new EmulationError('the threads switch after the last switch');
    if (this.varyingsRead !== this.fragments?.varyings)
      throw new EmulationError('the threads switch with varyings unread');
    this.hasMadeLastSwitch = isLast;
  }

  private get maySwitch(): boolean {
    return this.isThreaded && !this.hasMadeLastSwitch;
  }

  /** The first access to the tile buffer locks it. A thread that switched with that lock held could wait for ever. */
  private waitForScoreboard(): void {
    if (this.clock < 2) throw new EmulationError('the first two instructions cannot wait for the scoreboard');
    if (this.maySwitch) throw new EmulationError('the tile buffer is accessed before the last switch');
    if (this.isEnding && this.depthLanes === undefined && this.colorLanes === undefined && !this.hasLoadedColor) {
      throw new EmulationError("the thread's end cannot wait for the scoreboard");
    }
  }

  private setUpStencil({ ints }: Row, lanes: number): true {
    if (this.maySwitch) throw new EmulationError('stencil is set up before the last switch');
    if (this.depthLanes !== undefined)
      throw new EmulationError('stencil is set up after the write of depth, which tests it');
    if (lanes !== allLanes || ints.some((word) => word !== ints[0])) {
      throw new EmulationError('the stencil setup differs from lane to lane');
    }
    this.stencilSetup.push(ints[0]);
    return true;
  }
}
