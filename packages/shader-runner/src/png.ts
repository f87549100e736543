import { formatInfo, type Image } from '@tepui/simulator';
import { Texel } from '@tepui/simulator/unstable';
import { encode } from 'fast-png';

/** The first layer and sample of an image as a PNG file. Its first row is at the bottom, as in OpenGL, unless `isTopDown`. */
export function encodePng({ format, width, height, samples, levels }: Image, isTopDown = false): Uint8Array {
  const info = formatInfo(format);
  const texel = new Texel();
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      texel.read(info, levels[0], (y * width + x) * samples * info.bytes);
      for (let i = 0; i < 4; i++)
        data[((isTopDown ? y : height - 1 - y) * width + x) * 4 + i] = texel.values(info)[i] * 255;
    }
  }
  return encode({ width, height, data });
}
