import { expect, test } from 'vitest';
import { withConstantBindings } from './constant-bindings.js';

const rewrite = (source) => withConstantBindings(source).toString();
const load = (text) => import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(text)}`);

test('a function can still be called before its declaration, and keeps its name', async () => {
  const text = rewrite(
    'var early = twice(4);\nfunction twice(x) { return 2 * x; }\nexport { early, twice as double };',
  );
  expect(text).not.toMatch(/\bvar\b|function twice/);
  const { early, double } = await load(text);
  expect([early, double(5), double.name]).toEqual([8, 10, 'twice']);
});

test('a variable that changes in any way stays one', async () => {
  const source = `var a = 0; var b = 0; var c = 0; var d = 0; var e; var fixed = { n: 0 };
    function step() { a++; b += 2; [c] = [3]; for (d of [4]); e ??= 5; fixed.n = 6; return [a, b, c, d, e, fixed.n]; }
    export { step };`;
  expect(rewrite(source)).toContain('const fixed');
  expect((await load(rewrite(source))).step()).toEqual([1, 2, 3, 4, 5, 6]);
});

test('imports of our own modules are merged, and others are left alone', () => {
  const outside = 'import { live } from "other";';
  const text = rewrite(`import { x } from "@tepui/nir";\nimport { x as x2, y } from "@tepui/nir";\n${outside}`);
  expect(text.match(/@tepui\/nir/g)).toHaveLength(1);
  expect(text).toContain('const x2 = x$imported;');
  expect(text).toContain(outside);
});

test('an export that changes is refused', () => {
  expect(() => rewrite('var n = 0; function next() { n++; } export { n, next };')).toThrow(
    /'n' is exported and assigned/,
  );
});
