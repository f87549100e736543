/** The programs of the corpus's `projects/`, each with the flags that its project compiles it with. */
import type { CompileOptions } from '@tepui/compiler';
import type { SpirvEnv } from '@tepui/spirv-backend';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A line of `programs.jsonl`. */
interface Line {
  readonly project: string;
  readonly files: readonly string[];
  readonly stages: readonly string[];
  readonly api: 'opengl' | 'vulkan';
  readonly env?: SpirvEnv;
  readonly entry?: string;
  readonly defines?: Readonly<Record<string, string>>;
  readonly include?: readonly string[];
}

export interface ProjectProgram {
  /** A file may be compiled in several ways, so this ends in the number of its line. */
  readonly name: string;
  readonly env: SpirvEnv;
  readonly options: () => CompileOptions;
  /** How glslc compiles it, if it is Vulkan GLSL. */
  readonly glslc?: { readonly folder: string; readonly flags: readonly string[] };
}

export function projectPrograms(corpus: string): ProjectProgram[] {
  const lines = readFileSync(join(corpus, 'projects/programs.jsonl'), 'utf8').trim().split('\n');
  return lines.map((text, index) => {
    const line = JSON.parse(text) as Line;
    const { project, files, env = 'vulkan1.1' } = line;
    const folder = join(corpus, 'projects', project);
    const options = () => optionsOf(line, folder);
    const isVulkanGlsl = line.api === 'vulkan' && !/\.spv(asm)?$/.test(files[0]);
    const glslc = isVulkanGlsl ? { folder, flags: glslcFlags(line, env) } : undefined;
    return { name: `projects/${project}/${files[0]}:${index + 1}`, env, options, glslc };
  });
}

/** Some of glslang's tests leave their bindings and locations to it. */
function glslcFlags({ files, stages, defines = {}, include = [] }: Line, env: SpirvEnv): string[] {
  return [
    `--target-env=${env}`,
    `-fshader-stage=${stages[0]}`,
    '-fauto-bind-uniforms',
    '-fauto-map-locations',
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ...include.map((folder) => `-I${folder}`),
    files[0],
  ];
}

function optionsOf({ files, stages, api, env, entry, defines, include = [] }: Line, folder: string): CompileOptions {
  const sources = files.map((file, i) => ({
    // The stage is given as the extension of a file that holds it.
    name: file.endsWith('.spvasm') || file.endsWith(`.${stages[i]}`) ? file : `${file}.${stages[i]}`,
    bytes: readFileSync(join(folder, file)),
  }));
  const includeFile = (path: string, from: string) => {
    const name = [dirname(from), ...include]
      .map((base) => join(base, path))
      .find((file) => existsSync(join(folder, file)));
    return name === undefined ? undefined : { name, text: readFileSync(join(folder, name), 'utf8') };
  };
  return { sources, api, entryPoint: entry, defines, include: includeFile, target: 'spirv', targetOptions: { env } };
}
