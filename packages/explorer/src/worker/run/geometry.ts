/** What is drawn: a grid over the whole picture, through the program's vertex shader or through a stand-in. */
import { compile, type CompiledProgram } from '@tepui/compiler';
import type { CompiledShader, InterfaceVariable, StageReflection } from '@tepui/core';
import type { DrawCall, Topology, VertexAttribute } from '@tepui/simulator';
import type { TargetRow } from '../targets.js';

export interface Geometry extends Pick<DrawCall, 'attributes' | 'count' | 'topology' | 'patchVertices'> {
  readonly shaders: readonly CompiledShader[];
}

const gridCells = 40;
/** Tessellation and geometry shaders make their own detail. */
const coarseCells = 4;
const standInLocations = 16;

/** The corners of a cell that make each kind of primitive, by what a geometry shader calls it. */
const primitives: Record<NonNullable<StageReflection['inputPrimitive']>, [Topology, number[]]> = {
  points: ['points', [0]],
  lines: ['lines', [0, 1, 0, 2]],
  lines_adjacency: ['lines-adjacency', [2, 0, 1, 3]],
  triangles: ['triangles', [0, 1, 2, 2, 1, 3]],
  triangles_adjacency: ['triangles-adjacency', [0, 0, 1, 3, 2, 0, 2, 0, 1, 3, 3, 3]],
};

function primitivesFor(stages: readonly StageReflection[]) {
  const find = (wanted: string) => stages.find(({ stage }) => stage === wanted);
  const [topology, corners] = primitives[find('geometry')?.inputPrimitive ?? 'triangles'];
  if (!find('tess-eval')) return { topology, corners, patchVertices: 0 };
  const patchVertices = find('tess-control')?.outputVertices ?? 3;
  const around = Array.from({ length: patchVertices }, (_, index) => [0, 1, 3, 2][index % 4]);
  return {
    topology: 'patches' as const,
    corners: patchVertices === 3 ? primitives.triangles[1] : around,
    patchVertices,
  };
}

export function geometryFor(row: TargetRow, targetOptions: object, { shaders, reflection }: CompiledProgram): Geometry {
  const { stages } = reflection;
  if (stages[0].stage === 'vertex') return { shaders, ...grid(stages, stages.length > 2 ? coarseCells : gridCells) };
  const standIn = compile({
    sources: [{ name: 'stand-in.vert', text: standInText(row.varyingComponents?.(shaders[0])) }],
    target: row.target,
    targetOptions,
    api: 'vulkan',
    separable: true,
  });
  return { shaders: [...standIn.shaders, ...shaders], ...grid(standIn.reflection.stages, 1) };
}

/**
 * Gives every input of the fragment shader (u, v, 0, 1). It is compiled apart, so that the fragment shader's code is
 * the one that the page lists.
 */
function standInText(components = Array.from({ length: 4 * standInLocations }, (_, index) => index % 4)): string {
  const stores = components.map((component, index) => `outputs[${index >> 2}][${index % 4}] = uv[${component}];`);
  return `#version 450
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 uv;
    layout(location = 0) out vec4 outputs[${Math.ceil(components.length / 4) || 1}];
    void main() { gl_Position = position; ${stores.join(' ')} }`;
}

const roles = {
  position: { words: 'a grid from −1 to 1', at: (u: number, v: number) => [2 * u - 1, 2 * v - 1, 0, 1] },
  normal: { words: '(0, 0, 1)', at: () => [0, 0, 1, 0] },
  other: { words: '(u, v, 0, 1)', at: (u: number, v: number) => [u, v, 0, 1] },
};

function roleOf(input: InterfaceVariable, { stage, inputs }: StageReflection) {
  if (stage !== 'vertex') return roles.other;
  const located = inputs.filter(({ location }) => location !== undefined);
  if (input === (located.find(({ name }) => /pos|vertex$/i.test(name)) ?? located[0])) return roles.position;
  return /normal/i.test(input.name) ? roles.normal : roles.other;
}

export const describeInput = (input: InterfaceVariable, stage: StageReflection): string => roleOf(input, stage).words;

/** A vertex shader with no attribute makes its own primitive. */
function grid(stages: readonly StageReflection[], cells: number): Omit<Geometry, 'shaders'> {
  const { corners, ...assembly } = primitivesFor(stages);
  const points = Array.from({ length: cells * cells }).flatMap((_, cell) =>
    corners.map((corner) => [(cell % cells) + (corner & 1), Math.floor(cell / cells) + (corner >> 1)]),
  );
  const attributes = stages[0].inputs.flatMap((input): VertexAttribute | [] => {
    if (input.location === undefined) return [];
    const { at } = roleOf(input, stages[0]);
    const data = new Uint8Array(Float32Array.from(points.flatMap(([x, y]) => at(x / cells, y / cells))).buffer);
    return { location: input.location, format: 'rgba32float', data, offset: 0, stride: 16, perInstance: false };
  });
  return { ...assembly, attributes, count: attributes.length > 0 ? points.length : assembly.patchVertices || 3 };
}
