import { parseShader, printShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import { optCse } from './opt-cse.js';

it('keeps two registers of one shape apart', () => {
  const shader = parseShader('nir 1\nshader compute vulkan\nfunction @main() {\n%a:32 = decl_reg\n%b:32 = decl_reg\n}');
  optCse().run([shader], { isLegal: () => true });
  expect(printShader(shader).match(/decl_reg/g)).toHaveLength(2);
});
