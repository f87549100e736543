import type { CompareOp } from '@tepui/simulator';
import type { Context } from '../gl/context.js';
import type { Words } from '../script/words.js';

/** Carries out a line of `[test]`, given the words after the command's name. */
export type Command = (gl: Context, args: Words) => void;

export type Commands = Readonly<Record<string, Command>>;

export const compareFunctions: Readonly<Record<string, CompareOp>> = {
  never: 'never',
  less: 'less',
  equal: 'equal',
  lequal: 'less-equal',
  greater: 'greater',
  notequal: 'not-equal',
  gequal: 'greater-equal',
  always: 'always',
};
