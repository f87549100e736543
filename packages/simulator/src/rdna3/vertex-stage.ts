/** Feeds NGG waves, and collects their position exports and what they store in the attribute ring. */
import { attributeRingOffset, buildAttributeRingDescriptor } from '@tepui/gpu-isa-backend/rdna3';
import type { Rdna3Options, VertexLaunch } from '@tepui/gpu-isa-backend/rdna3';
import { EmulationError, maxGroupVertices, VertexShader } from '@tepui/gpu-isa-backend/rdna3-emulator';
import {
  exportedShadingRate,
  readField,
  vertexExportConfig,
  vertexOutputControl,
} from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { DrawCall } from '../device.js';
import { VertexWord, Vertices, type VertexExecutor, type VertexOutputs } from '../raster/executor.js';
import { typedBuffer } from './descriptors.js';
import type { LoadedShader, Submission } from './submission.js';

/** Where in the attribute ring the draw starts. It is not zero, so that a shader which forgets to add it fails. */
const ringOffset = 0x600;
const interleavedVertices = 32;

const countOnes = (mask: number): number => mask.toString(2).replaceAll('0', '').length;

/** A descriptor for each vertex buffer. One for a binding starts where the offsets of its attributes count from. */
function vertexBuffers(submission: Submission, launch: VertexLaunch, call: DrawCall, options: Rdna3Options): number[] {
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

export class VertexStage implements VertexExecutor {
  readonly outputs: VertexOutputs;
  private readonly shader: VertexShader;
  private readonly ring: Uint32Array;
  /** Where each channel of the position exports goes in a vertex, in order, or -1. */
  private readonly positionWords: number[];

  constructor(
    submission: Submission,
    loaded: LoadedShader<VertexLaunch>,
    private readonly call: DrawCall,
    private readonly baseVertex: number,
    options: Rdna3Options,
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
    const enabled = control('cullDistances') | (call.topology === 'points' ? 0 : control('clipDistances'));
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

    const ringBytes = new Uint8Array(ringOffset + 16 * maxGroupVertices * this.outputs.attributeCount);
    this.ring = new Uint32Array(ringBytes.buffer, ringOffset);
    const ringTable = new Uint32Array(attributeRingOffset / 4 + 4);
    const ringPlace = { address: submission.memory.map(ringBytes), bytes: ringBytes.length };
    ringTable.set(buildAttributeRingDescriptor(ringPlace), attributeRingOffset / 4);
    this.shader = new VertexShader(submission, {
      ...submission.shaderState(loaded, {
        'vertex-buffers': () => submission.upload(vertexBuffers(submission, launch, call, options)),
        'base-vertex': () => baseVertex,
        'base-instance': () => call.firstInstance,
      }),
      ringTable: [submission.upload(ringTable), submission.addressHigh],
      positionFormat: SPI_SHADER_POS_FORMAT,
    });
  }

  shade(vertexIndices: Uint32Array, instanceIndex: number): Vertices {
    const vertices = new Vertices(vertexIndices.length, this.outputs.attributeCount);
    const instanceId = instanceIndex - this.call.firstInstance;
    for (let first = 0; first < vertexIndices.length; first += maxGroupVertices) {
      const vertexIds = vertexIndices.slice(first, first + maxGroupVertices).map((index) => index - this.baseVertex);
      // These primitives are dummies, to check that the shader exports what it is given. The rasterizer makes the real
      // ones.
      const corner = (index: number): number => Math.min(index, vertexIds.length - 1);
      const primitives = Array.from(
        { length: Math.ceil(vertexIds.length / 3) },
        (_, index) => corner(3 * index) | (corner(3 * index + 1) << 10) | (corner(3 * index + 2) << 20),
      );
      this.shader.run({ vertexIds, instanceId, primitives, ringOffset });
      for (let vertex = 0; vertex < vertexIds.length; vertex++) {
        this.collect(vertex, vertices.words.subarray((first + vertex) * vertices.stride));
      }
    }
    return vertices;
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
