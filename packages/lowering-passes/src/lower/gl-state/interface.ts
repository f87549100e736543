/**
 * What the passes of this folder share. They compile in the state that OpenGL has and Vulkan and most hardware lack,
 * and run before linking, so that the uniforms and varyings that they add are laid out with the rest.
 */
import type { Type } from '@tepui/core';
import {
  Builder,
  createVariable,
  features,
  forEachInstr,
  intrinsics,
  someInstr,
  type Builtin,
  type Shader,
  type Variable,
  type VariableMode,
} from '@tepui/nir';
import { refreshDerefs } from '../../shared/refresh-derefs.js';

/** The kinds of code that they add. */
export const stateFeatures = [
  ...(['input', 'output', 'system-value', 'uniform', 'private'] as const).map((mode) => features.derefs[mode]),
  features.privateVariables,
  features.vectorAlu,
];

/** The stage whose outputs the rasterizer takes. */
export function lastVertexStage(shaders: readonly Shader[]): Shader | undefined {
  return shaders.findLast(({ stage }) => stage === 'vertex' || stage === 'tess-eval' || stage === 'geometry');
}

/** The variable of a built-in, if the shader uses it. */
export function usedBuiltin(shader: Shader, mode: VariableMode, builtin: Builtin): Variable | undefined {
  const variable = shader.variables.find((candidate) => candidate.mode === mode && candidate.builtin === builtin);
  const isUsed = variable && someInstr(shader, (instr) => instr.kind === 'deref' && instr.data.variable === variable);
  return isUsed ? variable : undefined;
}

/** The loose uniform through which the driver gives a piece of its state. */
export function stateUniform(shader: Shader, name: string, type: Type): Variable {
  const declared = shader.variables.find((variable) => variable.mode === 'uniform' && variable.name === name);
  return declared ?? shader.addVariable(createVariable(name, type, 'uniform'));
}

/** Takes an input or output out of the shader's interface. Its accesses stay, and go to private storage. */
export function makePrivate(shader: Shader, variable: Variable): void {
  Object.assign(variable, createVariable(variable.name, variable.type, 'private'));
  refreshDerefs(shader);
}

/** Makes the shader see, in place of an input, what `build` computes from it when the shader starts. */
export function adjustInput(shader: Shader, input: Variable, build: (b: Builder, original: Variable) => void): void {
  const original = shader.addVariable({ ...input });
  makePrivate(shader, input);
  build(new Builder(shader.entry).atStart(shader.entry.body.first), original);
}

/** Builds code at each place where the shader's outputs are final. */
export function whenOutputsAreFinal(shader: Shader, build: (b: Builder) => void): void {
  if (shader.stage === 'geometry') {
    for (const fn of shader.functions) {
      forEachInstr(fn, (instr) => {
        if (instr.op === intrinsics.emit_vertex) build(new Builder(fn).before(instr));
      });
    }
    return;
  }
  const { entry } = shader;
  forEachInstr(entry, (instr) => {
    if (instr.op === 'return') build(new Builder(entry).before(instr));
  });
  if (!entry.body.last.jump) build(new Builder(entry));
}
