import {
  channelExpressions,
  earlyLowering,
  lowerSharedReference,
  lowerUboReference,
} from '@tepui/lowering-passes/glsl';
import { glslLanguage } from './glsl.js';
import type { Language } from './language.js';

/** GLSL with the passes on its IR, which only a pipeline of the caller's can use. */
export const glslWithPasses: Language = {
  ...glslLanguage,
  passes: [channelExpressions, lowerSharedReference, lowerUboReference],
  presets: new Map([['early-lowering', earlyLowering]]),
};
