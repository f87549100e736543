/** Feeds NGG waves, and collects their position exports and what they store in the attribute ring. */
import type { GroupLaunch, PrimitiveLaunch, Rdna3Options, VertexLaunch } from '@tepui/gpu-isa-backend/rdna3';
import { EmulationError, maxGroupVertices, VertexShader } from '@tepui/gpu-isa-backend/rdna3-emulator';
import type { DomainGroup, VertexGroup } from '@tepui/gpu-isa-backend/rdna3-emulator';
import {
  exportedShadingRate,
  readField,
  vertexExportConfig,
  vertexOutputControl,
} from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { DrawCall } from '../device.js';
import type { ShadedPrimitives } from '../raster/assemble.js';
import { VertexWord, Vertices, type VertexOutputs } from '../raster/executor.js';
import { typedBuffer } from './descriptors.js';
import type { Rings } from './rings.js';
import type { LoadedShader, StageValues, Submission } from './submission.js';

const interleavedVertices = 32;

const countOnes = (mask: number): number => mask.toString(2).replaceAll('0', '').length;

/** A descriptor for each vertex buffer. One for a binding starts where the offsets of its attributes count from. */
export function vertexBuffers(
  submission: Submission,
  launch: GroupLaunch,
  call: DrawCall,
  options: Rdna3Options,
): number[] {
  return launch.vertexBuffers.flatMap((entry) => {
    const declared = options.vertexAttributes?.find(({ binding }) => 'binding' in entry && binding === entry.binding);
    const location = 'location' in entry ? entry.location : (declared?.location ?? entry.binding);
    const attribute = call.attributes.find((candidate) => candidate.location === location);
    if (!attribute) return [0, 0, 0, 0];
    const { data, format, stride } = attribute;
    const offset = attribute.offset - (declared?.offset ?? 0);
    return [...typedBuffer(submission.memory.map(data) + offset, data.length - offset, format, stride)];
  });
}

export class VertexStage {
  readonly outputs: VertexOutputs;
  private readonly shader: VertexShader;
  private readonly ring: Uint32Array;
  /** Where each channel of the position exports goes in a vertex, in order, or -1. */
  private readonly positionWords: number[];

  constructor(
    submission: Submission,
    loaded: LoadedShader<VertexLaunch | PrimitiveLaunch>,
    /** `VGT_GS_OUT_PRIM_TYPE`. */
    private readonly outputType: number,
    rings: Rings,
    values: StageValues,
  ) {
    const { launch } = loaded;
    const { PA_CL_VS_OUT_CNTL, SPI_VS_OUT_CONFIG, SPI_SHADER_POS_FORMAT } = launch.registers;
    const control = (name: keyof typeof vertexOutputControl) =>
      readField([PA_CL_VS_OUT_CNTL], vertexOutputControl[name]);
    const config = (name: keyof typeof vertexExportConfig) => readField([SPI_VS_OUT_CONFIG], vertexExportConfig[name]);
    this.outputs = {
      attributeCount: config('noParameters') ? 0 : config('lastParameter') + 1,
      clipDistances: countOnes(control('clipDistances')),
      cullDistances: countOnes(control('cullDistances') & ~control('clipDistances')),
      writesPointSize: control('pointSize') === 1,
    };
    const four = (first: number): number[] => [first, first + 1, first + 2, first + 3];
    const rate = control('shadingRate') ? VertexWord.shadingRate : -1;
    const miscellaneous = [VertexWord.pointSize, rate, control('layer') ? VertexWord.layer : -1, -1];
    // Points are not clipped, only culled. A distance that is left out stays 0, which is inside.
    const enabled = control('cullDistances') | (outputType === 0 ? 0 : control('clipDistances'));
    const distances = (first: number): number[] =>
      four(first).map((index) => ((enabled >> index) & 1 ? VertexWord.distances + index : -1));
    this.positionWords = [
      ...four(VertexWord.position),
      ...(control('miscellaneousVector') ? miscellaneous : []),
      ...(control('firstDistanceVector') ? distances(0) : []),
      ...(control('secondDistanceVector') ? distances(4) : []),
    ];
    if (this.positionWords.length > 4 && !control('sideBus'))
      throw new EmulationError('PA_CL_VS_OUT_CNTL has a second position export, but lacks VS_OUT_MISC_SIDE_BUS_ENA');

    this.ring = rings.create('attributes', 16 * maxGroupVertices * this.outputs.attributeCount);
    this.shader = new VertexShader(submission, {
      ...submission.shaderState(loaded, values),
      ringTable: rings.table,
      positionFormat: SPI_SHADER_POS_FORMAT,
      groups: { ...launch.registers, VGT_GS_OUT_PRIM_TYPE: outputType },
    });
  }

  /** The registers that count for transform feedback. */
  get counters(): Float64Array {
    return this.shader.counters;
  }

  shade(group: VertexGroup | DomainGroup): ShadedPrimitives {
    const { vertexCount, primitives } = this.shader.run(group);
    const vertices = new Vertices(vertexCount, this.outputs.attributeCount);
    const indices = primitives.flat();
    for (const vertex of new Set(indices)) this.collect(vertex, vertices.words.subarray(vertex * vertices.stride));
    return { vertices, primitives: { size: this.outputType + 1, indices } };
  }

  private collect(vertex: number, words: Uint32Array): void {
    const { attributeCount } = this.outputs;
    this.positionWords.forEach((word, channel) => {
      if (word >= 0) words[word] = this.shader.positions[channel * maxGroupVertices + vertex];
    });
    // The viewport index is in the upper half.
    words[VertexWord.layer] &= 0xffff;
    const rate = (side: keyof typeof exportedShadingRate): number =>
      readField(words, exportedShadingRate[side], VertexWord.shadingRate);
    words[VertexWord.shadingRate] = (rate('width') << 2) | rate('height');
    const lane = vertex % interleavedVertices;
    for (let parameter = 0; parameter < attributeCount; parameter++) {
      const at = 4 * ((vertex - lane) * attributeCount + parameter * interleavedVertices + lane);
      words.set(this.ring.subarray(at, at + 4), VertexWord.attributes + 4 * parameter);
    }
  }
}
