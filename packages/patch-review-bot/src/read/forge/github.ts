import { z } from 'zod';
import { inputError } from '../../errors.js';
import type { Person } from '../../model.js';
import type { Commit } from '../commits.js';
import { withProfiles } from './accounts.js';
import { orNothing, whenRefused, type RestClient } from './client.js';
import { asGitDiff, tooLarge, tooManyFiles, unreadableDiff } from './file-changes.js';
import type { ChangeRequest, ForgeComment } from './forge.js';
import { gitHubBoard, type PullRequestAddress } from './github-board.js';
import { beforeMerge, withSeen } from './pushes.js';

const hash = z.string().regex(/^[\da-f]+$/);
/** Null for an account that was deleted. */
const user = z.object({ login: z.string() }).nullable();
const pullRequest = z.object({
  title: z.string(),
  body: z.string().nullish(),
  user,
  base: z.object({ sha: hash }).optional(),
  head: z.object({ sha: hash, ref: z.string().optional(), repo: z.object({ full_name: z.string() }).nullish() }),
  commits: z.number().optional(),
});
const commit = z.object({
  sha: hash,
  parents: z.array(z.object({ sha: hash })),
  commit: z.object({
    message: z.string(),
    author: z.object({ name: z.string(), email: z.string(), date: z.string() }).partial().nullable(),
  }),
});
const changedFile = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string(),
  changes: z.number(),
  patch: z.string().optional(),
});
const comment = z.object({
  user,
  body: z.string().nullish(),
  state: z.string().optional(),
  created_at: z.string().optional(),
  submitted_at: z.string().nullish(),
  path: z.string().optional(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  commit_id: hash.nullish(),
  original_commit_id: hash.nullish(),
});
const push = z
  .object({ timestamp: z.string(), after: hash })
  .transform((one) => ({ date: one.timestamp, head: one.after }));
const comparison = z
  .object({ commits: z.array(z.object({ sha: hash })) })
  .transform(({ commits }) => commits.map(({ sha }) => sha));
const profile = z.object({ name: z.string().nullish(), email: z.string().nullish() });

/** GitHub lists no more of a commit's files than this. */
const fileLimit = 3000;

const personOf = (account: z.infer<typeof user>): Person => ({ name: account?.login ?? 'ghost' });

function toComment(one: z.infer<typeof comment>): ForgeComment {
  return {
    account: personOf(one.user).name,
    author: personOf(one.user),
    body: one.body ?? '',
    date: one.created_at ?? one.submitted_at ?? '',
    place: one.path === undefined ? undefined : { file: one.path, line: one.line ?? one.original_line ?? null },
    // `commit_id` moves on with each push that leaves the line alone.
    head: one.original_commit_id ?? one.commit_id ?? undefined,
    voided: one.state === 'DISMISSED' ? 'its review was dismissed' : undefined,
  };
}

async function readProfile(api: RestClient, login: string): Promise<Person | undefined> {
  const found = await api.get(`/users/${encodeURIComponent(login)}`, profile).catch(orNothing);
  return found && { name: found.name ?? login, email: found.email ?? undefined };
}

/** A diff that is too large as a whole still comes file by file, but for the files that are too large themselves. */
async function readFiles(api: RestClient, path: string): Promise<Pick<Commit, 'diff' | 'withheld'>> {
  const files = await api.getPages(
    path,
    z.object({ files: z.array(changedFile) }).transform((page) => page.files),
  );
  const diffs = files.map(({ filename, previous_filename: previous = filename, status, patch = '' }) =>
    asGitDiff({
      oldPath: status === 'renamed' ? previous : filename,
      path: filename,
      status: status === 'removed' ? 'deleted' : status === 'added' ? 'added' : 'changed',
      hunks: patch,
    }),
  );
  const missing = files.filter(({ patch, status, changes }) => !patch && (status !== 'renamed' || changes > 0));
  const withheld = missing.map(({ filename }) => ({ file: filename, reason: tooLarge }));
  return {
    diff: diffs.join(''),
    withheld: files.length < fileLimit ? withheld : [...withheld, { reason: tooManyFiles }],
  };
}

async function readDiff(api: RestClient, path: string): Promise<Pick<Commit, 'diff' | 'withheld'>> {
  const diff = await api.text(path, 'application/vnd.github.diff').catch(orNothing);
  return diff === undefined
    ? readFiles(api, path).catch((error: unknown) => unreadableDiff(whenRefused(error)))
    : { diff };
}

export async function readGitHub(api: RestClient, address: PullRequestAddress): Promise<ChangeRequest> {
  const { url, project, id } = address;
  const [repository, pull] = [`/repos/${project}`, `/repos/${project}/pulls/${id}`];
  const { base, head, ...request } = await api.get(pull, pullRequest);
  const listed = await api.getAll(`${pull}/commits`, commit);
  if (listed.length < (request.commits ?? 0)) {
    throw inputError(url, `GitHub lists only ${listed.length} of its commits; review it as a revision range`, 'limit');
  }

  const commits: Commit[] = [];
  for (const { sha, parents, commit: details } of listed.filter((one) => one.parents.length <= 1)) {
    const { name = 'unknown', email, date = '' } = details.author ?? {};
    const changes = await readDiff(api, `${repository}/commits/${sha}`);
    commits.push({
      hash: sha,
      parent: parents.at(0)?.sha,
      author: { name, email },
      date,
      message: details.message,
      ...changes,
    });
  }
  const written = [];
  for (const path of [`${pull}/comments`, `${pull}/reviews`, `${repository}/issues/${id}/comments`]) {
    written.push(await api.getAll(path, comment));
  }
  const published = written.flat().filter(({ state }) => state !== 'PENDING');
  const parents = new Map(listed.map((one) => [one.sha, one.parents.map(({ sha }) => sha)]));
  const activity =
    head.repo && `/repos/${head.repo.full_name}/activity?ref=${encodeURIComponent(`refs/heads/${head.ref ?? ''}`)}`;
  const signed = await withProfiles(published.map(toComment), (login) => readProfile(api, login));
  const comments = await withSeen(signed, {
    parents,
    pushes: async () => (activity ? api.getAll(activity, push).catch(orNothing) : undefined),
    commitsOf: async (old) =>
      base && api.getPages(`${repository}/compare/${base.sha}...${old}`, comparison).catch(orNothing),
  });
  return {
    url,
    title: request.title,
    description: request.body ?? '',
    author: personOf(request.user),
    commits,
    beforeMerge: beforeMerge(parents),
    comments,
    // The head of what was read, in case there has been a push between two of the requests.
    board: gitHubBoard(api, address, listed.at(-1)?.sha ?? head.sha),
  };
}
