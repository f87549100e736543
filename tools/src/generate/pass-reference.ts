/** The reference of passes and presets, from what `tepui passes --json` says. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../build/packages.js';

interface Pass {
  name: string;
  summary: string;
  ir: string;
  scope: 'shader' | 'program';
  options: Record<string, string>;
  rejects: string[];
  removes: string[];
  introduces: string[];
}

interface Listing {
  passes: Pass[];
  presets: { name: string; steps: string }[];
}

const introduction = `<!-- Written by \`npm run docs\`. To change an entry, change its pass. -->

# Pass reference

Every pass and preset that \`--passes\` can name, as \`tepui passes\` lists them. A pass _rejects_ the features that must be
absent from its input, _removes_ those that are absent from its output, and _introduces_ those that it may add. Options
are shown with their defaults, and features are those that the defaults give. In TypeScript, \`lower-io{modes=input}\` is
\`lowerIo({ modes: ['input'] })\`. [passes.md](passes.md) says how to order passes, and [writing-a-pass.md](writing-a-pass.md) how to write one.`;

const code = (items: readonly string[]) => items.map((item) => `\`${item}\``).join(', ');

function entry({ name, summary, scope, options, rejects, removes, introduces }: Pass): string[] {
  const settings = Object.entries(options).map(([key, value]) => `${key}=${value}`);
  const facts = Object.entries({ Options: settings, Rejects: rejects, Removes: removes, Introduces: introduces })
    .filter(([, items]) => items.length > 0)
    .map(([label, items]) => `- ${label}: ${code(items)}`);
  const purpose = scope === 'program' ? `${summary} It takes all the stages at once.` : summary;
  return [`### \`${name}\``, purpose, facts.join('\n')].filter(Boolean);
}

export function passReference(): string {
  const args = [join(root, 'packages/cli/bin/tepui.js'), 'passes', '--json'];
  const { passes, presets } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Listing;
  const sections = [...new Set(passes.map(({ ir }) => ir))].flatMap((ir) => [
    `## Passes on ${ir}`,
    ...passes.filter((pass) => pass.ir === ir).flatMap(entry),
  ]);
  const presetEntries = presets.flatMap(({ name, steps }) => [`### \`${name}\``, code([steps])]);
  return `${[introduction, ...sections, '## Presets', ...presetEntries].join('\n\n')}\n`;
}
