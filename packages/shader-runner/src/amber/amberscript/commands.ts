/** The commands that run: `RUN`, `CLEAR`, `COPY` and `EXPECT`. Each reads its line, and returns what to do. */
import type { AmberBuffer } from '../buffer.js';
import { checkEqual, checkHistograms, checkRootMeanSquare } from '../compare-buffers.js';
import { readValues } from '../data-types.js';
import { checkPixels, checkValues, readTolerances, type Comparison } from '../expectations.js';
import { topologies } from '../fixed-state.js';
import type { Reader } from '../reader.js';
import { fromPixels, gridPositions, rectanglePositions, type Rectangle } from '../rectangles.js';
import type { Action, Pipeline } from '../script.js';
import type { Declarations } from './declarations.js';

const comparisons: Readonly<Record<string, Comparison>> = { EQ: '==', NE: '!=', LT: '<', LE: '<=', GT: '>', GE: '>=' };

const readColor = (reader: Reader, length: number): number[] => Array.from({ length }, () => reader.count(255) / 255);

function readDraw(reader: Reader, pipeline: Pipeline): Action {
  const rectangle = (): Rectangle =>
    fromPixels([reader.expect('POS').real(), reader.real(), reader.expect('SIZE').real(), reader.real()], pipeline);
  const draws: Record<string, () => Action> = {
    DRAW_RECT() {
      const positions = rectanglePositions(rectangle());
      return (session) => session.drawPositions(pipeline, 'triangle-strip', positions);
    },
    DRAW_GRID() {
      const positions = gridPositions(rectangle(), reader.expect('CELLS').count(1024, 1), reader.count(1024, 1));
      return (session) => session.drawPositions(pipeline, 'triangles', positions);
    },
    DRAW_ARRAY() {
      const topology = reader.expect('AS').oneOf(topologies, 'a topology');
      const draw = { topology, isIndexed: false, start: 0, firstInstance: 0, instanceCount: 1 };
      let count: number | undefined;
      reader.options({
        INDEXED: () => (draw.isIndexed = true),
        START_IDX: () => (draw.start = reader.count()),
        COUNT: () => (count = reader.count(2 ** 24, 1)),
        START_INSTANCE: () => (draw.firstInstance = reader.count()),
        INSTANCE_COUNT: () => (draw.instanceCount = reader.count()),
      });
      return (session) => session.drawArrays(pipeline, { ...draw, count });
    },
  };
  return reader.oneOf(draws, 'DRAW_RECT, DRAW_GRID or DRAW_ARRAY')();
}

/** What follows `IDX`: a byte and values, or a rectangle and a colour. */
function readProbe(reader: Reader, buffer: AmberBuffer): Action {
  const start = reader.count();
  const readTolerance = () => (reader.accept('TOLERANCE') ? readTolerances(reader) : []);
  if (reader.hasLiteral()) {
    const area: Rectangle = [start, reader.count(), reader.expect('SIZE').count(), reader.count()];
    const color = readColor(reader, reader.oneOf({ EQ_RGB: 3, EQ_RGBA: 4 }, 'EQ_RGB or EQ_RGBA'));
    const tolerances = readTolerance();
    return () => checkPixels(buffer, area, color, tolerances);
  }
  const tolerances = readTolerance();
  const comparison = tolerances.length > 0 ? (reader.expect('EQ'), '~=') : reader.oneOf(comparisons, 'a comparison');
  const { type } = buffer;
  if (start % type.stride !== 0) reader.fail(`byte ${start} is not the start of an element, which has ${type.stride}`);
  const values = readValues(reader, type);
  return () => checkValues(buffer, { type, start, comparison, values, tolerances });
}

function readExpectation(declared: Declarations): Action {
  const { reader } = declared;
  const buffer = declared.buffer();
  const within = (check: typeof checkHistograms) => (): Action => {
    const [other, tolerance] = [declared.buffer(), reader.expect('TOLERANCE').real()];
    return () => check(buffer, other, tolerance);
  };
  const kinds: Record<string, () => Action> = {
    IDX: () => readProbe(reader, buffer),
    EQ_BUFFER: () => checkEqual.bind(undefined, buffer, declared.buffer()),
    RMSE_BUFFER: within(checkRootMeanSquare),
    EQ_HISTOGRAM_EMD_BUFFER: within(checkHistograms),
  };
  return reader.oneOf(kinds, 'IDX, or a comparison of buffers')();
}

export function commands(declared: Declarations): Record<string, () => Action> {
  const { reader } = declared;
  const graphics = (): Pipeline => {
    const pipeline = reader.named(declared.pipelines, 'a pipeline');
    return pipeline.kind === 'graphics' ? pipeline : reader.fail('only a graphics pipeline is cleared');
  };
  const setting = (read: () => Partial<Pipeline>) => (): Action => {
    const [pipeline, values] = [graphics(), read()];
    return () => Object.assign(pipeline, values);
  };
  return {
    RUN() {
      reader.accept('TIMED_EXECUTION');
      const pipeline = reader.named(declared.pipelines, 'a pipeline');
      if (pipeline.kind === 'graphics') return readDraw(reader, pipeline);
      const workgroups = [reader.count(), reader.count(), reader.count()] as const;
      return (session) => session.dispatch(pipeline, workgroups);
    },
    CLEAR() {
      const pipeline = graphics();
      return (session) => session.clear(pipeline);
    },
    CLEAR_COLOR: setting(() => ({ clearColor: readColor(reader, 4) })),
    CLEAR_DEPTH: setting(() => ({ clearDepth: reader.real() })),
    CLEAR_STENCIL: setting(() => ({ clearStencil: reader.count(255) })),
    COPY() {
      const [source, , destination] = [declared.buffer(), reader.expect('TO'), declared.buffer()];
      if (source.type.stride !== destination.type.stride) reader.fail("the buffers' elements differ in size");
      return () => destination.copyFrom(source);
    },
    EXPECT: () => readExpectation(declared),
  };
}
