/** The manual's commands run, its snippets run and type-check, and its links lead somewhere. */
import { transformSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../../build/packages.js';
import { attempt, type CaseResult, type Suite } from '../suite.js';

const read = (page: string) => readFileSync(join(root, page), 'utf8');

function blocksOf(page: string, languages: readonly string[]): { language: string; code: string }[] {
  const blocks = [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));
  return blocks.filter(({ language }) => languages.includes(language));
}

function shell(command: string, cwd: string): string {
  const env = { ...process.env, BIN: join(root, 'packages/cli/bin') };
  const define = (name: string) => `${name}() { "${process.execPath}" "$BIN/${name}.js" "$@"; }\n`;
  const script = ['tepui', 'tepui-glslc', 'tepui-glslang'].map(define).join('') + command;
  return execFileSync('bash', ['-o', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A command with a placeholder in capitals cannot run, and `explore` does not end. Their flags must still exist. */
function checkCommand(command: string, folder: string): void {
  if (!/[ /][A-Z]{3,}\b|^tepui explore/.test(command)) {
    shell(command, folder);
    return;
  }
  const help = shell(`${/^tepui (?:db )?\w+/.exec(command)?.[0] ?? 'tepui'} --help`, folder);
  for (const flag of command.match(/(?<= )--?[a-z][\w-]*/g) ?? []) assert.match(help, new RegExp(` ${flag}[ ,]`));
}

function checkCommands(page: string, folder: string): CaseResult[] {
  const lines = blocksOf(page, ['sh']).flatMap(({ code }) => code.split('\n'));
  const commands = lines.flatMap((line) => /^(?:npm ci && )?(?:npx )?(tepui[ -].*?) *(?:#.*)?$/.exec(line)?.[1] ?? []);
  return commands.map((command) => attempt(`${page}: ${command}`, () => checkCommand(command, folder)));
}

/** A snippet that imports is a whole program. One whose first line is `// NAME.ts` can be imported by the next. */
function checkSnippets(page: string, folder: string): CaseResult[] {
  const programs = blocksOf(page, ['js', 'ts']).filter(({ code }) => /^import /m.test(code));
  return programs.map(({ language, code }, index) => {
    const name = /^\/\/ ([\w-]+)\.ts\n/.exec(code)?.[1] ?? `snippet-${index + 1}`;
    return attempt(`${page}: ${name}`, () => {
      if (language === 'ts') writeFileSync(join(folder, `${name}.ts`), code);
      writeFileSync(join(folder, `${name}.js`), transformSync(code, { loader: 'ts' }).code);
      execFileSync(process.execPath, [`${name}.js`], { cwd: folder, stdio: 'pipe' });
    });
  });
}

function checkTypes(project: string): void {
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', types: ['node'], skipLibCheck: true };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['pages/*/*.ts'] }));
  shell('node_modules/.bin/tsc >&2', project);
}

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function checkLinks(page: string): void {
  const prose = read(page).replace(/^```.*?^```$|`[^`]*`/gms, '');
  for (const [link, path, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    assert(existsSync(join(root, target)), `${link} leads nowhere`);
    if (anchor)
      assert(
        read(target)
          .match(/(?<=^#+ ).*/gm)
          ?.map(anchorOf)
          .includes(anchor),
        `${link} names no heading`,
      );
  }
}

export const manual: Suite = {
  name: 'manual',
  run({ scratch }) {
    writeFileSync(join(scratch, 'package.json'), '{ "type": "module" }');
    symlinkSync(join(root, 'node_modules'), join(scratch, 'node_modules'));
    const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
    const results = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page, index) => {
      const folder = join(scratch, 'pages', String(index));
      mkdirSync(folder, { recursive: true });
      symlinkSync(join(root, 'examples'), join(folder, 'examples'));
      const links = attempt(`${page}: links`, () => checkLinks(page));
      return [...checkCommands(page, folder), ...checkSnippets(page, folder), links];
    });
    return [...results, attempt('the types of the snippets', () => checkTypes(scratch))];
  },
};
