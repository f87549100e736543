import { z } from 'zod';
import type { Commit } from '../commits.js';
import type { RestClient } from './client.js';
import type { ChangeRequest, ForgeComment } from './forge.js';

const user = z.object({ name: z.string() });
const mergeRequest = z.object({
  title: z.string(),
  description: z.string().nullish(),
  author: user,
  diff_refs: z.object({ base_sha: z.string(), start_sha: z.string(), head_sha: z.string() }),
});
const commit = z.object({
  id: z.string().regex(/^[\da-f]+$/),
  parent_ids: z.array(z.string()).default([]),
  message: z.string(),
  author_name: z.string(),
  author_email: z.string(),
  authored_date: z.string().default(''),
});
const fileDiff = z.object({
  diff: z.string(),
  old_path: z.string(),
  new_path: z.string(),
  a_mode: z.string().nullish(),
  b_mode: z.string().nullish(),
  new_file: z.boolean(),
  renamed_file: z.boolean(),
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

/** GitLab gives the hunks of each file, and what git's header would say as fields. */
function withHeader(file: z.infer<typeof fileDiff>): string {
  const [before, after] = [`a/${file.old_path}`, `b/${file.new_path}`];
  const [oldMode, newMode] = [file.a_mode ?? '100644', file.b_mode ?? '100644'];
  const lines = [`diff --git ${before} ${after}`];
  if (file.new_file) lines.push(`new file mode ${newMode}`);
  else if (file.deleted_file) lines.push(`deleted file mode ${oldMode}`);
  else if (oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`);
  if (file.renamed_file) lines.push(`rename from ${file.old_path}`, `rename to ${file.new_path}`);
  if (file.diff.startsWith('@@')) {
    lines.push(`--- ${file.new_file ? '/dev/null' : before}`, `+++ ${file.deleted_file ? '/dev/null' : after}`);
  }
  return `${lines.join('\n')}\n${file.diff.replace(/[^\n]$/, '$&\n')}`;
}

function toComment({ author, body, created_at: date, position, commit_id: hash }: z.infer<typeof note>): ForgeComment {
  const place = position?.new_path ? { file: position.new_path, line: position.new_line ?? null } : undefined;
  return { author, body, date, place, commit: hash ?? position?.head_sha ?? undefined };
}

export async function readGitLab(api: RestClient, url: string, project: string, id: string): Promise<ChangeRequest> {
  const repository = `/projects/${encodeURIComponent(project)}`;
  const merge = `${repository}/merge_requests/${id}`;
  const request = await api.get(merge, mergeRequest);

  const commits: Commit[] = [];
  const oldestFirst = (await api.getAll(`${merge}/commits`, commit)).reverse();
  for (const one of oldestFirst.filter(({ parent_ids: parents }) => parents.length <= 1)) {
    const files = await api.getAll(`${repository}/repository/commits/${one.id}/diff`, fileDiff);
    commits.push({
      hash: one.id,
      parent: one.parent_ids.at(0) ?? request.diff_refs.base_sha,
      author: { name: one.author_name, email: one.author_email },
      date: one.authored_date,
      message: one.message,
      diff: files.map(withHeader).join(''),
      withheld: files
        .filter((file) => file.too_large === true || file.collapsed)
        .map((file) => ({ file: file.new_path, reason: 'its diff is too large for the forge' })),
    });
  }
  const discussions = await api.getAll(`${merge}/discussions`, z.object({ notes: z.array(note) }));
  return {
    url,
    title: request.title,
    description: request.description ?? '',
    author: request.author,
    commits,
    comments: discussions.flatMap(({ notes }) => notes.filter(({ system }) => !system).map(toComment)),
    commentOnLine: (body, { file, oldFile, line }) => {
      const position = {
        ...request.diff_refs,
        position_type: 'text',
        old_path: oldFile,
        new_path: file,
        new_line: line,
      };
      return api.post(`${merge}/discussions`, { body, position });
    },
    comment: (body) => api.post(`${merge}/notes`, { body }),
  };
}
