// Compiles two shaders to RDNA3 machine code, and draws with that code on the emulator.
// Usage: node examples/torus/render.js [OUTPUT.png]
import { compile } from '@tepui/compiler';
import { encodePng } from '@tepui/shader-runner';
import { createImage, createRdna3Device, createView, defaultSampler, drawCall } from '@tepui/simulator';
import { readFileSync, writeFileSync } from 'node:fs';
import { argv } from 'node:process';
import { URL } from 'node:url';

const [width, height] = [640, 440];
const bytesOf = (numbers) => new Uint8Array(Float32Array.from(numbers).buffer);

/** Two courses of bricks. Each mipmap level is the average of the one before. */
function brickTexture(size = 64) {
  const image = createImage({ format: 'rgba8unorm', width: size, height: size }, Math.log2(size) + 1);
  const texel = (x, y, level) => {
    if (level > 0) {
      const finer = [0, 1, 2, 3].map((i) => texel(2 * x + (i & 1), 2 * y + (i >> 1), level - 1));
      return [0, 1, 2, 3].map((channel) => finer.reduce((sum, color) => sum + color[channel] / 4, 0));
    }
    const course = Math.floor(y / (size / 2));
    const along = (x + (course * size) / 4) % size;
    if (y % (size / 2) < 4 || along % (size / 2) < 3) return [200, 190, 165, 0];
    return [[190, 45, 18, 255], [215, 80, 25, 255], [140, 30, 16, 255]][(Math.floor(along / (size / 2)) + 2 * course) % 3]; // prettier-ignore
  };
  image.levels.forEach((bytes, level) => {
    const side = size >> level;
    for (let i = 0; i < side * side; i++) bytes.set(texel(i % side, Math.floor(i / side), level), 4 * i);
  });
  return image;
}

/** The corners of the triangles of a grid from (0, 0) to (1, 1). */
function gridCorners(columns, rows) {
  const cell = [0, 1, 2, 2, 1, 3];
  return Array.from({ length: columns * rows }).flatMap((_, i) =>
    cell.map((corner) => [((i % columns) + (corner & 1)) / columns, (Math.floor(i / columns) + (corner >> 1)) / rows]),
  );
}

const device = createRdna3Device();
const sources = ['torus.vert', 'torus.frag'].map((name) => ({
  name,
  text: readFileSync(new URL(name, import.meta.url), 'utf8'),
}));
const program = compile({ sources, api: 'vulkan', ...device.compileOptions() });

const color = createImage({ format: 'rgba8unorm', width, height });
const depth = createImage({ format: 'depth32float', width, height });
new Float32Array(depth.levels[0].buffer).fill(1);
const corners = gridCorners(96, 48);
const filters = { magFilter: 'linear', minFilter: 'linear', mipFilter: 'linear' };
const sampler = { ...defaultSampler, ...filters, wrap: ['repeat', 'repeat', 'repeat'] };

const call = drawCall({
  descriptors: [{ set: 0, binding: 0, index: 0, view: createView(brickTexture()), sampler }],
  pushConstants: bytesOf([0.8, 0.3, width / height]),
  attributes: [
    { location: 0, format: 'rg32float', data: bytesOf(corners.flat()), offset: 0, stride: 8, perInstance: false },
  ],
  count: corners.length,
  framebuffer: { width, height, colors: [color], depth },
  raster: { depthTest: { compare: 'less', write: true } },
});
device.load(program).draw(call);
writeFileSync(argv[2] ?? 'torus.png', encodePng(color));
