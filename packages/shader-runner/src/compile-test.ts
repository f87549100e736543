/** Runs a shader whose `[config]` block, in a comment, says whether it must compile. */
import { checkGlsl } from '@tepui/compiler';
import { stageOfFileName } from '@tepui/glsl-ir/unstable';
import { TestFailure } from './outcome.js';
import { checkRequirements } from './requirements.js';
import { compileFor, isRejected, type Toolchain } from './toolchain.js';

function parseConfig(text: string): ReadonlyMap<string, string> {
  const block = /\[config\](.*?)\[end config\]/s.exec(text);
  if (!block) throw new TestFailure('it is no .shader_test file, and has no [config] block');
  return new Map([...block[1].matchAll(/(\w+)[ \t]*:(.*)/g)].map(([, key, value]) => [key, value.trim()]));
}

export function runCompileTest(name: string, text: string, toolchain: Toolchain): void {
  const config = parseConfig(text);
  const expected = config.get('expect_result');
  const stage = stageOfFileName(name);
  if (expected !== 'pass' && expected !== 'fail') throw new TestFailure("expect_result must be 'pass' or 'fail'");
  if (!stage) throw new TestFailure("the file's extension does not name a stage");
  const extensions = config.get('require_extensions')?.split(/\s+/) ?? [];
  checkRequirements(extensions);

  const es = /^(1\.00|3\.[012]0)|es$/.test(config.get('glsl_version') ?? '');
  const source = { name, text, stage };
  const compatibility = extensions.includes('GL_ARB_compatibility');
  const options = { api: 'opengl', defaultVersion: es ? 100 : 110, compatibility } as const;
  const attempt = (): unknown =>
    config.get('check_link') === 'true'
      ? compileFor(toolchain, { ...options, sources: [source], separable: true, stopAt: 'nir' })
      : checkGlsl(source, options);
  if (expected === 'pass') attempt();
  else if (!isRejected(attempt)) throw new TestFailure('it compiles, but should not');
}
