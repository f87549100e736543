import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Serves on loopback. `answer` gives `{ status, headers, body }` for a request, 'hang up', or nothing for a 404. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming);
    const url = new URL(incoming.url, origin);
    const request = { method: incoming.method, url, headers: incoming.headers, body: sent && JSON.parse(sent) };
    requests.push(request);
    const given = answer(request) ?? { status: 404 };
    if (given === 'hang up') return incoming.socket.destroy();
    const { status = 200, headers = {}, body = {} } = given;
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requests };
}

/** One item a page, so that every list needs paging. */
export function paged(items, url) {
  const page = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  const headers = page < items.length ? { link: `<${next}>; rel="next"` } : {};
  return { headers, body: items.slice(page - 1, page) };
}
