import { compile, parseShaderTest, passCatalogue, type CompileOptions } from '@tepui/compiler';
import { mailboxes, reviewMail } from './mail.js';
import { glslShaders, nirShaders, shaderTests, sourceOf, spirvAssembly, spirvModules, type Sample } from './samples.js';

/** A kind of file that Tepui reads. */
export interface Format {
  readonly name: string;
  samples(): Sample[];
  /** Reads the input, and compiles what it holds. */
  use(input: Sample, target: string): void | Promise<void>;
  /** `use` runs for each of these; by default, for `rdna3` and `spirv`. */
  readonly targets?: readonly string[];
}

function compileAlone(input: Sample, target: string, options?: Partial<CompileOptions>): void {
  compile({ sources: [sourceOf(input)], separable: true, target, ...options });
}

function pipelines(): Sample[] {
  const { passes, presets } = passCatalogue();
  return [...passes.map(({ name }) => name), ...presets.keys()]
    .flatMap((name) => [`${name}, default`, `default,\nrepeat(opt-dce, ${name})`])
    .map((content) => ({ name: 'pipeline.txt', content }));
}

const pipelineSubject = {
  name: 'subject.frag',
  content: `#version 450
    uniform sampler2D image; uniform int count; in vec2 place; out vec4 color;
    vec4 tap(int i) { return texture(image, place / float(i % 3)); }
    void main() { for (int i = 0; i < count; i++) color += tap(i); }`,
};

export const formats: readonly Format[] = [
  { name: 'glsl', samples: glslShaders, use: compileAlone },
  { name: 'spirv', samples: spirvModules, use: compileAlone },
  { name: 'spirv-assembly', samples: spirvAssembly, use: compileAlone },
  { name: 'nir', samples: nirShaders, use: compileAlone },
  {
    name: 'pipeline',
    samples: pipelines,
    use: ({ content }, target) => compileAlone(pipelineSubject, target, { passes: String(content) }),
  },
  {
    name: 'shader-test',
    samples: shaderTests,
    use({ name, content }, target) {
      const { sources, separable } = parseShaderTest(String(content), name);
      compile({ sources, separable, target });
    },
  },
  { name: 'mail', samples: mailboxes, use: reviewMail, targets: ['review'] },
];
