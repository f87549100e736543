/** A branch that no lane takes is skipped. The runner's vc4.test.ts holds the results to the interpreter's. */
import { compile } from '@tepui/compiler';
import { FragmentThread, Program } from '@tepui/gpu-isa-backend/vc4-emulator';
import { expect, test } from 'vitest';

const header = `#version 450
  #extension GL_EXT_control_flow_attributes : enable
  layout(binding = 0) uniform sampler2D image;
  layout(location = 0) out vec4 color;`;

function compiled(body, name = 'a.frag', prefix = header) {
  const sources = [{ name, text: `${prefix}\nvoid main() { ${body} }` }];
  return compile({ sources, api: 'vulkan', target: 'vc4', validate: true }).shaders[0];
}
const branchesIn = (listing) => listing.match(/brr\.all/g)?.length ?? 0;

/** How often the shader samples, for sixteen pixels in a row from `firstX` on. */
function lookupsFrom({ code, launch }, firstX) {
  const stream = launch.fragment.uniforms.map(({ bits = 0 }) => bits);
  let lookups = 0;
  const host = { readWord: (address) => stream[address / 4], sample: () => lookups++ };
  const load = (_, row) => row.ints.set(row.ints.map((_, lane) => firstX + lane));
  new FragmentThread(new Program(code), host, 0).run({ varyings: 0, load });
  return lookups;
}

test('each side runs only if one of the sixteen lanes takes it', () => {
  const shader = compiled(`if (gl_FragCoord.x < 100.0) color = textureLod(image, vec2(0.3), 0.0);
    else color = textureLod(image, vec2(0.6), 0.0) + textureLod(image, vec2(0.9), 0.0);`);
  expect([0, 99, 100].map((x) => lookupsFrom(shader, x))).toEqual([1, 3, 2]);
});

test.each([
  ['', 'color.x = gl_FragCoord.y * 3.0;', 0],
  ['[[dont_flatten]]', 'color.x = gl_FragCoord.y * 3.0;', 1],
  ['', 'color.x = sin(gl_FragCoord.y) + texture(image, vec2(0)).x;', 1],
  ['[[flatten]]', 'color.x = sin(gl_FragCoord.y) + texture(image, vec2(0)).x;', 0],
])('%s if … %s has %i branches', (attribute, side, count) => {
  const shader = compiled(`color = vec4(0); ${attribute} if (gl_FragCoord.x < 4.0) { ${side} }`);
  expect(branchesIn(shader.assembly())).toBe(count);
});

test('the program for binning has no branch around what only the varyings need', () => {
  const prefix = '#version 450\nlayout(location = 0) in vec4 at; layout(location = 0) out vec4 shade;';
  const shader = compiled('gl_Position = shade = at; if (at.x > 0.0) shade = sin(at) * cos(at);', 'a.vert', prefix);
  expect(shader.assembly().split('coordinate:').map(branchesIn)).toEqual([1, 0]);
});
