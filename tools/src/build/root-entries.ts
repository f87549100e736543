/**
 * An install by git URL gets one package, `tepui`, with ours hidden inside it. So that a program can still reach them,
 * this writes a module for each of their exports: `tepui/nir/math` stands for `@tepui/nir/math`.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { readPackages, root } from './packages.js';

const output = join(root, 'tools/entry/dist');
rmSync(output, { recursive: true, force: true });
for (const { name, types } of readPackages()) {
  for (const subpath of types.keys()) {
    const module = posix.join(name, subpath);
    const stem = join(output, module.replace('@tepui/', ''));
    mkdirSync(dirname(stem), { recursive: true });
    for (const extension of ['.js', '.d.ts']) writeFileSync(stem + extension, `export * from '${module}';\n`);
  }
}
