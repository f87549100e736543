/** Runs the coordinate shader, whose clip position goes to the rasterizer, and the vertex shader, for the varyings. */
import type { VertexLaunch } from '@tepui/gpu-isa-backend/vc4';
import { EmulationError, laneCount, VertexThread } from '@tepui/gpu-isa-backend/vc4-emulator';
import type { DrawCall } from '../device.js';
import { VertexWord, Vertices, type VertexExecutor, type VertexOutputs } from '../raster/executor.js';
import { fetchAttribute } from '../raster/vertex-input.js';
import { Texel } from '../texture/texel.js';
import { viewportTransform, type Job } from './job.js';
import type { LoadedProgram } from './kernel.js';

type Kind = 'vertex' | 'coordinate';

const clipRows = 4;
const screenRows = 3;

/** A shader record has one list of attribute arrays, each with one size, and each program selects at least one. */
function checkShaderRecord({ vertex, coordinate }: VertexLaunch): void {
  const sizes = new Map<number, number>();
  for (const { attributes } of [vertex, coordinate]) {
    if (attributes.length === 0) throw new EmulationError('a vertex or coordinate shader reads no attribute');
    for (const { location, components } of attributes) {
      if ((sizes.get(location) ?? components) !== components) {
        throw new EmulationError(`the vertex and the coordinate shader give attribute ${location} different sizes`);
      }
      sizes.set(location, components);
    }
  }
}

export class VertexStage implements VertexExecutor {
  readonly outputs: VertexOutputs;
  private readonly threads: Record<Kind, VertexThread>;
  private readonly texel = new Texel();

  constructor(
    job: Job,
    private readonly call: DrawCall,
    private readonly launch: VertexLaunch,
    code: Record<Kind, LoadedProgram>,
  ) {
    checkShaderRecord(launch);
    const thread = (kind: Kind) => new VertexThread(code[kind].program, job, job.uploadUniforms(code[kind]));
    this.threads = { vertex: thread('vertex'), coordinate: thread('coordinate') };
    const attributeCount = Math.ceil(launch.varyings.length / 4);
    this.outputs = { attributeCount, clipDistances: 0, cullDistances: 0, writesPointSize: launch.pointSize };
  }

  shade(vertexIndices: Uint32Array, instanceIndex: number): Vertices {
    const { pointSize, varyings } = this.launch;
    const { vertex, coordinate } = this.threads;
    const vertices = new Vertices(vertexIndices.length, this.outputs.attributeCount);
    const sharedRows = screenRows + Number(pointSize);
    for (let first = 0; first < vertexIndices.length; first += laneCount) {
      const batch = vertexIndices.subarray(first, first + laneCount);
      coordinate.run(this.fetch('coordinate', batch, instanceIndex), clipRows + sharedRows);
      vertex.run(this.fetch('vertex', batch, instanceIndex), sharedRows + varyings.length);
      for (let lane = 0; lane < batch.length; lane++) {
        this.checkPosition(lane, sharedRows);
        if (pointSize && !(coordinate.vpm[clipRows + screenRows].floats[lane] > 0)) {
          throw new EmulationError('the binner cannot handle a point with no size');
        }
        const words = vertices.words.subarray((first + lane) * vertices.stride);
        for (let i = 0; i < clipRows; i++) words[VertexWord.position + i] = coordinate.vpm[i].ints[lane];
        if (pointSize) words[VertexWord.pointSize] = vertex.vpm[screenRows].ints[lane];
        varyings.forEach((_, i) => (words[VertexWord.attributes + i] = vertex.vpm[sharedRows + i].ints[lane]));
      }
    }
    return vertices;
  }

  /** Fills the VPM with 32-bit components, and returns how many rows. Spare lanes repeat the last vertex. */
  private fetch(kind: Kind, batch: Uint32Array, instanceIndex: number): number {
    const { texel } = this;
    const { vpm } = this.threads[kind];
    let row = 0;
    for (const { location, components, placeholder } of this.launch[kind].attributes) {
      const attribute = placeholder ? undefined : this.call.attributes.find((it) => it.location === location);
      for (let lane = 0; lane < laneCount; lane++) {
        texel.floats.set([0, 0, 0, 1]);
        if (attribute)
          fetchAttribute(
            attribute,
            batch[Math.min(lane, batch.length - 1)],
            instanceIndex,
            this.call.firstInstance,
            texel,
          );
        for (let i = 0; i < components; i++) vpm[row + i].ints[lane] = texel.ints[i];
      }
      row += components;
    }
    return row;
  }

  /** The hardware draws at the screen position, so both shaders must give the one that the clip position means. */
  private checkPosition(lane: number, sharedRows: number): void {
    const { vertex, coordinate } = this.threads;
    for (let row = 0; row < sharedRows; row++) {
      if (vertex.vpm[row].ints[lane] === coordinate.vpm[clipRows + row].ints[lane]) continue;
      throw new EmulationError('the vertex shader and the coordinate shader disagree');
    }
    const [x, y, z, w] = coordinate.vpm.slice(0, clipRows).map(({ floats }) => floats[lane]);
    const isInside = w > 1e-30 && w < 1e30 && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= w;
    if (!isInside) return;
    const transform = viewportTransform(this.call);
    const xy = vertex.vpm[0].ints[lane];
    const errors = [
      (((xy << 16) >> 16) - (x / w) * transform['viewport-x-scale']) / 1.5,
      ((xy >> 16) - (y / w) * transform['viewport-y-scale']) / 1.5,
      (vertex.vpm[1].floats[lane] - (z / w) * transform['viewport-z-scale'] - transform['viewport-z-offset']) / 1e-5,
      (vertex.vpm[2].floats[lane] * w - 1) / 1e-5,
    ];
    if (!errors.every((error) => Math.abs(error) <= 1)) {
      throw new EmulationError('the screen position does not follow from the clip position');
    }
  }
}
