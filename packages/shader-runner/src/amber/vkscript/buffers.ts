/** The commands of `[test]` that fill and probe buffers. A buffer exists from the start, if any line names its binding. */
import { AmberBuffer } from '../buffer.js';
import { readValues, typeOfShape, type DataType } from '../data-types.js';
import { checkValues, comparisonNames, type Tolerance } from '../expectations.js';
import { bySnakeCase } from '../fixed-state.js';
import type { Reader } from '../reader.js';
import type { Action, Pipeline } from '../script.js';
import { readType } from './types.js';

const bytes = (): DataType => typeOfShape('char', { scalar: { kind: 'sint', bits: 8 }, rows: 1, columns: 1 }, 'std430');

export class BufferCommands {
  private readonly buffers = new Map<string, AmberBuffer>();

  constructor(
    private readonly reader: Reader,
    private readonly pipeline: Pipeline,
  ) {}

  /** `ssbo BINDING SIZE` counts elements of the type that a later line gives, as Amber does, and else bytes. */
  ssbo(): Action {
    const { reader } = this;
    const buffer = this.binding();
    if (reader.accept('subdata')) return this.write(buffer, readType(reader));
    const count = reader.count();
    return () => buffer.reserve(count);
  }

  uniform(): Action {
    const { reader, pipeline } = this;
    if (reader.accept('ubo')) return this.write(this.binding(), readType(reader, 'std140'));
    return this.write((pipeline.pushConstants ??= new AmberBuffer('the push constants', bytes())), readType(reader));
  }

  probe(tolerances: readonly Tolerance[]): Action {
    const { reader } = this;
    const [type, buffer, start] = [readType(reader), this.binding(true), reader.count()];
    const comparison = reader.oneOf(bySnakeCase(comparisonNames), 'a comparison');
    const values = readValues(reader, type);
    adopt(buffer, type);
    return () => checkValues(buffer, { type, start, comparison, values, tolerances });
  }

  private write(buffer: AmberBuffer, type: DataType): Action {
    const start = this.reader.count();
    const values = readValues(this.reader, type);
    if (values.length % type.rows !== 0) this.reader.fail(`the values make no whole number of ${type.name}`);
    adopt(buffer, type);
    return () => buffer.write(start, values.length, (index) => values[index], type);
  }

  /** `BINDING`, or `SET:BINDING`. */
  private binding(mustExist = false): AmberBuffer {
    const word = this.reader.word('a binding');
    const match = /^(?:(\d+):)?(\d+)$/.exec(word) ?? this.reader.fail(`expected a binding, but found '${word}'`);
    const [set, binding] = [Number(match.at(1) ?? 0), Number(match[2])];
    const name = `${set}:${binding}`;
    if (mustExist && !this.buffers.has(name)) this.reader.fail(`there is no buffer at ${name}`);
    const buffer = this.buffers.get(name) ?? new AmberBuffer(name, bytes());
    this.buffers.set(name, buffer);
    this.pipeline.bind({ set, binding, elements: [{ as: 'buffer', buffer, offset: 0 }] });
    return buffer;
  }
}

function adopt(buffer: AmberBuffer, type: DataType): void {
  if (buffer.type.name === 'char') buffer.type = type;
}
