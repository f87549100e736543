/** The instructions of extensions that need nothing else of the back end. */
import { numericType } from '@tepui/core';
import { scopeOperand, type Intrinsics } from './intrinsic.js';

export const extensionIntrinsics: Intrinsics = {
  begin_invocation_interlock: (e) => e.effect('BeginInvocationInterlockEXT'),
  end_invocation_interlock: (e) => e.effect('EndInvocationInterlockEXT'),
  shader_clock: (e, { data: { scope } }) => {
    e.module.require('ShaderClockKHR');
    return e.append('ReadClockKHR', e.types.numeric(numericType('uint', 2)), [scopeOperand(e, scope)]);
  },
};
