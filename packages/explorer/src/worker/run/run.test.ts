import { describe, expect, it } from 'vitest';
import { analyse } from '../analyse.js';
import { agreement } from '../../page/run/agreement.js';
import { newFile } from '../../state/file-edits.js';
import { targetNames } from '../../state/targets.js';

const size = 16;
function analysed(target, files, values) {
  const sources = Object.entries(files).map(([name, text]) => ({ name, text }));
  return analyse({ sources, target, values }, size);
}
function draw(target, files, values) {
  const { report, run } = analysed(target, files, values);
  expect(report.diagnostics).toEqual([]);
  return run();
}
function expectPixel({ picture, reason }, x, y, fractions) {
  expect(reason).toBeUndefined();
  const { pixels, size } = picture;
  [...fractions, 1].forEach((fraction, channel) => {
    expect(Math.abs(pixels[4 * (y * size + x) + channel] - 255 * fraction)).toBeLessThanOrEqual(1);
  });
}

describe.each(targetNames)('on %s', (target) => {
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

describe('code from the web', () => {
  const centre = 3.5 / size;

  it.each([
    ['Shadertoy', 'void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iTime, 0); }'],
    [
      'WebGL',
      'precision mediump float; uniform vec2 u_resolution; uniform float u_time;\nvoid main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, u_time, 1); }',
    ],
    [
      'WebGL 2, in a template',
      '\n  #version 300 es\nprecision highp float; out vec4 c; in vec2 uv; void main() { c = vec4(uv, 1, 1); }',
    ],
    ['WebGL 2, with no version', 'precision highp float;\nout vec4 c; in vec2 uv; void main() { c = vec4(uv, 1, 1); }'],
  ])('draws for %s', (_, text) => {
    expectPixel(analysed('rdna3', { 'a.frag': text }).run(), 3, 12, [centre, centre, 1]);
  });

  it("keeps Shadertoy's lines, and says what other code lacks", () => {
    const errorIn = (text) => analysed('rdna3', { 'a.frag': text }).report.diagnostics[0];
    expect(errorIn('void mainImage(out vec4 c, vec2 p) {\n  oops; }').location).toEqual({
      file: 'a.frag',
      line: 2,
      column: 3,
    });
    expect(errorIn('void main() { gl_FragColor = vec4(iTime); }').notes.at(-1).message).toMatch(
      /add 'uniform float iTime;'/,
    );
  });
});

describe('values', () => {
  const files = {
    'a.frag':
      'uniform vec3 tint; uniform mat2 m; uniform sampler2D t; void main() { gl_FragColor = vec4(tint, m[0][0]) * texture2D(t, vec2(0.05)); }',
  };

  it('are listed, and can be changed', () => {
    const listed = analysed('rdna3', files).report.fields.map(({ key, text }) => `${key}: ${text}`);
    expect(listed.sort()).toEqual(['m: 1, 0, 0, 1', 't: a chequerboard, 64 by 64', 'tint: 1, 1, 1']);
    const [usual, tinted] = [undefined, { tint: '(0.5, 0.25f, 1)' }].map((values) => draw('rdna3', files, values));
    expectPixel(tinted, 0, 0, [0.5, 0.25, 1]);
    expect(agreement(usual, usual)).toBe('A and B give the same result.');
    expect(agreement(usual, tinted)).toBe('A and B differ in 256 pixels, by up to 191 of 255.');
  });

  it.each([
    ['1, x', "'x' is not a number."],
    ['1..4', 'It holds only 3, not 4.'],
    ['', 'Give at least one number.'],
    ['0*99999999999', 'A field takes at most 65536 numbers.'],
  ])("refuse '%s'", (tint, problem) => {
    const { report, run } = analysed('rdna3', files, { tint });
    expect([report.fields.find(({ key }) => key === 'tint').problem, run().reason]).toEqual([
      problem,
      'Correct the value of tint.',
    ]);
  });
});

describe.each(['rdna3', 'spirv', 'nir'])('on %s', (target) => {
  const textsOf = ({ buffers }) =>
    Object.fromEntries(Object.entries(buffers).map(([key, cells]) => [key, cells.map(({ text }) => text).join(' ')]));

  it('runs a compute shader on buffers that the user fills', () => {
    const text = `#version 450
      struct Item { vec3 place; int tag[2]; };
      layout(binding = 0, std430) buffer A { double total; int count; Item items[]; };
      layout(binding = 1, std430, row_major) buffer B { mat2 m; float data[]; };
      void main() {
        uint i = gl_WorkGroupID.x;
        items[i].tag[1] = -items[i].tag[0] - int(items[i].place.z);
        data[i] *= m[0][1];
        if (i == 0) { count = 10 * items.length() + data.length(); total += 0.25; }
      }`;
    const values = {
      workgroups: '2',
      'A.items[].place': '1..9',
      'A.items[].tag': '7 0 8 0',
      'B.m': '0 0.1 0 0',
      'B.data': '1 2*3',
    };
    expect(textsOf(draw(target, { 'a.comp': text }, values))).toMatchObject({
      'A.total': '0.25',
      'A.count': '34',
      'A.items[].tag': '7 -10 8 -14',
      'B.data': '0.1 0.2 2 2',
    });
  });

  it('shows the image that a compute shader writes', () => {
    const text = `#version 450
      layout(local_size_x = 8, local_size_y = 8) in; layout(set = 0, binding = 0, rgba8) uniform image2D image;
      void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID, 1) / 255); }`;
    expectPixel(draw(target, { 'a.comp': text }), 60, 7, [60 / 255, 7 / 255, 0]);
  });

  it.each(
    [['vertex', 'geometry'], ['vertex', 'tess-control', 'tess-eval'], ...(target === 'rdna3' ? [] : [['mesh']])].map(
      (stages) => [stages],
    ),
  )('draws with new files for %j', (stages) => {
    const files = [...stages, 'fragment'].map((stage) => newFile(stage, [])).map(({ name, text }) => [name, text]);
    const { picture } = draw(target, Object.fromEntries(files));
    expect(picture.pixels[4 * (7 * size + 3)]).toBe(Math.round((255 * 3.5) / size));
  });
});

it('says why there is no picture', () => {
  expect(draw('rdna3', { 'a.vert': 'void main() { gl_Position = gl_Vertex; }' }).reason).toMatch(/Add a fragment/);
});
