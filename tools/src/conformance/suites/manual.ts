/** The manual's commands and snippets run and print what it shows, its snippets type-check, and its links hold. */
import { transformSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root } from '../../build/packages.js';
import { blocksOf, writeFiles, type Block } from '../../generate/page-blocks.js';
import { references } from '../../generate/references.js';
import { attempt, type CaseResult, type Suite } from '../suite.js';

const read = (page: string) => readFileSync(join(root, page), 'utf8');

const commandNames = ['tepui', 'tepui-glslc', 'tepui-glslang'];

/** Runs a line in a page's folder. The commands are on its path, as they are under `npx`. */
function shell(command: string, cwd: string): string {
  const env = { ...process.env, PATH: [join(cwd, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter) };
  return execFileSync('bash', ['-o', 'pipefail', '-c', command], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A command with a placeholder in capitals cannot run, and `explore` does not end. Their flags must still exist. */
function checkCommand(command: string, folder: string, output?: string): void {
  if (!/[ /][A-Z]{3,}\b|^tepui explore/.test(command)) {
    if (output === undefined) shell(command, folder);
    // What a page shows may be an error.
    else assert.equal(shell(`${command} 2>&1 || true`, folder), output);
    return;
  }
  const help = shell(`${/^tepui(?: db)?[ -]\w+/.exec(command)?.[0] ?? 'tepui'} --help`, folder);
  for (const flag of command.match(/(?<= )--?[a-z][\w-]*/g) ?? []) assert.match(help, new RegExp(` ${flag}[ ,]`));
}

function checkCommands(page: string, blocks: readonly Block[], folder: string): CaseResult[] {
  const pattern = /^(?:npm ci && )?(?:npx )?((?:tepui[ -]|make\b).*?) *(?:#.*)?$/gm;
  return blocks
    .filter(({ language }) => language === 'sh')
    .flatMap(({ code, output }) =>
      [...code.matchAll(pattern)].map(([, command]) =>
        attempt(`${page}: ${command}`, () => checkCommand(command, folder, output)),
      ),
    );
}

/** A snippet that imports is a whole program. It is saved under the name in its first line, for others to use. */
function savePrograms(blocks: readonly Block[], folder: string): { name: string; output?: string }[] {
  const programs = blocks.filter(({ language, code }) => ['js', 'ts'].includes(language) && /^import /m.test(code));
  return programs.map(({ language, code, file, output }, index) => {
    const name = file?.replace(/\.\w+$/, '') ?? `snippet-${index + 1}`;
    if (language === 'ts') writeFileSync(join(folder, `${name}.ts`), code);
    writeFileSync(join(folder, `${name}.js`), transformSync(code, { loader: 'ts' }).code);
    return { name, output };
  });
}

/** Follows a page in an empty folder, in which only `examples/` and the commands are at hand. */
function followPage(page: string, folder: string): CaseResult[] {
  mkdirSync(join(folder, 'bin'), { recursive: true });
  for (const name of commandNames) symlinkSync(join(root, `packages/cli/bin/${name}.js`), join(folder, 'bin', name));
  symlinkSync(join(root, 'examples'), join(folder, 'examples'));
  const blocks = blocksOf(read(page));
  writeFiles(blocks, folder);
  const programs = savePrograms(blocks, folder);
  // A unit test runs the commands of a page whose listings `npm run docs` writes.
  const commands = page in references ? [] : checkCommands(page, blocks, folder);
  const runs = programs.map(({ name, output }) =>
    attempt(`${page}: ${name}`, () => {
      const printed = shell(`node ${name}.js`, folder);
      if (output !== undefined) assert.equal(printed, output);
    }),
  );
  return [...commands, ...runs];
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
    const results = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page, index) => [
      ...followPage(page, join(scratch, 'pages', String(index))),
      attempt(`${page}: links`, () => checkLinks(page)),
    ]);
    return [...results, attempt('the types of the snippets', () => checkTypes(scratch))];
  },
};
