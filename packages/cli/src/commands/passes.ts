import type { Feature, PassDefinition, Step } from '@tepui/core';
import type { Command } from 'commander';
import { loadPlugins, pluginOption } from '../plugins.js';

export function addPassesCommand(program: Command): void {
  program
    .command('passes')
    .description('list the passes and presets that --passes can name')
    .option('--json', 'print the list as JSON')
    .addOption(pluginOption())
    .action(async ({ json, plugin }: { json?: boolean; plugin?: string[] }) => {
      const { passCatalogue } = await import('@tepui/compiler');
      const catalogue = passCatalogue(await loadPlugins(plugin));
      const passes = catalogue.passes.map(describe).sort((a, b) => a.name.localeCompare(b.name, 'en'));
      const presets = [...catalogue.presets].map(([name, steps]) => ({ name, steps: stepsText(steps()) }));
      if (json) {
        console.log(JSON.stringify({ passes, presets }, null, 2));
        return;
      }
      const presetLines = presets.map(({ name, steps }) => `${name} (preset)\n    ${steps}`);
      console.log(
        [...passes.map(format), ...presetLines, "default (preset)\n    The target's own pipeline."].join('\n'),
      );
    });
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
