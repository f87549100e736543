/** Both forges give a commit's changes file by file, with fields in place of git's header. */
export interface FileChange {
  readonly oldPath: string;
  readonly path: string;
  readonly status: 'added' | 'deleted' | 'changed';
  readonly oldMode?: string | null;
  readonly mode?: string | null;
  readonly hunks: string;
}

export function asGitDiff({ oldPath, path, status, hunks, ...modes }: FileChange): string {
  const [before, after] = [`a/${oldPath}`, `b/${path}`];
  const [oldMode, mode] = [modes.oldMode ?? '100644', modes.mode ?? '100644'];
  const lines = [`diff --git ${before} ${after}`];
  if (status === 'added') lines.push(`new file mode ${mode}`);
  else if (status === 'deleted') lines.push(`deleted file mode ${oldMode}`);
  else if (oldMode !== mode) lines.push(`old mode ${oldMode}`, `new mode ${mode}`);
  if (oldPath !== path) lines.push(`rename from ${oldPath}`, `rename to ${path}`);
  if (hunks.startsWith('@@')) {
    lines.push(`--- ${status === 'added' ? '/dev/null' : before}`, `+++ ${status === 'deleted' ? '/dev/null' : after}`);
  }
  return `${lines.join('\n')}\n${hunks.replace(/[^\n]$/, '$&\n')}`;
}

export const tooLarge = 'the forge withholds its diff';
export const tooManyFiles = 'the forge withholds some files of the diff';

export const unreadableDiff = (reason: string) => ({
  diff: '',
  withheld: [{ reason: `its diff cannot be read, as ${reason}` }],
});
