/** OpenGL lets a program tessellate without a control shader, and Vulkan does not. */
import { arrayType, memberType, numericType, type Type } from '@tepui/core';
import { lowerVarCopies } from '@tepui/lowering-passes';
import { Builder, createVariable, Shader } from '@tepui/nir';

/** OpenGL's patch parameters. A level that is left out is 1. */
export interface Patch {
  readonly vertices: number;
  readonly outerLevels?: readonly number[];
  readonly innerLevels?: readonly number[];
}

const mostPatchVertices = 32;

/** A control shader that hands each vertex on to `evaluation` as it is. */
export function passthroughControl(
  evaluation: Shader,
  { vertices, outerLevels = [], innerLevels = [] }: Patch,
): Shader {
  const { api, file } = evaluation.info;
  const shader = new Shader('tess-control', { api, file, outputVertices: vertices });
  const b = new Builder(shader.entry);
  const vertex = b.systemValue('invocation_id');
  for (const read of evaluation.variables.filter(({ mode, perVertex }) => mode === 'input' && perVertex)) {
    const sized = (length: number): Type => arrayType(memberType(read.type), length);
    const input = shader.addVariable({ ...read, type: sized(mostPatchVertices) });
    const output = shader.addVariable({ ...read, type: sized(vertices), mode: 'output' });
    b.copy(b.derefArray(b.derefVar(output), vertex), b.derefArray(b.derefVar(input), vertex));
  }
  const levels = [
    ['tess_level_outer', 4, outerLevels],
    ['tess_level_inner', 2, innerLevels],
  ] as const;
  for (const [builtin, count, given] of levels) {
    const type = arrayType(numericType('float'), count);
    const output = b.derefVar(shader.addVariable(createVariable(builtin, type, 'output', { builtin, patch: true })));
    for (let i = 0; i < count; i++) b.store(b.derefMember(output, i), b.float(given.at(i) ?? 1));
  }
  lowerVarCopies().run([shader], { isLegal: () => true });
  return shader;
}
