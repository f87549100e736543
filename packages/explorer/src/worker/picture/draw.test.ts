import { describe, expect, it } from 'vitest';
import { analyse } from '../analyse.js';
import { drawPicture } from './draw.js';

const size = 16;
function draw(target, files) {
  const sources = Object.entries(files).map(([name, text]) => ({ name, text }));
  const { program, report } = analyse({ sources, target });
  expect(report.diagnostics).toEqual([]);
  return drawPicture(target, program, size);
}
function expectPixel({ pixels, reason }, x, y, fractions) {
  expect(reason).toBeUndefined();
  [...fractions, 1].forEach((fraction, channel) => {
    expect(Math.abs(pixels[4 * (y * size + x) + channel] - 255 * fraction)).toBeLessThanOrEqual(1);
  });
}

describe.each(['rdna3', 'vc4'])('on %s', (target) => {
  it('feeds a lone fragment shader, in whatever order it reads', () => {
    const text = `#version 450
      layout(location = 3) in vec4 late; layout(location = 1) in vec2 early;
      layout(location = 0) out vec4 color;
      layout(set = 0, binding = 0) uniform Push { float gain; };
      void main() { color = vec4(late.y, early.x * gain, late.w, 0.0); }`;
    expectPixel(draw(target, { 'a.frag': text }), 3, 12, [12.5 / size, 3.5 / size, 1]);
  });

  it("shows OpenGL's first row at the bottom, and fills its uniforms", () => {
    const text = `#version 120
      uniform vec2 resolution; uniform mat3 turn; uniform mat2 given = mat2(0.0, 0.25, 0.5, 0.0);
      void main() { gl_FragColor = vec4(turn * vec3(gl_FragCoord.xy / resolution, given[0][1]), 1.0); }`;
    expectPixel(draw(target, { 'a.frag': text }), 3, 12, [3.5 / size, 3.5 / size, 0.25]);
  });

  it("draws a grid through the program's vertex shader, with a chequerboard", () => {
    const picture = draw(target, {
      'a.vert': `void main() {
        gl_Position = gl_ModelViewProjectionMatrix * (gl_Vertex * vec4(0.5, 1, 1, 1));
        gl_TexCoord[0] = gl_MultiTexCoord0 / 4.0; }`,
      'a.frag': 'uniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_TexCoord[0].xy); }',
    });
    expectPixel(picture, 1, 12, [0, 0, 0]);
    expectPixel(picture, 5, 12, [1, 1, 1]);
    expectPixel(picture, 9, 12, Array(3).fill(0x60 / 255));
  });
});

it('says why there is no picture', () => {
  expect(draw('spirv', { 'a.frag': 'void main() {}' }).reason).toMatch(/not machine code/);
  expect(draw('rdna3', { 'a.vert': 'void main() { gl_Position = gl_Vertex; }' }).reason).toMatch(/Only a fragment/);
});
