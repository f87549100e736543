/** Runs a `.shader_test` file. */
import type { ShaderTest } from '@tepui/compiler/piglit';
import { runCommand } from './commands/index.js';
import { Context } from './gl/context.js';
import { Program } from './gl/program.js';
import { GlState } from './gl/state.js';
import { TestFailure, TestSkip } from './outcome.js';
import { checkRequirements, contextProfile, windowSize } from './requirements.js';
import { parseVertexData } from './script/vertex-data.js';
import { parseInteger } from './script/words.js';
import type { Toolchain } from './toolchain.js';

const knownSections = /^(require|test|vertex data|elements|[a-z ]+ shader( passthrough| spirv| specializations)?)$/;

export function createContext(test: ShaderTest, toolchain: Toolchain): Context {
  checkRequirements(test.requirements);
  const unknown = test.sections.find(({ name }) => !knownSections.test(name));
  if (unknown) throw new TestSkip(`needs [${unknown.name}] sections`);

  const text = (name: string): string | undefined => test.sections.find((section) => section.name === name)?.text;
  const { width, height } = windowSize(test.requirements);
  const state = new GlState(width, height, contextProfile(test.requirements));
  const vertexData = text('vertex data');
  const elements = text('elements')?.replace(/#.*/g, '').match(/\S+/g) ?? [];
  return new Context(
    state,
    new Program(test, state, toolchain),
    vertexData === undefined ? undefined : parseVertexData(vertexData),
    elements.map((word) => Number(parseInteger(word))),
  );
}

export function runScript(test: ShaderTest, gl: Context): void {
  for (const { text, firstLine } of test.sections.filter(({ name }) => name === 'test')) {
    text.split('\n').forEach((line, index) => {
      try {
        runCommand(gl, line);
      } catch (error) {
        if (!(error instanceof TestFailure)) throw error;
        throw new TestFailure(`${test.name}:${firstLine + index}: ${error.message}\n  ${line.trim()}`);
      }
    });
  }
  gl.program.finish();
}
