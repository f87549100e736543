/**
 * Writes each package's `dist/types`. It runs on every install from source, so it does the least that it can: one
 * program for all packages, no type check, and only the files that an export leads to. A member
 * marked `@internal` is left out: only its own package may use it.
 */
import { rmSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { readPackages, type Package } from './packages.js';
import { sourceProgram } from './source-program.js';

function declarationOf(program: ts.Program, file: string): string {
  const source = program.getSourceFile(file);
  if (!source) throw new Error(`${file} does not exist`);
  let text = '';
  const { diagnostics } = program.emit(source, (_, written) => (text = written));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  return text;
}

function writeDeclarations(program: ts.Program, { folder, entries }: Package): void {
  const output = join(folder, 'dist/types');
  rmSync(output, { recursive: true, force: true });
  const files = new Set(entries);
  for (const file of files) {
    const text = declarationOf(program, file);
    ts.sys.writeFile(join(output, relative(join(folder, 'src'), file).replace(/\.ts$/, '.d.ts')), text);
    // TypeScript's scanner overlooks `export * as name from`.
    for (const { fileName } of ts.preProcessFile(text.replaceAll(/^export \* as \w+/gm, 'export *')).importedFiles) {
      if (!fileName.startsWith('.')) continue;
      const imported = resolve(dirname(file), fileName).replace(/\.js$/, '.ts');
      if (relative(folder, imported).startsWith('..')) {
        throw new Error(`${file} has a type from ${imported}, which that package does not export`);
      }
      files.add(imported);
    }
  }
}

const packages = readPackages();
const program = sourceProgram(
  packages.flatMap(({ entries }) => entries),
  { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, stripInternal: true },
);
for (const each of packages) writeDeclarations(program, each);
