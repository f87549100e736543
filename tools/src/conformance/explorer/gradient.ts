/** The shader that the page is served with. */
import { compile } from '@tepui/compiler';
import type { Explorer } from './driver.js';

export const gradient = {
  name: 'gradient.frag',
  text: `#version 450
// </script><img src=x onerror="document.title = 'markup'">
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) uniform Settings { float gain; };
float halve(float x) { return x / 2.0; }
void main() { color = vec4(uv * gain, halve(-(-uv.x) * 1.0), 1.0); }`,
};
const pictureSize = 224;

export const compiled = (target: string, passes?: string) =>
  compile({ sources: [gradient], target, passes, separable: true }).shaders[0];

export async function expectGradient(explorer: Explorer): Promise<void> {
  const [u, v] = [55.5 / pictureSize, 200.5 / pictureSize];
  await explorer.expectPixel(55, 200, [u, v, u / 2]);
}
