import { stages, type Stage } from '@tepui/core';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { append, sharedOptions } from '../arguments.js';
import { cacheHelp, cacheSettings, type CacheFlags } from '../cache/settings.js';
import type { CompileFlags } from '../compile/flags.js';
import { stageSuffixes } from '../compile/stage-suffixes.js';
import { digestOfPlugins, loadPlugins } from '../plugins.js';

export function addDefine(text: string, earlier: CompileFlags['define'] = {}): CompileFlags['define'] {
  const [name, ...value] = text.split('=');
  return { ...earlier, [name]: value.length > 0 ? value.join('=') : '1' };
}

function addSpecialization(text: string, earlier: CompileFlags['spec'] = {}): CompileFlags['spec'] {
  const [, id, value] = /^(\d+)=(\S+)$/.exec(text) ?? ['', '', 'NaN'];
  if (value === 'true' || value === 'false') return { ...earlier, [Number(id)]: value === 'true' };
  if (Number.isNaN(Number(value))) throw new InvalidArgumentError('Expected ID=NUMBER, ID=true or ID=false.');
  return { ...earlier, [Number(id)]: /^(-?[1-9]\d*|0x[\da-f]+)$/i.test(value) ? BigInt(value) : Number(value) };
}

/** By its name, or as a file's extension spells it. */
function parseStage(text: string): Stage {
  const stage = stages.find((name) => name === text || stageSuffixes[name] === text);
  if (!stage) throw new InvalidArgumentError(`The stages are ${stages.join(', ')}.`);
  return stage;
}

/** The flags that say what to compile and how, which `tepui reduce` takes too. */
export function addInputOptions(command: Command): Command {
  const levels = ['0', '1', '2', '3'];
  return command
    .addOption(sharedOptions.target())
    .option('--stage <stage>', `where the sources' names do not say: ${stages.join(', ')}`, parseStage)
    .addOption(new Option('--api <api>', 'whose rules apply').choices(['opengl', 'vulkan']))
    .option('-D, --define <name[=value]>', 'define a macro', addDefine)
    .option('-I, --include <dir>', 'a folder to search for #include files', append)
    .addOption(new Option('-O, --optimize <level>', '0 runs only the passes that the target needs').choices(levels))
    .addOption(sharedOptions.fastMath())
    .option('--entry <name>', 'the entry point of a SPIR-V module')
    .option('--spec <id=value>', 'set a specialization constant', addSpecialization)
    .addOption(sharedOptions.targetOptions())
    .addOption(sharedOptions.passes())
    .addOption(sharedOptions.plugin());
}

const glslangHint = "error: unknown option '-V'\nnote: for Vulkan's SPIR-V, give --api vulkan --target spirv";

export function addCompileCommand(program: Command): void {
  const forms = ['asm', 'bin', 'elf', 'nir', 'glsl-ir', 'reflection'];
  const environments = ['vulkan1.0', 'vulkan1.1', 'vulkan1.2', 'vulkan1.3', 'vulkan1.4'];
  addInputOptions(program.command('compile'))
    .description('compile GLSL, SPIR-V, NIR text or .shader_test files as one program')
    .argument('[file...]', 'the sources; - is standard input')
    .addOption(new Option('--emit <form>', 'asm by default, or bin with -o').choices(forms))
    .option('-o, --output <file>', 'where to write; binaries of several stages go to FILE.vert.EXT and so on')
    .addOption(new Option('--target-env <env>', 'the Vulkan that the SPIR-V is for').choices(environments))
    .option('-g, --debug-info', 'put the source and its line numbers in the SPIR-V')
    .option('--stats', 'print statistics of the code')
    .option('--json', 'print the result, or the diagnostics, as JSON')
    .addOption(new Option('-E, --preprocess', 'only preprocess').conflicts(['emit', 'json', 'stats']))
    .option('--print-after <name>', 'print the IR after a pass or a back-end phase, or all that change it', append)
    .option('--time-passes', 'print the time that each pass took')
    .addOption(sharedOptions.validate())
    .option('--verify', 'run the program on the interpreter after each pass, and name one that changes its results')
    .option('--batch', 'answer requests, one JSON object a line, until standard input ends')
    .addOption(sharedOptions.jobs('with --batch: answer so many requests at once, each as soon as it is done'))
    .addOption(new Option('--watch', 'compile again when a source or an included file changes').conflicts('batch'))
    .option('--cache-dir <dir>', cacheHelp.dir)
    .option('--cache-size <size>', cacheHelp.size)
    .addOption(new Option('-V').hideHelp())
    .on('option:V', () => program.error(glslangHint))
    .action(compileFiles);
}

const batchFlags = ['batch', 'plugin', 'jobs', 'cacheDir', 'cacheSize'];

function checkUsage(files: string[], flags: CompileFlags, command: Command): void {
  const given = Object.keys(flags).filter((name) => command.getOptionValueSource(name) === 'cli');
  if (flags.batch && (files.length > 0 || given.some((name) => !batchFlags.includes(name)))) {
    command.error(
      "error: --batch takes no files, and no flag but --plugin, --jobs and the cache's: each request has its own options",
    );
  }
  if (!flags.batch && files.length === 0) command.error('error: name a file to compile, or - for standard input');
  if (!flags.batch && flags.jobs) command.error('error: --jobs needs --batch, since the files are one program');
  if (flags.watch && [...files, flags.targetOptions].includes('-'))
    command.error('error: --watch cannot watch standard input');
}

async function compileFiles(files: string[], given: CompileFlags & CacheFlags, command: Command): Promise<void> {
  checkUsage(files, given, command);
  const target = chooseTarget(given, command);
  const loaded = await loadPlugins(command);
  const cache = cacheSettings(given);
  const flags = { ...given, target, cache: cache && { ...cache, salt: await digestOfPlugins(loaded) } };
  if (flags.batch)
    await (await import('../batch/run.js')).runBatch({ plugins: loaded.urls, cache: flags.cache }, flags.jobs);
  else if (flags.watch) await (await import('../compile/watch.js')).runWatch(files, flags, loaded);
  else await (await import('../compile/run.js')).runCompile(files, flags, loaded);
}

function chooseTarget({ target, output = '', targetEnv, debugInfo }: CompileFlags, command: Command): string {
  const needsSpirv = targetEnv !== undefined || debugInfo;
  if (command.getOptionValueSource('target') !== 'cli') return needsSpirv || /\.spv$/i.test(output) ? 'spirv' : target;
  if (needsSpirv && target !== 'spirv') command.error('error: --target-env and -g are only for the target spirv');
  return target;
}
