import { describe, expect, it } from 'vitest';
import { buildBufferDescriptor, buildImageDescriptor, buildSamplerDescriptor } from './index.js';

const hex = (words) => Array.from(words, (word) => word.toString(16)).join(' ');
const image = { address: 0x1234500, dim: '2d', format: '8_8_8_8_UNORM', width: 256, height: 128 };

describe('descriptor builders', () => {
  it('counts a raw buffer in bytes, and a typed one in whole elements', () => {
    expect(hex(buildBufferDescriptor({ address: 0x2_0000_1000, bytes: 100 }))).toBe('1000 2 64 30016204');
    const vertices = buildBufferDescriptor({ address: 0, bytes: 44, format: '32_32_FLOAT', stride: 20 });
    expect([vertices[1] >>> 16, vertices[2]]).toEqual([20, 2]);
  });

  it('describes a view of some levels and layers of a tiled image', () => {
    const view = { arrayed: true, levels: 9, baseLevel: 2, layers: 8, baseLayer: 1, layerCount: 3, tiling: 27 };
    expect(hex(buildImageDescriptor({ ...image, ...view }))).toBe('12345 c2a80000 1fc03f d1b82fac 10003 0 0 0');
  });

  it('describes a sampler', () => {
    const wrap = ['clamp-to-edge', 'repeat', 'clamp-to-border'];
    const words = buildSamplerDescriptor({ wrap, magFilter: 'linear', lodBias: -1, border: 'opaque-white' });
    expect(hex(words)).toBe('182 f00000 4103f00 80000000');
  });

  it.each([
    [{ address: 0x80 }, 'address must be a multiple of 256'],
    [{ width: 20000 }, 'width must be a whole number from 1 to 16384'],
    [{ baseLevel: 1 }, "at most the image's 1 levels"],
    [{ heigth: 4 }, "did you mean 'height'"],
  ])('refuses %o', (fault, message) => expect(() => buildImageDescriptor({ ...image, ...fault })).toThrow(message));
});
