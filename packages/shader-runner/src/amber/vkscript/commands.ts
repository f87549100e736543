/** The `[test]` section. Each command reads its line, and returns what to do. */
import type { Stage } from '@tepui/core';
import type { AmberBuffer } from '../buffer.js';
import { checkPixels, readTolerances, type Tolerance } from '../expectations.js';
import { topologies } from '../fixed-state.js';
import type { Reader } from '../reader.js';
import { fromPixels, rectanglePositions, type Rectangle } from '../rectangles.js';
import type { Action, Pipeline, Step } from '../script.js';
import { BufferCommands } from './buffers.js';
import { stateCommands } from './state.js';

const readReals = (reader: Reader, length: number): number[] => Array.from({ length }, () => reader.real());

function readDraw(reader: Reader, pipeline: Pipeline): Action {
  const flags = new Set<string>();
  const readFlags = (...names: string[]) =>
    reader.options(Object.fromEntries(names.map((name) => [name, () => flags.add(name)])));
  if (reader.oneOf({ rect: true, arrays: false }, 'rect or arrays')) {
    readFlags('ortho', 'patch');
    const given: Rectangle = [reader.real(), reader.real(), reader.real(), reader.real()];
    const positions = rectanglePositions(flags.has('ortho') ? fromPixels(given, pipeline) : given);
    return (session) =>
      session.drawPositions(pipeline, flags.has('patch') ? 'patches' : 'triangle-strip', positions, 4);
  }
  readFlags('indexed', 'instanced');
  const [topology, start, count] = [reader.oneOf(topologies, 'a topology'), reader.count(), reader.count(2 ** 24)];
  const instanceCount = flags.has('instanced') && reader.hasLiteral() ? reader.count() : 1;
  return (session) =>
    session.drawArrays(pipeline, { topology, isIndexed: flags.has('indexed'), start, count, instanceCount });
}

function readClear(reader: Reader, pipeline: Pipeline): Action {
  if (reader.peek() === undefined) return (session) => session.clear(pipeline);
  const settings: Record<string, () => Partial<Pipeline>> = {
    color: () => ({ clearColor: readReals(reader, 4) }),
    depth: () => ({ clearDepth: reader.real() }),
    stencil: () => ({ clearStencil: reader.count(255) }),
  };
  const values = reader.oneOf(settings, 'color, depth or stencil')();
  return () => Object.assign(pipeline, values);
}

function readPixelProbe(
  reader: Reader,
  buffer: AmberBuffer,
  isRelative: boolean,
  tolerances: readonly Tolerance[],
): Action {
  const isAll = reader.accept('all');
  const isRectangle = !isAll && reader.accept('rect');
  const length = reader.oneOf({ rgb: 3, rgba: 4 }, 'rgb or rgba');
  const pair = (): number[] =>
    [buffer.width, buffer.height].map((extent) => Math.floor(Math.fround(reader.real() * (isRelative ? extent : 1))));
  const [x, y] = isAll ? [0, 0] : pair();
  const [width, height] = isAll ? [buffer.width, buffer.height] : isRectangle ? pair() : [1, 1];
  if (x < 0 || y < 0) reader.fail('a probe cannot start outside the framebuffer');
  const color = readReals(reader, length);
  return () => checkPixels(buffer, [x, y, width, height], color, tolerances);
}

function readEntryPoint(reader: Reader, pipeline: Pipeline, stage: Stage): Action {
  const entryPoint = reader.expect('entrypoint').word('an entry point');
  const shader = pipeline.shaders.get(stage) ?? reader.fail(`there is no ${stage} shader`);
  // A new map, since what was compiled is found by the map.
  return () => (pipeline.shaders = new Map(pipeline.shaders).set(stage, { ...shader, entryPoint }));
}

export function readTest(reader: Reader, pipeline: Pipeline, framebuffer: AmberBuffer): Step[] {
  const buffers = new BufferCommands(reader, pipeline);
  let tolerances: readonly Tolerance[] = [];
  const entryPoint = (stage: Stage) => readEntryPoint(reader, pipeline, stage);
  const changes = Object.entries(stateCommands(reader)).map(([name, read]): [string, () => Action] => [
    name,
    () => read().bind(undefined, pipeline.state),
  ]);
  const commands: Record<string, () => Action | undefined> = {
    ...Object.fromEntries(changes),
    draw: () => readDraw(reader, pipeline),
    clear: () => readClear(reader, pipeline),
    ssbo: () => buffers.ssbo(),
    uniform: () => buffers.uniform(),
    probe: () =>
      reader.accept('ssbo') ? buffers.probe(tolerances) : readPixelProbe(reader, framebuffer, false, tolerances),
    relative: () => readPixelProbe(reader.expect('probe'), framebuffer, true, tolerances),
    tolerance: () => void (tolerances = readTolerances(reader)),
    vertex: () => entryPoint('vertex'),
    tessellation: () =>
      entryPoint(reader.oneOf<Stage>({ control: 'tess-control', evaluation: 'tess-eval' }, 'a stage')),
    geometry: () => entryPoint('geometry'),
    fragment: () => entryPoint('fragment'),
    compute() {
      if (reader.peek() === 'entrypoint') return entryPoint('compute');
      const workgroups = [reader.count(), reader.count(), reader.count()] as const;
      return (session) => session.dispatch(pipeline, workgroups);
    },
    patch() {
      const count = reader.expect('parameter').expect('vertices').count(32, 1);
      return () => (pipeline.state.patchVertices = count);
    },
  };
  const steps: Step[] = [];
  while (reader.skipLines()) {
    const [line, action] = [reader.here(), reader.oneOf(commands, 'a command')()];
    reader.endLine();
    if (action) steps.push({ line, action });
  }
  return steps;
}
