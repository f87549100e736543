import { compile } from '@tepui/compiler';
import { readModule, type Module } from '@tepui/spirv';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpusFiles, spirvTool } from '../conformance/suite.js';
import { sum, type BenchContext, type Row } from './measure.js';
import { readSource } from './pipelines.js';

const whole = ({ instructions }: Module): number => instructions.length;
const inFunctions = (module: Module): number =>
  whole(module) - module.instructions.findIndex(({ op }) => op === 'Function');

/** Our optimised SPIR-V against glslang's module, which the corpus has beside each source, after `spirv-opt -O`. */
export function spirvSize({ shared }: BenchContext): Row[] {
  const corpus = join(shared, 'corpus');
  const sources = corpusFiles(corpus, 'vulkan-samples/glsl', /\.(vert|tesc|tese|geom|frag|comp)$/);
  const pairs = sources.map((file) => {
    const path = join(corpus, file);
    const { shaders } = compile({ sources: [readSource(path)], api: 'vulkan', separable: true, target: 'spirv' });
    const peer = execFileSync(spirvTool('spirv-opt'), ['-O', '-o', '-', '-'], { input: readFileSync(`${path}.spv`) });
    return { ours: readModule(shaders[0].code), peer: readModule(peer) };
  });
  const row = (what: string, count: (module: Module) => number): Row => {
    const [ours, peer] = [sum(pairs.map((pair) => count(pair.ours))), sum(pairs.map((pair) => count(pair.peer)))];
    return { measure: `${what}, ${pairs.length} files`, ours: String(ours), peer: String(peer), ratio: ours / peer };
  };
  return [row('SPIR-V instructions', whole), row('SPIR-V instructions inside functions', inFunctions)];
}
