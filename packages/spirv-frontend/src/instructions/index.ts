/** The handler of every instruction that may stand in a block, apart from those of control flow. */
import { call } from '../function/calls.js';
import type { Handlers } from '../function/frame.js';
import { pointerArithmetic } from '../variable-pointers/arithmetic.js';
import { arithmetic } from './arithmetic.js';
import { atomics } from './atomics.js';
import { composites } from './composites.js';
import { cooperativeInstructions } from './cooperative.js';
import { extendedInstruction } from './glsl-std-450.js';
import { images } from './images.js';
import { matrices } from './matrices.js';
import { memory } from './memory.js';
import { rayInstructions } from './rays.js';
import { sampling } from './sampling.js';
import { stageInstructions } from './stages.js';
import { subgroups } from './subgroups.js';

export const handlers: Handlers = {
  ...arithmetic,
  ...atomics,
  ...composites,
  ...cooperativeInstructions,
  ...images,
  ...matrices,
  ...memory,
  ...pointerArithmetic,
  ...rayInstructions,
  ...sampling,
  ...stageInstructions,
  ...subgroups,
  ExtInst: extendedInstruction,
  ExtInstWithForwardRefsKHR: extendedInstruction,
  FunctionCall: call,
};
