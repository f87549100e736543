import { removeDeadCode } from '@tepui/gpu-isa-backend/machine';
import type { IntrinsicInstr } from '@tepui/nir';
import { maxAttributes, maxVaryings, type Varying, type VertexEntry, type VertexLaunch } from '../abi.js';
import type { Output } from '../lower/ops.js';
import { noValue, operation, type Program, type Source } from '../operation.js';
import { unsupported } from '../unsupported.js';
import { Selection } from './selection.js';

/** The VPM setup for 32-bit horizontal rows, one after another. It takes the first row, and for reading a count. */
const rowAccess = 0x1a00;
const maxRowsPerRead = 16;

export interface SelectedVertex extends Pick<VertexLaunch, 'pointSize' | 'varyings'>, Pick<VertexEntry, 'attributes'> {
  readonly program: Program;
}

/** Both programs come from the same NIR, so that they agree on a position to the last bit. */
export class VertexSelection extends Selection {
  /** The value of each attribute component that is read. */
  private readonly reads: (Varying & { readonly value: number })[] = [];

  /** @param wanted What the fragment shader reads, in its order, if that is known. */
  run(kind: 'vertex' | 'coordinate', wanted?: readonly Varying[]): SelectedVertex {
    const { b } = this;
    this.selectList(this.shader.entry.body);
    const varyings = kind === 'vertex' ? (wanted ?? this.writtenVaryings()) : [];
    const pointSize = this.output('point-size');
    const vector = (output: Output, length: number) => Array.from({ length }, (_, i) => this.output(output, i));
    const rows = [
      ...vector('clip', kind === 'coordinate' ? 4 : 0),
      ...vector('screen', 3),
      ...(pointSize === undefined ? [] : [pointSize]),
      ...varyings.map(({ location, component }) => this.output('varying', component, location)),
    ];
    b.write('vw_setup', b.constant(rowAccess));
    for (const row of rows) b.write('vpm', row ?? b.constant(0));
    return { program: this.program, attributes: this.readAttributes(), pointSize: pointSize !== undefined, varyings };
  }

  /** A stand-in, until it is known which attributes are needed. */
  protected readInput({ data: { location, component } }: IntrinsicInstr): Source {
    const value = this.b.compute('nop', []);
    this.reads.push({ location, component, value });
    return value;
  }

  private writtenVaryings(): Varying[] {
    const stores = [...this.outputs.values()].filter(({ data }) => data.output === 'varying');
    if (stores.length > maxVaryings) throw unsupported(`has only ${maxVaryings} varying components`, this.shader);
    return stores
      .map(({ data: { location, component } }) => ({ location, component }))
      .sort((x, y) => x.location - y.location || x.component - y.component);
  }

  /** Every row is read, in order, before the outputs overwrite it. */
  private readAttributes(): VertexEntry['attributes'] {
    const { b } = this;
    const useCounts = removeDeadCode(b.fn);
    const needed = this.reads.filter(({ value }) => useCounts[value] > 0);
    const locations = [...new Set(needed.map(({ location }) => location))].sort((x, y) => x - y);
    if (locations.length > maxAttributes) throw unsupported(`has only ${maxAttributes} vertex attributes`, this.shader);
    const attributes = locations.map((location) => {
      const reads = needed.filter((read) => read.location === location);
      const length = 1 + Math.max(...reads.map(({ component }) => component));
      return Array.from({ length }, (_, i) => reads.find(({ component }) => component === i)?.value ?? noValue);
    });

    for (const block of b.fn.blocks) {
      block.instrs = block.instrs.filter(({ data }) => data.opcode !== 'nop' || data.result === noValue);
    }
    b.block = b.fn.blocks[0];
    const body = b.block.instrs.splice(0);
    attributes.flat().forEach((result, row, { length }) => {
      const count = Math.min(length - row, maxRowsPerRead) % maxRowsPerRead;
      if (row % maxRowsPerRead === 0) b.write('vr_setup', b.constant(rowAccess | (count << 20) | row));
      b.effect(operation('mov', ['vpm'], { result }));
    });
    b.block.instrs = b.block.instrs.concat(body);
    return locations.map((location, i) => ({ location, components: attributes[i].length }));
  }
}
