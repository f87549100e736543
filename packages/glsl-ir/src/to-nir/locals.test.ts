import { describe, expect, it } from 'vitest';
import { run, translate } from './test-support/run-glsl.js';

describe('a local that is set whole', () => {
  it('needs no variable unless another block names it, or a part of it is written', () => {
    const { entry } = translate(`#version 450
      layout(local_size_x = 1) in;
      buffer B { float x; };
      void main() {
        float plain = x;
        plain *= 2.0;
        vec2 patched = vec2(plain);
        patched.y = 1.0;
        float later = patched.x;
        if (x > 0.0) { float inner = later; x = inner; }
      }`);
    expect(entry.locals.map(({ name }) => name)).toEqual(['patched', 'later']);
  });

  it.each([
    ['a branch that is not taken', 'int x = one; if (zero > 0) x = 5; put(x);', [1]],
    ['a short circuit', 'int x = one; zero > 0 && (x = 5) > 0; put(x);', [1]],
    ['the trips of a loop', 'int x = one; for (int i = 0; i < 3; i++) { put(x); x *= 2; }', [1, 2, 4]],
    ['a block that ends in a jump', 'int x; while (true) { x = one + 6; break; } put(x);', [7]],
    ['a fall into the next case', 'switch (one) { case 1: int x = one + 2; case 2: put(x); }', [3]],
    [
      'a write between finding a part and storing it',
      'ivec2 v = ivec2(0); v.y = (v = ivec2(4, 5)).x; put(v.x); put(v.y);',
      [4, 4],
    ],
    ['being taken as columns', 'mat2 m = mat2(one, 2, 3, 4); m *= 2.0; put(m[one].x);', [6]],
  ])('keeps its value across %s', (_, body, values) => {
    expect(run(body)).toEqual(values);
  });

  it('may hold an index that is out of bounds', () => {
    expect(run('int i = 7; mat2 m = mat2(one); put((m + m)[i][i]);')).toHaveLength(1);
  });
});
