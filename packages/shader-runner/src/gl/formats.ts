import type { Format } from '@tepui/simulator';
import { isFormat } from '@tepui/simulator/unstable';
import { TestSkip } from '../outcome.js';

const irregular: Readonly<Partial<Record<string, Format>>> = {
  GL_RGBA: 'rgba8unorm',
  // The driver may choose how to compress, and so whether to.
  GL_COMPRESSED_RGBA: 'rgba8unorm',
  GL_RGB10_A2: 'rgb10a2unorm',
  GL_RGB10_A2UI: 'rgb10a2uint',
  GL_R11F_G11F_B10F: 'rg11b10ufloat',
  GL_DEPTH_COMPONENT16: 'depth16unorm',
  GL_DEPTH_COMPONENT32F: 'depth32float',
};

const kinds: Readonly<Record<string, string>> = { '': 'unorm', _SNORM: 'snorm', F: 'float', I: 'sint', UI: 'uint' };

/** The format for one of OpenGL's internal formats, such as `GL_RGBA8`. */
export function formatNamed(name: string): Format {
  const match = /^GL_(R|RG|RGB|RGBA)(\d+)(|_SNORM|F|I|UI)$/.exec(name);
  const format = match ? match[1].toLowerCase() + match[2] + kinds[match[3]] : irregular[name];
  if (format === undefined || !isFormat(format)) throw new TestSkip(`needs the texture format ${name}`);
  return format;
}
