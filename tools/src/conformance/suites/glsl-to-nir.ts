/** Real programs reach NIR that validates, and that prints and parses back unchanged, by both lowering routes. */
import { parseShaderTest } from '@tepui/compiler/piglit';
import { Pipeline } from '@tepui/core';
import { compileGlslProgram, glslToNir, type GlslLinkOptions, type GlslOptions, type GlslSource } from '@tepui/glsl-ir';
import { glslIr, treeOf, type GlslShader } from '@tepui/glsl-ir/unstable';
import { earlyLowering } from '@tepui/lowering-passes/glsl';
import { parseShader, printShader, validateShader } from '@tepui/nir';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, corpusFiles, type Suite } from '../suite.js';

type Program = readonly [sources: readonly GlslSource[], options: GlslOptions & GlslLinkOptions];

const usesMemory = ({ variables }: GlslShader) =>
  variables.some(({ block, storage }) => block?.packing ?? storage === 'shared');

/** `lower-shared-reference` refuses these, since it runs before specialization. */
const hasSpecSizedShared = ({ variables }: GlslShader) =>
  variables.some(({ storage, type }) => storage === 'shared' && type.kind === 'array' && type.specLength);

function checkProgram([sources, options]: Program): void {
  const { shaders } = compileGlslProgram(sources, options);
  const check = () => {
    for (const shader of shaders.map(glslToNir)) {
      validateShader(shader);
      const text = printShader(shader);
      if (printShader(parseShader(text)) !== text)
        throw new Error(`the ${shader.stage} shader changes when it is parsed`);
    }
  };
  check();
  const trees = shaders.map(treeOf);
  if (!trees.some(usesMemory) || trees.some(hasSpecSizedShared)) return;
  const frontEnd = { name: 'GLSL', ir: glslIr, mayProduce: () => true };
  new Pipeline(earlyLowering(), { frontEnd }).run(glslIr, trees, { validate: true });
  check();
}

function suite(folder: string, pattern: RegExp, every: number, read: (text: string, name: string) => Program): Suite {
  return {
    name: `glsl-to-nir-${folder}`,
    run: ({ corpus, sample }) =>
      sample(corpusFiles(corpus, folder, pattern), every).map((file) =>
        attempt(file, () => checkProgram(read(readFileSync(join(corpus, file), 'utf8'), file))),
      ),
  };
}

export const glslToNirSuites: readonly Suite[] = [
  suite('shader-db', /\.shader_test$/, 4, (text, name) => {
    const { sources, separable } = parseShaderTest(text, name);
    return [sources.map((source) => ({ ...source, text: source.text ?? '' })), { separable }];
  }),
  suite('vulkan-samples', /\.(vert|tesc|tese|geom|frag|comp)$/, 1, (text, name) => [
    [{ name, text }],
    { api: 'vulkan' },
  ]),
];
