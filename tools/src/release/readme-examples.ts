/**
 * Runs the examples in the READMEs of the packages that a project has installed, each in an empty folder of it.
 * A `ts` block is type-checked and run, a `sh` block is run, and a `text` block that comes next is what it must print.
 *
 *     npx tsx tools/src/release/readme-examples.ts PROJECT
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from '../build/packages.js';

const commands: Readonly<Record<string, readonly string[]>> = {
  ts: [process.execPath, 'example.js'],
  sh: ['bash', '-eo', 'pipefail', 'example.sh'],
};

interface Example {
  readonly folder: string;
  readonly language: string;
  readonly code: string;
  readonly output?: string;
}

function examplesOf(project: string, name: string): Example[] {
  const readme = readFileSync(join(project, 'node_modules/@tepui', name, 'README.md'), 'utf8');
  const blocks = [...readme.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));
  const examples = blocks.flatMap((block, index) => {
    if (!(block.language in commands)) return [];
    const next = blocks.at(index + 1);
    const output = next?.language === 'text' ? next.code : undefined;
    return { ...block, folder: join(project, 'readme', `${name}-${index + 1}`), output };
  });
  assert(examples.length > 0, `the README of @tepui/${name} has no example`);
  return examples;
}

function passes({ folder, language, output }: Example): boolean {
  const [command, ...args] = commands[language];
  try {
    const printed = execFileSync(command, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe', timeout: 60_000 });
    if (output !== undefined) assert.equal(printed, output);
    return true;
  } catch (error) {
    console.error(`${folder}: ${String(error)}`);
    return false;
  }
}

const project = resolve(process.argv[2]);
const examples = readdirSync(join(project, 'node_modules/@tepui')).flatMap((name) => examplesOf(project, name));
for (const { folder, language, code } of examples) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `example.${language}`), code);
}

// No `skipLibCheck`: our declarations are part of what is tested.
const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', lib: ['es2023'], types: ['node'] };
writeFileSync(join(project, 'readme/tsconfig.json'), JSON.stringify({ compilerOptions }));
execFileSync(join(root, 'node_modules/.bin/tsc'), { cwd: join(project, 'readme'), stdio: 'inherit' });

const passed = examples.filter(passes).length;
console.log(`${passed} of ${examples.length} README examples passed`);
process.exitCode = passed === examples.length ? 0 : 1;
