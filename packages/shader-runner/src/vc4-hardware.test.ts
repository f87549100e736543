/** The rules of the chip, and of Linux in front of it. The device holds each program to them. */
import { compile } from '@tepui/compiler';
import { createVc4Device } from '@tepui/simulator';
import { expect, test } from 'vitest';
import { runTest } from './run-test.js';

const plainVertex = 'void main() { gl_Position = gl_Vertex; }';
const white = 'void main() { gl_FragColor = vec4(1); }';
const varyingColor = 'varying vec4 v; void main() { gl_FragColor = v; }';
const draw = 'draw rect -1 -1 2 2';

/** `alter` may change a compiled shader's launch information before the device sees it. */
function outcome({ vertex = plainVertex, fragment = white, commands, alter = (launch) => launch }) {
  const text = `[require]\nGLSL >= 1.30\nSIZE 8 8\n[vertex shader]\n${vertex}\n[fragment shader]\n${fragment}
[test]\nclear color 0 0 0 0\nclear\n${commands}`;
  const vc4 = createVc4Device();
  const load = (program) =>
    vc4.load({ ...program, shaders: program.shaders.map((shader) => ({ ...shader, launch: alter(shader.launch) })) });
  const { status, message } = runTest({ name: 'case.shader_test', text }, { device: { ...vc4, load }, validate: true });
  return message ?? status;
}

const sharedAttribute = {
  vertex: 'varying vec4 v; void main() { gl_Position = vec4(gl_Vertex.xy, 0, 1); v = gl_Vertex.zwzw; }',
  fragment: varyingColor,
  commands: `${draw}\nprobe all rgba 0 1 0 1`,
};
const indexed = {
  vertex: `uniform vec4 bones[16]; varying vec4 v;
    void main() { gl_Position = gl_Vertex; v = bones[int(gl_Vertex.w) * 15]; }`,
  fragment: varyingColor,
  commands: `uniform vec4 bones[15] 0.2 0.4 0.6 0.8\n${draw}\nprobe all rgba 0.2 0.4 0.6 0.8`,
};

