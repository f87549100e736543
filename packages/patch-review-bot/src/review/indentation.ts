/**
 * Checks added lines against the indentation that EditorConfig, or else the rule, gives for their file. Code that is
 * indented like the lines around it is left alone, as old files differ from what is written down.
 */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { DiffLine, FileDiff, Patch } from '../model.js';
import { indentationLost } from '../read/diff/condition.js';
import { editorConfigName, foldersAbove, type Revision } from './revision.js';
import type { RuleOf } from './rule.js';

/** A tab, or a number of spaces. Zero stands for spaces of a number that is not laid down. */
type Step = 'tab' | number;

const describe = (step: Step): string => (step === 'tab' ? 'tabs' : step > 0 ? `${step} spaces` : 'spaces');

/** A whole `if`, loop or function head that opens a block, so that the next line is one step further in. */
function opensBlock(text: string): boolean {
  const isWhole = text.split('(').length === text.split(')').length;
  return isWhole && /^(?:\s*(?:\} else )?(?:if|for|while) ?\(.*\) |\s*\} else |)\{$/.test(text);
}

/** How a line shows itself to be indented, if it does. */
function stepOf(text: string, previous = ''): Step | undefined {
  const [indentation] = /^[ \t]*/.exec(text) ?? [''];
  if (indentation.length === text.length) return undefined;
  if (indentation.includes('\t')) return 'tab';
  // Labels, comments and directives have places of their own.
  if (!opensBlock(previous) || /^\s*(?:[#}*]|\/[*/]|case\b|\w+:)/.test(text)) return undefined;
  const outer = previous.search(/\S/);
  if (previous.startsWith('\t')) return indentation.length > 0 ? 0 : undefined;
  return indentation.length > outer ? indentation.length - outer : undefined;
}

function stepsOf(lines: readonly DiffLine[]): (Step | undefined)[] {
  return lines.map(({ text }, at) => stepOf(text, at > 0 ? lines[at - 1].text : undefined));
}

/** The steps that the file had before the patch, as far as the diff shows it. */
function habitsOf({ hunks }: FileDiff): Set<Step | undefined> {
  const old = hunks.map(({ lines }) => lines.filter(({ marker }) => marker !== '+'));
  const habits = new Set(old.flatMap(stepsOf));
  for (const { text } of old.flat()) {
    const width = /^( {2,})[^\s*].*[;{}]$/.exec(text)?.[1].length;
    if (width !== undefined) habits.add(0).add(width);
  }
  return habits;
}

const changesStyle = (series: readonly Patch[], path: string): boolean =>
  series.some(({ files }) =>
    files.some(
      (file) => posix.basename(file.path) === editorConfigName && foldersAbove(path).includes(posix.dirname(file.path)),
    ),
  );

export function indentationChecker(rule: RuleOf<'indentation'>, revision?: Revision) {
  const usesTabs = picomatch(rule.tabs, { dot: true });

  function wantedStep({ path, status }: FileDiff, habits: ReadonlySet<Step | undefined>): Step | undefined {
    const style = revision?.styleOf(path);
    const kind = style ? style.indent_style : usesTabs(path) ? 'tab' : 'space';
    if (kind !== 'space') return kind === 'tab' ? 'tab' : undefined;
    const size = style ? style.indent_size : rule.size;
    if (typeof size !== 'number') return 0;
    // Whole folders have a size of their own, so it holds only where the file is seen to use it, or is new.
    return habits.has(size) || (style && status === 'added') ? size : 0;
  }

  const known = new WeakMap<FileDiff, { habits: Set<Step | undefined>; wanted?: Step }>();
  function styleOf(file: FileDiff, series: readonly Patch[]) {
    let style = known.get(file);
    if (!style) {
      const habits = habitsOf(file);
      style = { habits, wanted: changesStyle(series, file.path) ? undefined : wantedStep(file, habits) };
      known.set(file, style);
    }
    return style;
  }

  /** The first added line of a hunk that is out of step. One remark is enough for a hunk. */
  return (lines: readonly DiffLine[], file: FileDiff, patch: Patch, series: readonly Patch[]) => {
    if (patch.recovered || patch.damage.some(({ kind }) => kind === indentationLost)) return undefined;
    const { habits, wanted } = styleOf(file, series);
    if (wanted === undefined) return undefined;
    const isOut = (step: Step | undefined) => {
      if (step === undefined || step === wanted || habits.has(step)) return false;
      if (wanted === 'tab') return !habits.has(0);
      return step === 'tab' || (step > 0 && wanted > 0);
    };
    const steps = stepsOf(lines);
    const at = steps.findIndex((step, index) => lines[index].marker === '+' && isOut(step));
    const found = steps.at(at);
    return at < 0 || found === undefined ? undefined : { at, wanted: describe(wanted), found: describe(found) };
  };
}
