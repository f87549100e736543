/** What is drawn: a grid over the whole picture, through the program's vertex shader or through a stand-in. */
import { compile, type CompiledProgram } from '@tepui/compiler';
import type { CompiledShader, InterfaceVariable } from '@tepui/core';
import type { FragmentLaunch } from '@tepui/gpu-isa-backend/vc4';
import type { VertexAttribute } from '@tepui/simulator';
import type { TargetName } from '../../state/state.js';

export interface Geometry {
  readonly shaders: readonly CompiledShader[];
  readonly attributes: readonly VertexAttribute[];
  /** Of vertices. */
  readonly count: number;
}

const gridCells = 40;
const standInLocations = 16;

export function geometryFor(target: TargetName, { shaders, reflection }: CompiledProgram): Geometry {
  if (shaders[0].stage === 'vertex') return { shaders, ...grid(reflection.stages[0].inputs, gridCells) };
  const standIn = compile({
    sources: [{ name: 'stand-in.vert', text: standInText(target, shaders[0]) }],
    target,
    api: 'vulkan',
    separable: true,
  });
  return { shaders: [...standIn.shaders, ...shaders], ...grid(standIn.reflection.stages[0].inputs, 1) };
}

/**
 * Gives every input of the fragment shader (u, v, 0, 1). It is compiled apart, so that the fragment shader's code is
 * the one that the page lists. VideoCore IV has no locations: its varyings go in the order in which they are read.
 */
function standInText(target: TargetName, fragment: CompiledShader): string {
  const components =
    target === 'vc4'
      ? (fragment.launch as FragmentLaunch).varyings.map(({ component }) => component)
      : Array.from({ length: 4 * standInLocations }, (_, index) => index % 4);
  const stores = components.map((component, index) => `outputs[${index >> 2}][${index % 4}] = uv[${component}];`);
  return `#version 450
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 uv;
    layout(location = 0) out vec4 outputs[${Math.ceil(components.length / 4) || 1}];
    void main() { gl_Position = position; ${stores.join(' ')} }`;
}

/** A vertex shader with no attribute makes its own triangle. */
function grid(inputs: readonly InterfaceVariable[], cells: number): Omit<Geometry, 'shaders'> {
  const located = inputs.flatMap(({ name, location }) => (location === undefined ? [] : { name, location }));
  if (located.length === 0) return { attributes: [], count: 3 };
  const corners = Array.from({ length: cells * cells }).flatMap((_, cell) =>
    [0, 1, 2, 2, 1, 3].map((corner) => [(cell % cells) + (corner & 1), Math.floor(cell / cells) + (corner >> 1)]),
  );
  const position = located.find(({ name }) => /pos|vertex$/i.test(name)) ?? located[0];
  const attributes = located.map((input): VertexAttribute => {
    const valueAt = (u: number, v: number) => {
      if (input === position) return [2 * u - 1, 2 * v - 1, 0, 1];
      return /normal/i.test(input.name) ? [0, 0, 1, 0] : [u, v, 0, 1];
    };
    const data = new Uint8Array(Float32Array.from(corners.flatMap(([x, y]) => valueAt(x / cells, y / cells))).buffer);
    return { location: input.location, format: 'rgba32float', data, offset: 0, stride: 16, perInstance: false };
  });
  return { attributes, count: corners.length };
}
