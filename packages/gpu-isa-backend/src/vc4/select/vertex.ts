import { removeDeadCode } from '@tepui/gpu-isa-backend/machine';
import { is } from '@tepui/nir';
import {
  maxAttributes,
  maxVaryings,
  type Attribute,
  type Varying,
  type VertexEntry,
  type VertexLaunch,
} from '../abi.js';
import { loadInput } from '../lower/ops.js';
import type { InputLoad, Output } from '../lower/ops.js';
import { noValue, operation, type Program, type Source } from '../operation.js';
import { unsupported } from '../unsupported.js';
import { Selection } from './selection.js';

/** The VPM setup for 32-bit horizontal rows, one after another. It takes the first row, and for reading a count. */
const rowAccess = 0x1a00;
const maxRowsPerRead = 16;
const placeholder: Attribute = { location: 0, components: 1, placeholder: true };

export interface SelectedVertex extends Pick<VertexLaunch, 'pointSize' | 'varyings'>, Pick<VertexEntry, 'attributes'> {
  readonly program: Program;
}

/** Both programs come from the same NIR, so that they agree on a position to the last bit. */
export class VertexSelection extends Selection {
  /** The value of each attribute component that is read. */
  private reads: (Varying & { readonly value: number })[] = [];

  /** @param wanted What the fragment shader reads, in its order, if that is known. */
  forRendering(wanted: readonly Varying[] | undefined): SelectedVertex {
    this.selectList(this.shader.entry.body);
    const varyings = wanted ?? this.writtenVaryings();
    const pointSize = this.writeOutputs(0, varyings);
    const needed = this.neededAttributes();
    const attributes = needed.length > 0 ? needed : [placeholder];
    this.readAttributes(attributes);
    return { program: this.program, attributes, pointSize, varyings };
  }

  /** An attribute has one size for both programs, so this one picks from those that rendering reads. */
  forBinning(rendered: readonly Attribute[]): Pick<SelectedVertex, 'program' | 'attributes'> {
    this.selectList(this.shader.entry.body);
    this.writeOutputs(4, []);
    const needed = this.neededAttributes();
    const shared = rendered.filter(({ location }) => needed.some((attribute) => attribute.location === location));
    const attributes = shared.length > 0 ? shared : rendered.slice(0, 1);
    this.readAttributes(attributes);
    return { program: this.program, attributes };
  }

  /** @returns Whether there is a point size. */
  private writeOutputs(clipRows: number, varyings: readonly Varying[]): boolean {
    const { b } = this;
    const pointSize = this.output('point-size');
    const vector = (output: Output, length: number) => Array.from({ length }, (_, i) => this.output(output, i));
    const rows = [
      ...vector('clip', clipRows),
      ...vector('screen', 3),
      ...(pointSize === undefined ? [] : [pointSize]),
      ...varyings.map(({ location, component }) => this.output('varying', component, location)),
    ];
    b.write('vw_setup', b.constant(rowAccess));
    for (const row of rows) b.write('vpm', row ?? b.constant(0));
    return pointSize !== undefined;
  }

  /** A stand-in, until it is known which attributes are needed. */
  protected readInput(instr: InputLoad): Source {
    if (!is(instr, loadInput)) throw unsupported(`has no '${instr.data.name}' in a vertex shader`, this.shader, instr);
    const { location, component } = instr.data;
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

  private neededAttributes(): Attribute[] {
    const useCounts = removeDeadCode(this.b.fn);
    this.reads = this.reads.filter(({ value }) => useCounts[value] > 0);
    const locations = [...new Set(this.reads.map(({ location }) => location))].sort((x, y) => x - y);
    if (locations.length > maxAttributes) throw unsupported(`has only ${maxAttributes} vertex attributes`, this.shader);
    return locations.map((location) => {
      const reads = this.reads.filter((read) => read.location === location);
      return { location, components: 1 + Math.max(...reads.map(({ component }) => component)) };
    });
  }

  /** Every row is read, in order, before the outputs overwrite it. */
  private readAttributes(attributes: readonly Attribute[]): void {
    const { b } = this;
    const rows = attributes.flatMap(({ location, components }) => {
      const reads = this.reads.filter((read) => read.location === location);
      return Array.from({ length: components }, (_, i) => reads.find((it) => it.component === i)?.value ?? noValue);
    });
    for (const block of b.fn.blocks) {
      block.instrs = block.instrs.filter(({ data }) => data.opcode !== 'nop' || data.result === noValue);
    }
    b.block = b.fn.blocks[0];
    const body = b.block.instrs.splice(0);
    rows.forEach((result, row, { length }) => {
      const count = Math.min(length - row, maxRowsPerRead) % maxRowsPerRead;
      if (row % maxRowsPerRead === 0) b.write('vr_setup', b.constant(rowAccess | (count << 20) | row));
      b.effect(operation('mov', ['vpm'], { result }));
    });
    b.block.instrs = b.block.instrs.concat(body);
  }
}
