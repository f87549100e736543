import pRetry, { AbortError } from 'p-retry';
import { z } from 'zod';
import type { Person } from '../../model.js';
import type { Commit } from '../commits.js';
import { withProfiles } from './accounts.js';
import { orNothing, whenRefused, type RestClient } from './client.js';
import { asGitDiff, tooLarge, tooManyFiles, unreadableDiff } from './file-changes.js';
import type { ChangeRequest, ForgeComment } from './forge.js';
import { diffRefs, gitLabBoard } from './gitlab-board.js';
import { pace } from './pace.js';
import { beforeMerge, withSeen } from './pushes.js';

const user = z.object({ id: z.number().optional(), name: z.string() });
const profile = z.object({ name: z.string(), public_email: z.string().nullish() });
const mergeRequest = z.object({
  title: z.string(),
  description: z.string().nullish(),
  author: user,
  diff_refs: diffRefs.optional().catch(undefined),
});
const commit = z.object({
  id: z.string().regex(/^[\da-f]+$/),
  parent_ids: z.array(z.string()).default([]),
  message: z.string(),
  author_name: z.string(),
  author_email: z.string(),
  authored_date: z.string().default(''),
});
const commitSize = z.object({ stats: z.object({ additions: z.number(), deletions: z.number().default(0) }) });
const fileDiff = z.object({
  diff: z.string(),
  old_path: z.string(),
  new_path: z.string(),
  a_mode: z.string().nullish(),
  b_mode: z.string().nullish(),
  new_file: z.boolean(),
  deleted_file: z.boolean(),
  too_large: z.boolean().nullish(),
  collapsed: z.boolean().nullish(),
});
const note = z.object({
  author: user,
  body: z.string(),
  created_at: z.string().default(''),
  system: z.boolean().default(false),
  commit_id: z.string().nullish(),
  position: z
    .object({ new_path: z.string().nullish(), new_line: z.number().nullish(), head_sha: z.string().nullish() })
    .nullish(),
});
const version = z.object({ id: z.number(), head_commit_sha: z.string().nullable(), created_at: z.string() });
const versionCommits = z.object({ commits: z.array(z.object({ id: z.string() })) });

/** A smaller commit is under any limit that an administrator is likely to set. */
const [manyFiles, manyLines] = [50, 2000];

export const projectPath = (project: string): string => `/projects/${encodeURIComponent(project)}`;

function asDiff(file: z.infer<typeof fileDiff>): string {
  const status = file.new_file ? 'added' : file.deleted_file ? 'deleted' : 'changed';
  const { old_path: oldPath, new_path: path, a_mode: oldMode, b_mode: mode, diff: hunks } = file;
  return asGitDiff({ oldPath, path, status, oldMode, mode, hunks });
}

/** Past a limit GitLab stops listing files, and older releases leave a diff empty, without saying so. */
async function readDiff(api: RestClient, path: string): Promise<Pick<Commit, 'diff' | 'withheld'>> {
  const files = await api.getAll(`${path}/diff`, fileDiff);
  const diff = files.map(asDiff).join('');
  const asWithheld = ({ new_path: file }: z.infer<typeof fileDiff>) => ({ file, reason: tooLarge });
  const flagged = files.filter((file) => file.too_large === true || file.collapsed);
  const empty = files.filter((file) => file.diff === '');
  const shown = files.reduce((sum, file) => sum + file.diff.split(/\n[+-]/).length - 1, 0);
  const isSmall = files.length < manyFiles && shown < manyLines;
  if (flagged.length > 0 || (empty.length === 0 && isSmall)) return { diff, withheld: flagged.map(asWithheld) };

  const { stats } = (await api.get(path, commitSize).catch(orNothing)) ?? {};
  if (stats && stats.additions + stats.deletions <= shown) return { diff };
  return { diff, withheld: empty.length > 0 ? empty.map(asWithheld) : [{ reason: tooManyFiles }] };
}

function toComment({ author, body, created_at: date, position, commit_id: hash }: z.infer<typeof note>): ForgeComment {
  const place = position?.new_path ? { file: position.new_path, line: position.new_line ?? null } : undefined;
  const writer = { account: String(author.id ?? author.name), author: { name: author.name } };
  return { ...writer, body, date, place, commit: hash ?? undefined, head: hash ?? position?.head_sha ?? undefined };
}

async function readProfile(api: RestClient, id: string): Promise<Person | undefined> {
  const found = await api.get(`/users/${encodeURIComponent(id)}`, profile).catch(orNothing);
  return found && { name: found.name, email: found.public_email?.includes('@') ? found.public_email : undefined };
}

/** GitLab works out the diff some time after a request is opened or pushed to. One that stays without is still read. */
function readWhenPrepared(api: RestClient, merge: string) {
  const read = async () => {
    const request = await api.get(merge, mergeRequest);
    const listed = (await api.getAll(`${merge}/commits`, commit)).reverse();
    const refs = listed.some(({ id }) => id === request.diff_refs?.head_sha) ? request.diff_refs : undefined;
    return { request, listed, refs };
  };
  const tryOnce = async (number: number) => {
    const state = await read().catch((error: unknown) => Promise.reject(new AbortError(error as Error)));
    if (!state.refs && number <= pace.retries) throw new Error('the diff is not ready');
    return state;
  };
  return pRetry(tryOnce, { retries: pace.retries, minTimeout: pace.firstPause });
}

export async function readGitLab(api: RestClient, url: string, project: string, id: string): Promise<ChangeRequest> {
  const merge = `${projectPath(project)}/merge_requests/${id}`;
  const { request, listed, refs } = await readWhenPrepared(api, merge);
  // Older releases list no parents here.
  const parentsOf = ({ parent_ids: given }: z.infer<typeof commit>, at: number) =>
    given.length > 0 ? given : [(at > 0 ? listed[at - 1].id : refs?.base_sha) ?? []].flat();
  const parents = new Map(listed.map((one, at) => [one.id, parentsOf(one, at)]));

  const commits: Commit[] = [];
  for (const one of listed.filter(({ parent_ids: given }) => given.length <= 1)) {
    const changes = readDiff(api, `${projectPath(project)}/repository/commits/${one.id}`);
    commits.push({
      hash: one.id,
      parent: parents.get(one.id)?.at(0),
      author: { name: one.author_name, email: one.author_email },
      date: one.authored_date,
      message: one.message,
      ...(await changes.catch((error: unknown) => unreadableDiff(whenRefused(error)))),
    });
  }

  const discussions = await api.getAll(`${merge}/discussions`, z.object({ notes: z.array(note) }));
  const written = discussions.flatMap(({ notes }) => notes.filter(({ system }) => !system).map(toComment));
  let versions: z.infer<typeof version>[] | undefined;
  const signed = await withProfiles(written, (account) => readProfile(api, account));
  const comments = await withSeen(signed, {
    parents,
    async pushes() {
      versions = await api.getAll(`${merge}/versions`, version).catch(orNothing);
      return versions?.map((one) => ({ date: one.created_at, head: one.head_commit_sha ?? '' }));
    },
    async commitsOf(head) {
      const old = versions?.find((one) => one.head_commit_sha === head);
      const found = old && (await api.get(`${merge}/versions/${old.id}`, versionCommits).catch(orNothing));
      return found?.commits.map((one) => one.id);
    },
  });
  return {
    url,
    title: request.title,
    description: request.description ?? '',
    author: { name: request.author.name },
    commits,
    beforeMerge: beforeMerge(parents),
    comments,
    board: gitLabBoard(api, merge, refs),
  };
}
