import { join } from 'node:path';
import ts from 'typescript';
import { root } from './packages.js';

/** One TypeScript program over source files of any of the packages, and all that they import. */
export function sourceProgram(files: readonly string[], more: ts.CompilerOptions = {}): ts.Program {
  const config: unknown = ts.readConfigFile(join(root, 'tsconfig.base.json'), (path) => ts.sys.readFile(path)).config;
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  return ts.createProgram(files, {
    ...options,
    ...more,
    types: ['node'],
    typeRoots: [join(root, 'node_modules/@types')],
  });
}
