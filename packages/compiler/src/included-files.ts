import { CompileError, type Api } from '@tepui/core';
import { languageOf } from './languages/detect.js';
import { glslLanguage, preprocess } from './languages/glsl.js';
import type { CompileOptions } from './options.js';

/** What `compile(options)` would get from `include`, in order, as data that is the same on every machine. */
export function includedFiles(options: CompileOptions): unknown[] {
  const sources = options.sources.filter((source) => languageOf(source) === 'glsl');
  if (sources.length === 0 || !options.include) return [];
  const preprocessed = (api: Api) =>
    record(options, (include) => sources.forEach((source) => preprocess(source, { ...options, api, include })));
  if (options.api) return preprocessed(options.api);

  // `#ifdef VULKAN` can choose what is included, and then it takes the whole front end to find out the API.
  try {
    const [opengl, vulkan] = [preprocessed('opengl'), preprocessed('vulkan')];
    if (JSON.stringify(opengl) === JSON.stringify(vulkan)) return opengl;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
  const separable = sources.length < options.sources.length || options.separable;
  return record(options, (include) => glslLanguage.read(sources, { ...options, separable, include }));
}

function record({ include }: CompileOptions, run: (recording: CompileOptions['include']) => unknown): unknown[] {
  const files: unknown[] = [];
  const ids: (string | undefined)[] = [undefined];
  run((path, from, angled) => {
    const file = include?.(path, from, angled);
    // An id may be an inode's number, which differs between machines. So record only which files share one.
    if (!ids.includes(file?.id)) ids.push(file?.id);
    files.push(file && [file.name, file.text, ids.indexOf(file.id)]);
    return file;
  });
  return files;
}
