/** One request, served as GitHub's and as GitLab's documentation describe it. Each event takes a minute. */
import { createHash } from 'node:crypto';
import { reviewPatches } from '../index.js';
import { author } from './mail.js';
import { paged, serve } from './server.js';

const base = '0'.repeat(40);
const people = { bot: 'Bot', reviewer: 'Example Reviewer', author: 'Example Author', namesake: 'Example Reviewer' };
const identity = { name: 'Example Author', email: 'author@example.org' };

const filesOf = ({ diff }) =>
  diff
    .split(/^diff --git a\//m)
    .slice(1)
    .map((text) => ({ path: text.split(' ')[0], hunks: text.slice(text.indexOf('@@')) }));

class Request {
  pushes = [];
  comments = [];
  /** The files whose diffs are over the forge's limit. */
  tooLarge = [];
  /** The public address of each account that has one. */
  addresses = {};
  minute = 0;

  get commits() {
    return this.pushes.at(-1).commits;
  }
  get head() {
    return this.commits.at(-1).sha;
  }
  get threads() {
    return this.comments.filter(({ by, file }) => by === 'bot' && file);
  }
  get summaries() {
    return this.comments.filter(({ by, file }) => by === 'bot' && !file);
  }

  now() {
    return new Date(Date.UTC(2026, 0, 1, 0, this.minute++)).toISOString();
  }

  /** Replaces the branch with commits given as `[title, diff]`. As in git, a hash covers all that went before. */
  push(...changes) {
    let parent = base;
    const commits = changes.map(([title, diff]) => {
      const sha = createHash('sha1').update(parent).update(title).update(diff).digest('hex');
      const commit = { sha, parent, message: `${title}\n\nSigned-off-by: ${author}\n`, diff };
      parent = sha;
      return commit;
    });
    this.pushes.push({ id: this.pushes.length + 1, date: this.now(), commits });
    return commits.map(({ sha }) => sha);
  }

  say(by, body, more = {}) {
    const comment = {
      id: this.comments.length + 1,
      by,
      body,
      date: this.now(),
      head: this.head,
      resolved: false,
      ...more,
    };
    this.comments.push(comment);
    return comment;
  }

  find(sha) {
    return this.pushes.flatMap(({ commits }) => commits).find((commit) => commit.sha === sha);
  }

  edit(id, body) {
    const comment = this.comments.find((one) => one.id === Number(id));
    if (comment?.by !== 'bot') return { status: comment ? 403 : 404 };
    comment.body = body;
    return {};
  }

  resolve(id, resolved) {
    this.comments.find((one) => one.id === Number(id)).resolved = resolved;
    return {};
  }

  post(body, place, refusal) {
    const isInDiff = !place || (place.head === this.head && Number.isInteger(place.line));
    if (!isInDiff || body.length > 65_536) return { status: refusal };
    return { status: 201, body: { id: this.say('bot', body, place).id } };
  }
}

function route(routes, { method, url }, prefix) {
  for (const [pattern, answer] of Object.entries(routes)) {
    const found = new RegExp(`^${pattern.replace(' ', ` ${prefix}`)}$`).exec(`${method} ${url.pathname}`);
    if (found) return answer(...found.slice(1));
  }
  return undefined;
}

function gitHubGraphql(state, { query, variables }) {
  const action = /\b(un)?resolveReviewThread\(/.exec(query);
  if (action) return { body: { data: state.resolve(variables.threadId.replace('thread', ''), !action[1]) } };
  const at = Number(variables.after ?? 0);
  const all = state.comments.filter(({ file }) => file);
  const nodes = all
    .slice(at, at + 1)
    .map(({ id }) => ({ id: `thread${id}`, comments: { nodes: [{ id: `node${id}` }] } }));
  const pageInfo = { hasNextPage: at + 1 < all.length, endCursor: String(at + 1) };
  return { body: { data: { repository: { pullRequest: { reviewThreads: { pageInfo, nodes } } } } } };
}

/** The token is an app's, as in Actions, and so has no user. */
function gitHub(state, request) {
  const { url, body, headers } = request;
  const user = (login) => ({ login, type: login === 'bot' ? 'Bot' : 'User' });
  const comments = (isWanted, more) =>
    paged(
      state.comments
        .filter(isWanted)
        .map((one) => ({ id: one.id, node_id: `node${one.id}`, user: user(one.by), body: one.body, ...more(one) })),
      url,
    );
  const asCommit = ({ sha, parent, message }) => ({
    sha,
    parents: [{ sha: parent }],
    commit: { message, author: { ...identity, date: '2020-01-01T00:00:00Z' } },
  });
  const head = { sha: state.head, ref: 'topic', repo: { full_name: 'author/fork' } };
  const repository = {
    'GET /pulls/7': () => ({ body: { title: 'Loads', body: null, user: user('author'), base: { sha: base }, head } }),
    'GET /pulls/7/commits': () => paged(state.commits.map(asCommit), url),
    'GET /commits/(\\w+)': (sha) => {
      const files = filesOf(state.find(sha));
      const isLarge = ({ path }) => state.tooLarge.includes(path);
      if (headers.accept.endsWith('diff'))
        return files.some(isLarge) ? { status: 406 } : { body: state.find(sha).diff };
      const entry = (file) => ({
        filename: file.path,
        status: 'modified',
        changes: 1,
        patch: isLarge(file) ? undefined : file.hunks,
      });
      const page = paged(files.map(entry), url);
      return { ...page, body: { files: page.body } };
    },
    'GET /compare/0+\\.\\.\\.(\\w+)': (sha) => ({
      body: { commits: state.pushes.find(({ commits }) => commits.at(-1).sha === sha).commits.map(asCommit) },
    }),
    'GET /pulls/7/comments': () =>
      comments(
        ({ file }) => file,
        (one) => ({
          created_at: one.date,
          path: one.file,
          line: one.line,
          commit_id: state.head,
          original_commit_id: one.head,
        }),
      ),
    'GET /pulls/7/reviews': () =>
      comments(
        ({ review }) => review,
        (one) => ({ submitted_at: one.date, state: one.review, commit_id: one.head }),
      ),
    'GET /issues/7/comments': () =>
      comments(
        ({ file, review }) => !file && !review,
        (one) => ({ created_at: one.date }),
      ),
    'POST /pulls/7/comments': () =>
      state.post(body.body, { file: body.path, line: body.line, head: body.commit_id }, 422),
    'POST /issues/7/comments': () => state.post(body.body, undefined, 422),
    'PATCH /(?:pulls|issues)/comments/(\\d+)': (id) => state.edit(id, body.body),
  };
  const general = {
    'GET /v3/user': () => ({ status: 403, body: { message: 'Resource not accessible by integration' } }),
    'GET /v3/users/(\\w+)': (login) => ({ body: { name: people[login], email: state.addresses[login] ?? null } }),
    'GET /v3/repos/author/fork/activity': () => {
      const pushes = url.searchParams.get('ref') === 'refs/heads/topic' ? state.pushes : [];
      return paged(pushes.map(({ date, commits }) => ({ timestamp: date, after: commits.at(-1).sha })).reverse(), url);
    },
    'POST /graphql': () => gitHubGraphql(state, body),
  };
  return route(repository, request, '/api/v3/repos/team/project') ?? route(general, request, '/api');
}

function gitLab(state, request, root) {
  const { url, body } = request;
  const user = (login) => ({ id: Object.keys(people).indexOf(login) + 1, name: people[login] });
  const asCommit = ({ sha, parent, message }) => ({
    id: sha,
    parent_ids: [parent],
    message,
    author_name: identity.name,
    author_email: identity.email,
    authored_date: '2020-01-01T00:00:00Z',
  });
  const asDiscussion = ({ id, by, body: text, date, file, line, head, commit }) => {
    const position = file && { new_path: file, new_line: line, head_sha: head };
    return {
      id: `d${id}`,
      notes: [{ id, author: user(by), body: text, created_at: date, commit_id: commit, position }],
    };
  };
  const asFile = ({ path, hunks }) => {
    const tooLarge = state.tooLarge.includes(path);
    const flags = { new_file: false, renamed_file: false, deleted_file: false, too_large: tooLarge };
    return { old_path: path, new_path: path, diff: tooLarge ? '' : hunks, ...flags };
  };
  const asVersion = ({ id, date, commits }) => ({ id, created_at: date, head_commit_sha: commits.at(-1).sha });
  const refs = { base_sha: base, start_sha: base, head_sha: state.head };
  const merge = {
    'GET ': () => ({ body: { title: 'Loads', author: user('author'), diff_refs: refs } }),
    'GET /commits': () => paged(state.commits.map(asCommit).reverse(), url),
    'GET /discussions': () => paged(state.comments.map(asDiscussion), url),
    'GET /versions': () => paged(state.pushes.map(asVersion).reverse(), url),
    'GET /versions/(\\d+)': (id) => ({ body: { commits: state.pushes[id - 1].commits.map(asCommit) } }),
    'POST /discussions': () => {
      const { new_path: file, new_line: line, head_sha: head, old_path: oldFile } = body.position;
      return state.post(body.body, { file, oldFile, line, head }, 400);
    },
    'POST /notes': () => state.post(body.body, undefined, 400),
    'PUT (?:/discussions/d\\d+)?/notes/(\\d+)': (id) => state.edit(id, body.body),
    'PUT /discussions/d(\\d+)': (id) => state.resolve(id, body.resolved),
  };
  const general = {
    'GET /user': () => ({ body: user('bot') }),
    'GET /users/(\\d+)': (id) => {
      const login = Object.keys(people)[id - 1];
      return { body: { ...user(login), public_email: state.addresses[login] ?? '' } };
    },
    'GET /projects/team%2Fproject/repository/commits/(\\w+)/diff': (sha) =>
      paged(filesOf(state.find(sha)).map(asFile), url),
  };
  const api = `${root}/api/v4`;
  return route(merge, request, `${api}/projects/team%2Fproject/merge_requests/7`) ?? route(general, request, api);
}

/** `state.intercept(request, usual)` may answer in place of the forge; `usual()` lets the forge do its work. */
export async function serveRequest(forge, root = '') {
  const state = new Request();
  const { origin, requests } = await serve((request) => {
    const usual = () => (forge === 'GitHub' ? gitHub(state, request) : gitLab(state, request, root));
    return state.intercept?.(request, usual) ?? usual();
  });
  const url = `${origin}${root}/team/project/${forge === 'GitHub' ? 'pull' : '-/merge_requests'}/7`;
  const tokens = { github: 'placeholder', gitlab: 'placeholder' };
  const review = (options) => reviewPatches([url], { tokens, ...options });
  return Object.assign(state, { url, requests, review, answer: async (options) => (await review(options)).send() });
}
