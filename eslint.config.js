import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The packages that run in a browser, lowest layer first. */
const portable = [
  'core',
  'nir',
  'glsl-ir',
  'spirv',
  'spirv-frontend',
  'lowering-passes',
  'gpu-isa-backend',
  'spirv-backend',
  'compiler',
  'simulator',
  'debug',
];
const below = (name) => portable.slice(0, portable.indexOf(name));

const mayImport = {
  core: [],
  nir: ['core'],
  'glsl-ir': ['core', 'nir'],
  spirv: ['core'],
  'spirv-frontend': ['core', 'nir', 'spirv'],
  'lowering-passes': ['core', 'nir', 'glsl-ir'],
  'gpu-isa-backend': ['core', 'nir', 'lowering-passes'],
  'spirv-backend': ['core', 'nir', 'spirv', 'lowering-passes'],
  compiler: below('compiler'),
  simulator: below('simulator'),
  debug: below('debug'),
  'shader-runner': portable,
  'shader-db': [...portable, 'shader-runner'],
  'patch-review-bot': ['core', 'shader-db'],
  explorer: portable,
  cli: ['*'],
  tools: ['*'],
};
const depConstraints = Object.entries(mayImport).map(([sourceTag, onlyDependOnLibsWithTags]) => ({
  sourceTag,
  onlyDependOnLibsWithTags,
}));

const tests = ['**/*.test.ts', '**/test-support/**'];

const nodeModules = { group: ['node:*'], message: 'This package runs in browsers.' };

const unstable = { regex: '^@tepui/.*/unstable(/|$)', message: 'Use only what an outside team should.' };

/** No relative import may leave the folder. */
function publicExportsOnly(folder) {
  const message = 'Import by package name: this folder may use only what an outside team could.';
  return [0, 1, 2].map((depth) => ({
    files: [`${folder}/${'*/'.repeat(depth)}*.ts`],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [nodeModules, unstable, { regex: `^(\\.\\./){${depth + 1}}`, message }] },
      ],
    },
  }));
}

/** An emulator judges the compiler, so of its target's folder it may import only the facts about the instruction set. */
function onlyTheInstructionSet(folder) {
  const message = 'An emulator shares only isa/ with the compiler.';
  const packages = { regex: '^@tepui/(?!core$)', message };
  return [0, 1].map((depth) => ({
    files: [`${folder}/${'*/'.repeat(depth)}*.ts`],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [nodeModules, packages, { regex: `^(\\.\\./){${depth + 1}}(?!isa/)`, message }] },
      ],
    },
  }));
}

export default defineConfig(
  { ignores: ['**/dist/', '**/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints, allowCircularSelfDependency: true, checkDynamicDependenciesExceptions: ['@tepui/.*'] },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      eqeqeq: 'error',
    },
  },
  {
    files: portable.map((name) => `packages/${name}/src/**`),
    ignores: [...tests, 'packages/compiler/src/node.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [nodeModules] }],
    },
  },
  { files: [...tests, '**/*.{js,cjs}'], extends: [tseslint.configs.disableTypeChecked] },
  {
    // The commands start as CommonJS, which spares Node its loader of ES modules.
    files: ['packages/cli/bin/*.js', 'tools/entry/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: { require: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off', '@nx/enforce-module-boundaries': 'off' },
  },
  {
    files: ['examples/**'],
    rules: {
      // The examples are no project of the workspace, so they have no layer.
      '@nx/enforce-module-boundaries': 'off',
      'no-restricted-imports': [
        'error',
        { patterns: [unstable, { regex: '/(packages|tools)/', message: 'Import by package name.' }] },
      ],
    },
  },
  publicExportsOnly('packages/gpu-isa-backend/src/vc4'),
  publicExportsOnly('packages/gpu-isa-backend/src/i965'),
  onlyTheInstructionSet('packages/gpu-isa-backend/src/*/emulator'),
);
