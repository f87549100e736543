/** Commands that check linking and set uniforms. */
import { numericType, type Stage } from '@tepui/core';
import { TestFailure } from '../outcome.js';
import { numericTypeNamed, parseValue } from '../script/values.js';
import type { Command, Commands } from './command.js';

const shaderStages: Readonly<Record<string, Stage>> = {
  GL_VERTEX_SHADER: 'vertex',
  GL_TESS_CONTROL_SHADER: 'tess-control',
  GL_TESS_EVALUATION_SHADER: 'tess-eval',
  GL_GEOMETRY_SHADER: 'geometry',
  GL_FRAGMENT_SHADER: 'fragment',
  GL_COMPUTE_SHADER: 'compute',
};

const selectArrayIndex: Command = ({ program }, args) => (program.uniforms().selection.arrayIndex = args.count());

export const programCommands: Commands = {
  'link success': ({ program }) => program.linked(),
  'link error': ({ program }) => program.expectLinkError(),

  uniform({ program }, args) {
    const type = numericTypeNamed(args.word('a type'));
    program.uniforms().set(args.word("the uniform's name"), type, parseValue(args, type));
  },
  subuniform({ program }, args) {
    const [stage, uniform, name] = [args.oneOf(shaderStages, 'a stage'), args.word(), args.word()];
    const subroutines = program.linked().reflection.stages.find((shader) => shader.stage === stage)?.subroutines;
    const subroutine = subroutines?.find((candidate) => candidate.name === name);
    if (!subroutine) throw new TestFailure(`the ${stage} shader has no subroutine '${name}'`);
    program.uniforms().set(uniform, numericType('uint'), Uint32Array.of(subroutine.index));
  },
  // Separable programs are linked as one, so every stage's uniforms are in reach.
  'active shader program': (_, args) => args.oneOf(shaderStages, 'a stage'),

  'ubo array index': selectArrayIndex,
  'block array index': selectArrayIndex,
  'block binding': ({ program }, args) => (program.uniforms().selection.binding = args.count()),
  'block offset': ({ program }, args) => (program.uniforms().selection.offset = args.count()),
  'block matrix stride': ({ program }, args) => (program.uniforms().selection.matrixStride = args.count()),
  'block row major': ({ program }, args) => (program.uniforms().selection.rowMajor = args.int() > 0),
};
