import type { Feature, PassDefinition, Step } from '@tepui/core';
import type { Command } from 'commander';
import { sharedOptions } from '../arguments.js';
import { toJson } from '../files.js';
import { loadPlugins } from '../plugins.js';
import { write } from '../write/write.js';

export function addPassesCommand(program: Command): void {
  program
    .command('passes')
    .description('list the passes and presets that --passes can name')
    .option('--json', 'print the list as JSON')
    .addOption(sharedOptions.plugin())
    .action(listPasses);
}

async function listPasses({ json }: { json?: boolean }, command: Command): Promise<void> {
  const { plugins } = await loadPlugins(command);
  const { passCatalogue } = await import('@tepui/compiler');
  const catalogue = passCatalogue(plugins);
  const passes = catalogue.passes.map(describe).sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const presets = [...catalogue.presets].map(([name, steps]) => ({ name, steps: stepsText(steps()) }));
  const entries = [
    ...passes.map(format),
    ...presets.map(({ name, steps }) => `${name} (preset)\n    ${steps}`),
    "default (preset)\n    The target's own pipeline.",
  ];
  await write('-', json ? toJson({ passes, presets }) : `${entries.join('\n')}\n`);
}

function describe(definition: PassDefinition) {
  const { name, ir, scope, rejects, removes, introduces } = definition();
  const names = (features: readonly Feature[]) => features.map((feature) => feature.name);
  const options = Object.entries(definition.defaults).map(([key, value]): [string, string] => [key, optionText(value)]);
  const claims = { rejects: names(rejects), removes: names(removes), introduces: names(introduces) };
  return { name, summary: definition.summary, ir: ir.name, scope, options: Object.fromEntries(options), ...claims };
}

function optionText(value: unknown): string {
  if (Array.isArray(value)) return value.join('+');
  const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isPlain ? String(value) : '(from a program)';
}

function format({ name, summary, ir, options, rejects, removes, introduces }: ReturnType<typeof describe>): string {
  const settings = Object.entries(options).map(([key, value]) => `${key}=${value}`);
  const rows = Object.entries({ options: settings, rejects, removes, introduces }).filter(
    ([, items]) => items.length > 0,
  );
  return [`${name} (${ir})`, summary, ...rows.map(([label, items]) => `${label}: ${items.join(', ')}`)].join('\n    ');
}

function stepsText(steps: readonly Step[]): string {
  return steps.map((step) => ('repeat' in step ? `repeat(${stepsText(step.repeat)})` : step.name)).join(', ');
}
