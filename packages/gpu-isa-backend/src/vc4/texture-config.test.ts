import { expect, it } from 'vitest';
import { buildTextureConfig, textureFormats } from './index.js';

const texture = { address: 0x5000, width: 2048, height: 64 };

it('packs a texture configuration', () => {
  const sampling = { minFilter: 'linear', mipFilter: 'linear', wrap: ['clamp-to-edge', 'mirrored-repeat'] };
  const cube = { type: 'rgb565', levels: 7, cubeStride: 0x3000, explicitLod: true };
  expect([...buildTextureConfig({ ...texture, ...sampling, ...cube })]).toEqual([0x5246, 0x040000d9, 0x40003001]);
  expect([...buildTextureConfig({ ...texture, type: 'rgba32r' })]).toEqual([0x5000, 0x840000a0, 0x40000000]);
});

it('gives ETC1 its own type, so that the TMU decodes it', () => {
  expect(buildTextureConfig({ ...texture, type: textureFormats.etc1.type })[0]).toBe(0x5080);
});

it('refuses what the words cannot hold', () => {
  expect(() => buildTextureConfig({ ...texture, address: 0x5010 })).toThrow('address must be a multiple of 4096');
  expect(() => buildTextureConfig({ ...texture, width: 4096 })).toThrow('width must be a whole number from 1 to 2048');
});
