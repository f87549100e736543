import { compile } from '@tepui/compiler';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compare, compareSeeds, isOurFault, withCompiler } from './generate/compare.js';
import { bugs, buildWith, editedSource } from './generate/planted-bugs.js';
import { generateProgram, sourcesOf } from './generate/program.js';
import { reduceProgram } from './generate/reduce.js';
import { ownRoutes } from './generate/routes.js';
import { withConstants } from './generate/set-constants.js';
import { featureNames } from './generate/traits.js';
import { reduceInput } from './mutate/reduce.js';
import { times } from './random.js';
import { hang, Sandbox } from './sandbox.js';

describe('planted bugs', () => {
  it.each(bugs)('still match %s: %s', (...bug) => {
    expect(editedSource(bug)).toContain(bug[2]);
  });

  it('fail loudly once they do not match', () => {
    expect(() => editedSource([bugs[0][0], 'no such text', ''])).toThrow('stale');
  });

  it('are caught by a program, which the reducer shrinks to a smaller one that still shows the bug', async () => {
    const bug = bugs.find(([file]) => file.endsWith('opt-peephole-select.ts'));
    const size = (program) => sourcesOf(program).reduce((sum, { text }) => sum + text.length, 0);
    await withCompiler({ bundling: buildWith(bug) }, async (compiler) => {
      const comparison = { compiler, routes: ownRoutes.slice(0, 1) };
      for await (const { program, findings } of compareSeeds(comparison, times(200, Number))) {
        if (!findings.some(isOurFault) || size(program) < 3000) continue;
        const reduced = await reduceProgram(comparison, program, findings[0]);
        expect(size(reduced)).toBeLessThan(size(program) / 2);
        expect(await compare(comparison, reduced)).toMatchObject([{ verdict: 'wrong' }]);
        return;
      }
      expect.fail('no program caught the bug');
    });
  });
});

describe('the generator', () => {
  it('makes the same program from the same seed, and another from the next', () => {
    const [first, again, next] = [7, 7, 8].map((seed) => sourcesOf(generateProgram(seed))[0].text);
    expect(again).toBe(first);
    expect(next).not.toBe(first);
  });

  it('uses every feature and both APIs in a hundred programs', () => {
    const traits = times(100, (seed) => generateProgram(seed).traits);
    const used = new Set(traits.flatMap(({ api, features }) => [api, ...features]));
    expect(used).toEqual(new Set(['opengl', 'vulkan', ...featureNames]));
  });

  it("sets a module's specialization constants, and leaves the others", () => {
    const text = `#version 450
      layout(local_size_x = 1) in; layout(binding = 0) buffer B { vec4 v; };
      layout(constant_id = 1) const int a = 1; layout(constant_id = 2) const float b = 2.0;
      layout(constant_id = 3) const bool c = true; layout(constant_id = 4) const uint d = 4u;
      void main() { v = vec4(a, b, c, d); }`;
    const [{ code }] = compile({ sources: [{ name: 'a.comp', text }], target: 'spirv' }).shaders;
    const bytes = withConstants(code, [
      { id: 1, base: 'int', value: -5 },
      { id: 2, base: 'float', value: 0.5 },
      { id: 3, base: 'bool', value: 0 },
    ]);
    const { specConstants } = compile({ sources: [{ name: 'a.spv', bytes }], target: 'spirv' }).reflection;
    expect(specConstants.map(({ value }) => value)).toEqual(['-5', '0.5', '0', '4']);
  });
});

describe('the reducer of damaged input', () => {
  it('keeps only the lines that the fault needs', async () => {
    const content = times(50, (line) => `line ${line};\n`).join('');
    const stillFails = async (input) => /line 7;[^]*line 31;/.test(input.content);
    expect((await reduceInput({ name: 'a.frag', content }, stillFails)).content).toBe('line 7;\nline 31;\n');
  });

  it('drops whole instructions of SPIR-V', async () => {
    const header = [0x07230203, 0x10000, 0, 9, 0];
    const bytesOf = (words) => new Uint8Array(Uint32Array.from(words).buffer);
    const content = bytesOf([...header, 0x20011, 1, 0x3000e, 0, 77, 0x20013, 2]);
    const stillFails = async (input) => input.content[0] === 3 && input.content.includes(77);
    expect((await reduceInput({ name: 'a.spv', content }, stillFails)).content).toEqual(
      bytesOf([...header, 0x3000e, 0, 77]),
    );
  });
});

describe('the sandbox', () => {
  it.each([
    ['a hang', 'for (;;);', 2, hang],
    ['a death', 'process.exit(1);', 60, expect.stringContaining('the process died')],
  ])('reports %s as a fault, and goes on', async (_, body, seconds, message) => {
    const folder = mkdtempSync(join(tmpdir(), 'tepui-sandbox-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const entry = join(folder, 'tasks.js');
    writeFileSync(
      entry,
      `export function bad() { ${body} }\nexport const echo = (value) => ({ kind: 'done', value });`,
    );
    await Sandbox.with(entry, {}, async (sandbox) => {
      expect(await sandbox.call('bad', undefined, seconds)).toEqual({ kind: 'fault', message });
      expect(await sandbox.call('echo', 5)).toEqual({ kind: 'done', value: 5 });
    });
  });
});