test.each(
  Object.entries({
    'a loop that reads uniforms': {
      fragment: `uniform int n; uniform float k;
        void main() { float x = 0.0; for (int i = 0; i < n; i++) x = x * k + 0.3; gl_FragColor = vec4(x); }`,
      commands: `uniform int n 3\nuniform float k 0.5\n${draw}\nprobe all rgb 0.525 0.525 0.525`,
    },
    'a uniform after a loop that reads none': {
      fragment: `uniform float k;
        void main() { float x = gl_FragCoord.x; while (x > 2.0) x *= 0.5; gl_FragColor = vec4(x * k); }`,
      commands: `uniform float k 0.4\n${draw}\nprobe rgb 7 0 0.75 0.75 0.75`,
    },
    'loops with no uniform at all': {
      fragment: `void main() {
        float x = gl_FragCoord.x;
        while (x > 2.0) { x *= 0.5; while (x > 4.0) x -= 1.0; }
        gl_FragColor = vec4(x * 0.5);
      }`,
      commands: `${draw}\nprobe rgb 2 0 0.625 0.625 0.625`,
    },
    'the last word of an indexed uniform': indexed,
    'indices that leave the array in lanes that are done': {
      fragment: `uniform vec4 table[2];
        void main() {
          gl_FragColor = vec4(0);
          for (int i = int(gl_FragCoord.x) * 9999; i < 2; i++) gl_FragColor += table[i] + table[1 - i];
        }`,
      commands: `uniform vec4 table[1] 0.1 0.2 0.3 0\n${draw}\nprobe rgb 0 0 0.2 0.4 0.6\nprobe rgb 1 0 0 0 0`,
    },
    'a texture after an indexed uniform': {
      fragment: `uniform vec2 at[2]; uniform sampler2D image;
        void main() { gl_FragColor = texture2D(image, at[int(gl_FragCoord.x) & 1]); }`,
      commands: `texture rgbw 0 (8, 8)\nuniform vec2 at[0] 0.1 0.1\nuniform vec2 at[1] 0.9 0.1\n${draw}
probe rgb 0 0 1 0 0\nprobe rgb 1 0 0 1 0`,
    },
    'depth alone': { fragment: 'void main() {}', commands: `${draw}\nprobe all rgba 0 0 0 0` },
    'a lookup among attributes': {
      vertex: `uniform sampler2D s; attribute vec4 a, b, c, d; varying vec4 v;
        void main() { gl_Position = gl_Vertex; v = texture2DLod(s, a.xy + 0.1, 0.0) + b * c + d; }`,
      fragment: varyingColor,
      commands: `texture rgbw 0 (8, 8)\n${draw}\nprobe all rgb 1 0 0`,
    },
    'no attributes': {
      vertex: 'uniform vec4 p; void main() { gl_Position = p; gl_PointSize = 8.0; }',
      commands: 'uniform vec4 p 0 0 0 1\nenable GL_PROGRAM_POINT_SIZE\ndraw arrays GL_POINTS 0 1\nprobe all rgb 1 1 1',
    },
    'a position that needs no attribute, and a point with no size': {
      vertex: `attribute vec4 a; varying vec4 v;
        void main() { gl_Position = vec4(0.125, 0.125, 0, 1); gl_PointSize = 0.0; v = a.wwww; }`,
      fragment: varyingColor,
      commands: 'enable GL_PROGRAM_POINT_SIZE\ndraw arrays GL_POINTS 0 1\nprobe rgb 4 4 1 1 1',
    },
    'an attribute of which the position needs a part': sharedAttribute,
    'early tests, with a discard': {
      fragment: `#extension GL_ARB_shader_image_load_store : enable
        layout(early_fragment_tests) in;
        void main() { if (gl_FragCoord.z < 0.4) discard; gl_FragColor = vec4(1); }`,
      vertex: 'uniform float z; void main() { gl_Position = vec4(gl_Vertex.xy, z, 1); }',
      commands: `enable GL_DEPTH_TEST\nuniform float z -0.5\n${draw}\nuniform float z 0.5\n${draw}\nprobe all rgb 0 0 0`,
    },
  }),
)('%s', (_, script) => {
  expect(outcome(script)).toBe('pass');
});

const inVertexStage = (kind, change) => (launch) =>
  launch.stage === 'vertex' ? { ...launch, [kind]: { ...launch[kind], ...change(launch[kind]) } } : launch;
const replacing = (change) => inVertexStage('vertex', ({ uniforms }) => ({ uniforms: uniforms.map(change) }));

test.each([
  ['reads no attribute', sharedAttribute, inVertexStage('coordinate', () => ({ attributes: [] }))],
  [
    'different sizes',
    sharedAttribute,
    inVertexStage('coordinate', ({ attributes }) => ({ attributes: [{ ...attributes[0], components: 2 }] })),
  ],
  ['the stream must have', indexed, inVertexStage('vertex', ({ uniforms }) => ({ uniforms: uniforms.slice(1) }))],
  ['could leave its buffer', indexed, replacing((it) => (it.bits === 252 ? { ...it, bits: 4096 } : it))],
  ['one address for each lookup', indexed, replacing((it) => (it.bits === 252 ? { kind: 'buffer-address' } : it))],
])('the device refuses launch information with "%s"', (reason, script, alter) => {
  expect(outcome({ ...script, alter })).toContain(reason);
});

test('an index is clamped to the size that specialization gives its block', () => {
  const text = `#version 450
    layout(constant_id = 0) const int length = 2;
    layout(binding = 0) uniform Block { vec4 items[length]; };
    layout(location = 0) in int index;
    void main() { gl_Position = items[index]; }`;
  const options = { api: 'vulkan', target: 'vc4', separable: true, specialization: { 0: 10 } };
  const [{ launch }] = compile({ sources: [{ name: 'a.vert', text }], ...options }).shaders;
  expect(launch.vertex.uniforms).toContainEqual({ kind: 'constant', bits: 156 });
});
