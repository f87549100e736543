/** CMake and Meson build `examples/builds` with our commands, and a changed header rebuilds only what includes it. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { root } from '../../build/packages.js';
import { attempt, spirvTool, type CaseResult, type Suite } from '../suite.js';

interface BuildSystem {
  readonly name: string;
  readonly command: string;
  /** Runs in the source folder, and makes the folder `out` for Ninja. */
  readonly configure: readonly string[];
  /** Leaves the modules in `out`, if the build does not. */
  readonly extract?: string;
  /** Matches the name of what our command writes, and captures the shader's. */
  readonly product: RegExp;
}

const systems: readonly BuildSystem[] = [
  { name: 'CMake', command: 'tepui-glslc', configure: ['cmake', '-GNinja', '-Bout'], product: /^(\w+)\.\w+\.spv$/ },
  {
    name: 'Meson',
    command: 'tepui-glslang',
    configure: ['meson', 'setup', 'out'],
    extract: './dump',
    product: /^(\w+)\.h$/,
  },
];

const modules = ['count.comp.spv', 'scale.comp.spv', 'white.frag.spv'];
const includers = { 'values.h': ['scale'], 'size.h': ['count', 'scale'] };

function check({ name, command, configure, extract, product }: BuildSystem, scratch: string): CaseResult[] {
  // The space has to be escaped in the dependency files.
  const source = join(scratch, `with ${name}`);
  const [out, bin] = [join(source, 'out'), join(source, 'bin')];
  cpSync(join(root, 'examples/builds'), source, { recursive: true });
  mkdirSync(bin);
  symlinkSync(join(root, `packages/cli/bin/${command}.js`), join(bin, command));
  const env = { ...process.env, PATH: [bin, process.env.PATH].join(delimiter) };
  const run = (cwd: string, [program, ...args]: readonly string[]) =>
    execFileSync(program, args, { cwd, env, stdio: 'pipe' });

  const stamps = () =>
    readdirSync(out, { recursive: true, encoding: 'utf8' }).flatMap((file) => {
      const shader = product.exec(basename(file))?.[1];
      return shader ? [[shader, statSync(join(out, file)).mtimeMs] as const] : [];
    });
  const expectRebuilt = (expected: readonly string[]) => {
    const before = new Map(stamps());
    run(out, ['ninja']);
    const rebuilt = stamps().filter(([shader, time]) => before.get(shader) !== time);
    assert.deepEqual(rebuilt.map(([shader]) => shader).sort(), expected);
  };

  return [
    attempt(`${name}: builds valid modules`, () => {
      run(source, configure);
      expectRebuilt(['count', 'scale', 'white']);
      if (extract) run(out, [extract]);
      for (const module of modules) run(out, [spirvTool('spirv-val'), '--target-env', 'vulkan1.2', module]);
    }),
    attempt(`${name}: no change rebuilds nothing`, () => expectRebuilt([])),
    ...Object.entries(includers).map(([header, expected]) =>
      attempt(`${name}: a change to ${header} rebuilds ${expected.join(' and ')}`, () => {
        appendFileSync(join(source, 'include', header), '// changed\n');
        expectRebuilt(expected);
      }),
    ),
  ];
}

export const builds: Suite = {
  name: 'builds',
  run: ({ scratch }) => systems.flatMap((system) => check(system, scratch)),
};
