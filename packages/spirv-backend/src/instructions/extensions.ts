/** The instructions of extensions that need nothing else of the back end. */
import { numericType } from '@tepui/core';
import { loadWhole, storeWhole } from '../function/abstract-values.js';
import { scopeOperand, type Intrinsics } from './intrinsic.js';

export const extensionIntrinsics: Intrinsics = {
  copy_abstract: (e, instr) => storeWhole(e, instr.src(0), loadWhole(e, instr.src(1))),
  begin_invocation_interlock: (e) => e.effect('BeginInvocationInterlockEXT'),
  end_invocation_interlock: (e) => e.effect('EndInvocationInterlockEXT'),
  shader_clock: (e, { data: { scope } }) => {
    e.module.require('ShaderClockKHR');
    return e.append('ReadClockKHR', e.types.numeric(numericType('uint', 2)), [scopeOperand(e, scope)]);
  },
};
