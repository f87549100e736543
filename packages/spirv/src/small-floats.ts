/** How SPIR-V declares each float that is not IEEE 754's. */
import type { SmallFloat } from '@tepui/core';
import type { Enumerant } from './grammar.js';

export const smallFloatEncodings: Readonly<Record<SmallFloat, Enumerant<'FPEncoding'>>> = {
  bfloat16: 'BFloat16KHR',
  e5m2: 'Float8E5M2EXT',
  e4m3: 'Float8E4M3EXT',
};
