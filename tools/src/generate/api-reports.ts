/**
 * Writes a report of each stable entry's interface to its package's `api/`, so that a change to one shows in review. It
 * reads the built declarations. With `--check` it writes nothing, and fails if a report is stale. Either way it fails
 * on a leaked type, and on an internal name that another package uses.
 *
 *     npm run api [-- --check]
 */
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import ts from 'typescript';
import { isUnstable, readPackages, root } from '../build/packages.js';
import { sourceProgram } from '../build/source-program.js';
import { findInternalsInUse } from './api-internals.js';
import { findLeakedTypes } from './api-leaks.js';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [], skipLibCheck: true };
const silent = { default: { logLevel: ExtractorLogLevel.None } };

function configOf(folder: string, subpath: string, declarations: string): ExtractorConfig {
  const reportFolder = join(folder, 'api');
  mkdirSync(reportFolder, { recursive: true });
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: declarations,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [declarations] } },
      apiReport: {
        enabled: true,
        reportFileName: basename(join(folder, subpath)),
        reportFolder,
        reportTempFolder: join(root, '.cache/api'),
        // Such as the table behind `keyof typeof table`. A subpath would repeat the types of the main entry.
        includeForgottenExports: subpath === '.',
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}

const packages = readPackages();
const configs = packages.flatMap(({ folder, types }) =>
  [...types]
    .filter(([subpath]) => !isUnstable(subpath))
    .map(([subpath, declarations]) => configOf(folder, subpath, declarations)),
);
const additionalEntryPoints = configs.map(({ mainEntryPointFilePath }) => mainEntryPointFilePath);
const compilerState = CompilerState.create(configs[0], { additionalEntryPoints });
const results = configs.map((config) =>
  Extractor.invoke(config, {
    compilerState,
    localBuild: !check,
    printApiReportDiff: check,
    messageCallback: (message) => (message.handled ||= message.logLevel === ExtractorLogLevel.Info),
  }),
);
if (results.some(({ succeeded }) => !succeeded)) {
  console.error('If the change of interface is meant, run `npm run api` and commit the reports.');
  process.exitCode = 1;
}

const declarations = ts.createProgram(
  additionalEntryPoints,
  ts.convertCompilerOptionsFromJson(compilerOptions, root).options,
);
const folders = [...packages.map(({ folder }) => folder), join(root, 'tools')];
const sources = folders.flatMap((folder) =>
  ts.sys.readDirectory(join(folder, 'src'), ['.ts'], ['**/*.test.ts', '**/test-support']),
);
for (const fault of [
  ...findLeakedTypes(declarations, additionalEntryPoints),
  ...findInternalsInUse(sourceProgram(sources), folders),
]) {
  console.error(`error: ${fault}`);
  process.exitCode = 1;
}
