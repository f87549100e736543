import { describe, expect, it } from 'vitest';
import { cleanUp, lowerUboVec4 } from '../../index.js';
import { shaderOf, transform } from '../../test-support/run-pass.js';

/** Loads at `(i & 3) * stride + start`, and stores every component where the comparison of the two runs sees it. */
function lowered({ stride, start, components, bitSize = 32 }) {
  const stores = Array.from({ length: components }, (_, i) => {
    const at = `%at${i}:32 = const ${8 * i}`;
    return `${at}\n%c${i}:${bitSize} = mov %x.${'xyzw'[i]}\nstore_ssbo %c${i}, %results, %at${i} {align=8}`;
  });
  const body = `
    %zero:32 = const 0
    %three:32 = const 3
    %stride:32 = const ${stride}
    %start:32 = const ${start}
    %index:32 = iand %i, %three
    %scaled:32 = imul %index, %stride
    %offset:32 = iadd %scaled, %start
    %buffer:32 = resource_index %zero {binding=1}
    %results:32 = resource_index %zero {resource=storage-buffer}
    %x:${bitSize}x${components} = load_ubo %buffer, %offset {align=${bitSize / 8}}
    ${stores.join('\n')}`;
  const text = transform([...cleanUp(), lowerUboVec4(), ...cleanUp()], shaderOf(body));
  return [...text.matchAll(/:(\w+) = load_ubo_vec4[^{\n]*(?:\{component=(\d))?/g)].map(
    ([, shape, component = 0]) => `${shape}@${component}`,
  );
}

describe('lower-ubo-vec4', () => {
  it('reads only the words that it needs, where it knows their place in the slot', () => {
    expect(lowered({ stride: 16, start: 24, components: 2 })).toEqual(['32x2@2']);
    expect(lowered({ stride: 0, start: 28, components: 3 })).toEqual(['32@3', '32x2@0']);
    expect(lowered({ stride: 16, start: 8, components: 4, bitSize: 64 })).toEqual(['32x2@2', '32x4@0', '32x2@0']);
    expect(lowered({ stride: 16, start: 14, components: 3, bitSize: 16 })).toEqual(['32@3', '32@0']);
  });

  it.each([8, 16, 32, 64])('picks %i-bit components from whole slots, where it does not', (bitSize) => {
    const loads = lowered({ stride: (3 * bitSize) / 8, start: 8, components: 3, bitSize });
    expect(new Set(loads)).toEqual(new Set(['32x4@0']));
  });
});
