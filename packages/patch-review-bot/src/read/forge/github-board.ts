/** Writes to a pull request. Comments go through REST, and threads are resolved through GraphQL, which alone can. */
import { z } from 'zod';
import { inputError } from '../../errors.js';
import { orNothing, type RestClient } from './client.js';
import { hasComment, markedFingerprints, type Board, type OwnComment } from './forge.js';

export interface PullRequestAddress {
  readonly url: string;
  readonly graphqlUrl: string;
  /** `OWNER/NAME`. */
  readonly project: string;
  readonly id: string;
}

const account = z.object({ login: z.string(), type: z.string().optional() });
const comment = z.object({
  id: z.number().optional(),
  node_id: z.string().optional(),
  in_reply_to_id: z.number().nullish(),
  user: account.nullable(),
  body: z.string().default(''),
});

const threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id comments(first: 1) { nodes { id } } }
      }
    }
  }
}`;
const node = z.object({ id: z.string() });
const reviewThreads = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(node.extend({ comments: z.object({ nodes: z.array(node) }) })),
});
const threadsPage = z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads }) }) });

/** The id of each thread, by that of its first comment. */
async function readThreadIds(api: RestClient, { graphqlUrl, project, id }: PullRequestAddress) {
  const [owner, name] = project.split('/');
  const ids = new Map<string | undefined, string>();
  const cursors = new Set<string | null>([null]);
  for (const after of cursors) {
    const page = await api.graphql(graphqlUrl, threadsQuery, { owner, name, number: Number(id), after }, threadsPage);
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    for (const thread of nodes) for (const first of thread.comments.nodes) ids.set(first.id, thread.id);
    if (pageInfo.hasNextPage) cursors.add(pageInfo.endCursor);
  }
  return ids;
}

export function gitHubBoard(api: RestClient, address: PullRequestAddress, head: string): Board {
  const repository = `/repos/${address.project}`;
  const pathOf = (kind: 'pulls' | 'issues') => `${repository}/${kind}/${address.id}/comments`;
  let self: Promise<z.infer<typeof account> | undefined> | undefined;
  let threadIds: ReturnType<typeof readThreadIds> | undefined;

  async function setResolved(commentId: string | undefined, resolved: boolean): Promise<void> {
    const threadId = (await (threadIds ??= readThreadIds(api, address))).get(commentId);
    if (threadId === undefined) throw inputError(address.url, 'GitHub lists no thread for the comment');
    const action = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
    const mutation = `mutation($threadId: ID!) { ${action}(input: { threadId: $threadId }) { thread { id } } }`;
    await api.graphql(address.graphqlUrl, mutation, { threadId }, z.unknown());
  }

  async function ownComments(): Promise<OwnComment[]> {
    // The token of an app, such as that of Actions, has no user. Its comments are by an account that is no person's.
    const me = await (self ??= api.get('/user', account).catch(orNothing));
    const own: OwnComment[] = [];
    for (const kind of ['pulls', 'issues'] as const) {
      for (const { id, node_id: nodeId, user, body, in_reply_to_id: parent } of await api.getAll(
        pathOf(kind),
        comment,
      )) {
        const isOwn = user !== null && (me ? user.login === me.login : user.type !== 'User');
        if (!isOwn || parent || !markedFingerprints(body)) continue;
        own.push({
          body,
          isThread: kind === 'pulls',
          edit: (text) => api.update('PATCH', `${repository}/${kind}/comments/${String(id)}`, { body: text }),
          setResolved: (resolved) => setResolved(nodeId, resolved),
        });
      }
    }
    return own;
  }

  const board: Board = {
    ownComments,
    post(body, place) {
      const position = place && { commit_id: head, path: place.file, line: place.line, side: 'RIGHT' };
      return api.create(pathOf(place ? 'pulls' : 'issues'), { body, ...position }, () =>
        hasComment(board, body, place),
      );
    },
  };
  return board;
}
