import { parseShader } from '@tepui/nir';
import { expect, it } from 'vitest';
import { lowerOutputsToTemporaries } from './lower-outputs-to-temporaries.js';

it('copies nothing to an output whose accesses are already lowered', () => {
  const shader = parseShader(
    'nir 1\nshader vertex vulkan\nvar output @o: float\nfunction @main() {\n%d = deref_var @o\n}',
  );
  expect(lowerOutputsToTemporaries().run([shader], { isLegal: () => true })).toBe(false);
});
