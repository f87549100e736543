/** Draws a scene on a device, and compares what two devices have drawn. */
import { compile } from '@tepui/compiler';
import { drawCall, formatInfo, type Device, type Image } from '@tepui/simulator';
import assert from 'node:assert/strict';
import { compileFor, forJudge, makeOpaque } from './stand-ins.js';
import { size, type Scene, type StateCase } from './state-cases.js';

const vertexShader = '#version 450\nlayout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0.5, 1); }';
const fragmentHeader = `#version 450
  layout(location = 0) out vec4 color;
  #define x int(gl_FragCoord[0])
  #define y int(gl_FragCoord[1])
`;
/** The left half of the framebuffer, and then the right half with the other winding. */
// prettier-ignore
const corners = Float32Array.of(
  -1, -1, 0, -1, -1, 1, 0, -1, 0, 1, -1, 1,
  1, -1, 0, -1, 1, 1, 0, -1, 0, 1, 1, 1,
);

/** Changes the scene's images, and returns the program that did. */
export function drawScene(device: Device, { shader, tolerance: _, realFormats, ...state }: Scene) {
  const data = new Uint8Array(corners.buffer);
  const attributes = [{ location: 0, format: 'rg32float', data, offset: 0, stride: 8, perInstance: false } as const];
  const call = drawCall({ ...state, attributes, count: corners.length / 2 });
  const sources = [
    { name: 'scene.vert', text: vertexShader },
    { name: 'scene.frag', text: fragmentHeader + shader },
  ];
  const options = { sources, api: 'vulkan', validate: true, ...device.compileOptions(call) } as const;
  const program = realFormats ? compileFor(realFormats, options) : compile(options);
  device.load(program).draw(call);
  return program;
}

/** Each channel of each texel, as the integer that is stored. */
function channelsOf({ format, levels: [bytes] }: Image): number[][] {
  const { bits, bytes: stride } = formatInfo(format);
  return Array.from({ length: size * size }, (_, texel) => {
    let word = bytes.subarray(texel * stride, (texel + 1) * stride).reduceRight((high, byte) => high * 256 + byte, 0);
    return bits.map((width) => {
      const channel = word % 2 ** width;
      word = Math.floor(word / 2 ** width);
      return channel;
    });
  });
}

/** Throws unless the two devices leave the same colours, depths and stencil values. Returns the first one's program. */
export function compareDevices(testCase: StateCase, tested: Device, judge: Device) {
  const [actual, expected] = [testCase.scene(), testCase.scene()];
  const program = drawScene(tested, actual);
  drawScene(judge, forJudge(expected));
  [actual, expected].forEach(makeOpaque);
  const [ours, theirs] = [actual, expected].map(({ framebuffer }) => channelsOf(framebuffer.colors[0]));
  ours.forEach((channels, texel) => {
    const isClose = channels.every((value, i) => Math.abs(value - theirs[texel][i]) <= actual.tolerance);
    assert.ok(isClose, `texel ${texel} is ${channels.join()}, but on ${judge.name} ${theirs[texel].join()}`);
  });
  for (const kind of ['depth', 'stencil'] as const) {
    assert.deepEqual(actual.framebuffer[kind]?.levels, expected.framebuffer[kind]?.levels, `the ${kind} differs`);
  }
  return program;
}
