/** What the user can do to a program's files. Each edit returns a new state. */
import type { Stage } from '@tepui/core';
import { rootsOf, stageOf, uniqueName } from './files.js';
import { evidentStage, stageRows } from './stages.js';
import type { SourceFile, State } from './state.js';

/** The file in the editor: the chosen one, or else that of the chosen stage, or else of the last. */
export function openFileOf({ sources, file, stage }: State): SourceFile {
  const roots = rootsOf(sources);
  const ofStage = (wanted: Stage | undefined) => wanted && roots.find((root) => stageOf(root) === wanted);
  return sources.find(({ name }) => name === file) ?? ofStage(stage) ?? ofStage('fragment') ?? roots[0];
}

/** The stage that the other panels show, out of those that were compiled. An included file leaves it as it was. */
export function shownStage(state: State, stages: readonly Stage[]): Stage | undefined {
  return [state.stage, stageOf(openFileOf(state))].find((stage) => stage && stages.includes(stage)) ?? stages.at(-1);
}

export function openFile(state: State, name: string): State {
  const file = state.sources.find((source) => source.name === name);
  return file ? { ...state, file: name, stage: stageOf(file) ?? state.stage ?? stageOf(openFileOf(state)) } : state;
}

export function chooseStage(state: State, stage: Stage): State {
  const file = rootsOf(state.sources).find((root) => stageOf(root) === stage);
  return { ...state, stage, file: file?.name ?? state.file };
}

function replaceFile(state: State, name: string, file: SourceFile): State {
  return { ...state, sources: state.sources.map((other) => (other.name === name ? file : other)) };
}

/** A file of the same name is replaced. The last one is opened. */
export function addFiles(state: State, files: readonly SourceFile[]): State {
  return files.reduce((now, file) => {
    const isNew = now.sources.every(({ name }) => name !== file.name);
    const added = isNew ? { ...now, sources: [...now.sources, file] } : replaceFile(now, file.name, file);
    return openFile(added, file.name);
  }, state);
}

/** With no stage, it is a file for others to include. */
export function newFile(stage: Stage | undefined, others: readonly SourceFile[]): SourceFile {
  if (stage === undefined) {
    const name = uniqueName('common.glsl', others);
    return { name, text: `// Other files get this one by #include "${name}"\n` };
  }
  const stem =
    rootsOf(others)
      .at(0)
      ?.name.replace(/\.[^/]*$/, '') ?? 'main';
  return { name: uniqueName(`${stem}.${stageRows[stage].extension}`, others), text: stageRows[stage].template };
}

/** The last file stays. */
export function removeFile(state: State, name: string): State {
  const sources = state.sources.filter((file) => file.name !== name);
  return sources.length > 0 ? { ...state, sources, file: undefined, stage: undefined } : state;
}

/** A stage that was given apart from the name holds only until a name tells one. */
export function renameFile(state: State, from: string, to: string): State {
  const file = state.sources.find(({ name }) => name === from);
  if (!file || to === from || to === '') return state;
  const name = uniqueName(
    to,
    state.sources.filter((other) => other !== file),
  );
  const stage = stageOf({ name, text: '' }) ? undefined : file.stage;
  return openFile(replaceFile(state, from, { name, text: file.text, ...(stage && { stage }) }), name);
}

/** The name that a file should have, if its code is evidently for another stage, and one that the program lacks. */
export function betterName(file: SourceFile, sources: readonly SourceFile[]): string | undefined {
  const stage = evidentStage(file);
  if (!stage || !rootsOf(sources).includes(file) || sources.some((other) => stageOf(other) === stage)) return undefined;
  return file.name.replace(/(\.[^/]*)?$/, `.${stageRows[stage].extension}`);
}

/** @param isWhole All of the text was replaced at once, as by a paste. The file then takes the stage of its new code. */
export function editFile(state: State, name: string, text: string, isWhole: boolean): State {
  const file = { ...state.sources.find((source) => source.name === name), name, text };
  const edited = replaceFile(state, name, file);
  return renameFile(edited, name, (isWhole ? betterName(file, edited.sources) : undefined) ?? name);
}
