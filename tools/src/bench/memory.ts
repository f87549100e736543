import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { corpusFiles } from '../conformance/suite.js';
import { inNewProcess, type BenchContext, type Row } from './measure.js';

/** The peak resident size of a whole process that compiles the largest program of shader-db. */
export function memory({ shared }: BenchContext): Row[] {
  const corpus = join(shared, 'corpus');
  const size = (file: string) => statSync(join(corpus, file)).size;
  const [largest] = corpusFiles(corpus, 'shader-db', /\.shader_test$/).sort((a, b) => size(b) - size(a));
  return Object.entries({ NIR: { passes: [], stopAt: 'nir' }, RDNA3: {} }).map(([what, options]) => {
    const { output } = inNewProcess(`
      import { compile } from '@tepui/compiler';
      import { parseShaderTest } from '@tepui/compiler/piglit';
      const { sources, separable } = parseShaderTest(${JSON.stringify(readFileSync(join(corpus, largest), 'utf8'))}, 'test');
      compile({ sources, separable, ...${JSON.stringify(options)} });
      console.log(process.resourceUsage().maxRSS / 1024);`);
    return { measure: `Peak memory, ${largest} to ${what}`, ours: `${Number(output).toFixed(0)} MB` };
  });
}
