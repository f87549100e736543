/** Writes to a merge request. */
import { z } from 'zod';
import { orNothing, type RestClient } from './client.js';
import { hasComment, markedFingerprints, type Board, type OwnComment } from './forge.js';

/** The commits between which a line of the diff is counted. */
export const diffRefs = z.object({ base_sha: z.string(), start_sha: z.string(), head_sha: z.string() });

const account = z.object({ id: z.number() });
const note = z.object({
  id: z.number().optional(),
  author: account.partial(),
  body: z.string(),
  position: z.unknown().optional(),
});
const discussion = z.object({ id: z.string().optional(), notes: z.array(note) });

export function gitLabBoard(api: RestClient, merge: string, refs: z.infer<typeof diffRefs> | undefined): Board {
  let self: Promise<z.infer<typeof account> | undefined> | undefined;

  async function ownComments(): Promise<OwnComment[]> {
    const me = await (self ??= api.get('/user', account).catch(orNothing));
    return (await api.getAll(`${merge}/discussions`, discussion)).flatMap(({ id = '', notes }): OwnComment[] => {
      const first = notes.at(0);
      if (!first || !markedFingerprints(first.body) || (me && first.author.id !== me.id)) return [];
      const [thread, noteId] = [`${merge}/discussions/${encodeURIComponent(id)}`, String(first.id)];
      const isThread = Boolean(first.position);
      const edit = (body: string) => api.update('PUT', `${isThread ? thread : merge}/notes/${noteId}`, { body });
      return [{ body: first.body, isThread, edit, setResolved: (resolved) => api.update('PUT', thread, { resolved }) }];
    });
  }

  const board: Board = {
    ownComments,
    async post(body, place) {
      const hasArrived = () => hasComment(board, body, place);
      if (!place) return api.create(`${merge}/notes`, { body }, hasArrived);
      const line = { position_type: 'text', old_path: place.oldFile, new_path: place.file, new_line: place.line };
      return (
        refs !== undefined && api.create(`${merge}/discussions`, { body, position: { ...refs, ...line } }, hasArrived)
      );
    },
  };
  return board;
}
