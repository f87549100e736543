import { z } from 'zod';
import { inputError } from '../../errors.js';
import type { Commit } from '../commits.js';
import type { RestClient } from './client.js';
import type { ChangeRequest, ForgeComment } from './forge.js';

/** Null for an account that was deleted. */
const user = z.object({ login: z.string() }).nullable();
const pullRequest = z.object({
  title: z.string(),
  body: z.string().nullish(),
  user,
  head: z.object({ sha: z.string() }),
  commits: z.number().optional(),
});
const commit = z.object({
  sha: z.string().regex(/^[\da-f]+$/),
  parents: z.array(z.object({ sha: z.string() })),
  commit: z.object({
    message: z.string(),
    author: z.object({ name: z.string(), email: z.string(), date: z.string() }),
  }),
});
const comment = z.object({
  user,
  body: z.string().nullish(),
  created_at: z.string().optional(),
  submitted_at: z.string().nullish(),
  path: z.string().optional(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  commit_id: z.string().nullish(),
});

const personOf = (account: z.infer<typeof user>) => ({ name: account?.login ?? 'ghost' });

function toComment(one: z.infer<typeof comment>): ForgeComment {
  return {
    author: personOf(one.user),
    body: one.body ?? '',
    date: one.created_at ?? one.submitted_at ?? '',
    place: one.path === undefined ? undefined : { file: one.path, line: one.line ?? one.original_line ?? null },
    commit: one.commit_id ?? undefined,
  };
}

const profile = z.object({ name: z.string().nullish(), email: z.string().nullish() });

/** A tag counts only if its sender is the person whom it names, and a comment gives no more than a login. */
async function withProfile(api: RestClient, one: ForgeComment): Promise<ForgeComment> {
  if (!/-by:/i.test(one.body)) return one;
  const found = await api.get(`/users/${encodeURIComponent(one.author.name)}`, profile).catch(() => undefined);
  return { ...one, author: { name: found?.name ?? one.author.name, email: found?.email ?? undefined } };
}

export async function readGitHub(api: RestClient, url: string, project: string, id: string): Promise<ChangeRequest> {
  const [repository, pull] = [`/repos/${project}`, `/repos/${project}/pulls/${id}`];
  const conversation = `${repository}/issues/${id}/comments`;
  const request = await api.get(pull, pullRequest);
  const listed = await api.getAll(`${pull}/commits`, commit);
  if (listed.length < (request.commits ?? 0)) {
    throw inputError(url, `GitHub lists only ${listed.length} of its commits; review it as a revision range`, 'limit');
  }

  const commits: Commit[] = [];
  for (const { sha, parents, commit: details } of listed.filter((one) => one.parents.length <= 1)) {
    const { date, ...author } = details.author;
    const diff = await api.text(`${repository}/commits/${sha}`, 'application/vnd.github.diff');
    commits.push({ hash: sha, parent: parents.at(0)?.sha, author, date, message: details.message, diff });
  }
  const comments: ForgeComment[] = [];
  for (const path of [`${pull}/comments`, `${pull}/reviews`, conversation]) {
    for (const one of await api.getAll(path, comment)) comments.push(await withProfile(api, toComment(one)));
  }
  return {
    url,
    title: request.title,
    description: request.body ?? '',
    author: personOf(request.user),
    commits,
    comments,
    commentOnLine: (body, { file, line }) =>
      api.post(`${pull}/comments`, { body, commit_id: request.head.sha, path: file, line, side: 'RIGHT' }),
    comment: (body) => api.post(conversation, { body }),
  };
}
