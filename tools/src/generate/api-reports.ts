/**
 * Writes a report of each export's interface to its package's `api/`, so that a change to one shows in review. It
 * reads the built declarations. With `--check` it writes nothing, and fails if a report is stale.
 *
 *     npm run api [-- --check]
 */
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readPackages, root } from '../build/packages.js';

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
        // A type that an export mentions is part of the interface too. A subpath would repeat those of the main entry.
        includeForgottenExports: subpath === '.',
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}

const configs = readPackages().flatMap(({ folder, types }) =>
  [...types].map(([subpath, declarations]) => configOf(folder, subpath, declarations)),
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
