import { checkOptions } from '@tepui/core';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { indexHtml, optionShapes, pageFolder, type ExplorerOptions } from './site.js';

/** A running server. */
export interface ExplorerServer {
  /** The page's address. */
  readonly url: string;
  close(): Promise<void>;
}

const loopback = '127.0.0.1';

/** Serves the page on loopback: at `port`, or by default at any free one. Rejects if it cannot listen there. */
export async function serveExplorer(
  options: ExplorerOptions & { readonly port?: number } = {},
): Promise<ExplorerServer> {
  checkOptions(options, { ...optionShapes, 'port?': 'count' });
  const html = indexHtml(options);
  const serveFile = sirv(pageFolder(), { etag: true });
  const server = createServer((request, response) => {
    // The page holds the user's sources, and another site could point a name of its own at loopback to read them.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) {
      response.writeHead(403).end(`The explorer answers only as ${loopback} or localhost.\n`);
    } else if (/^\/(index\.html)?(\?|$)/.test(request.url ?? '')) {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' }).end(html);
    } else {
      serveFile(request, response);
    }
  });
  await once(server.listen(options.port ?? 0, loopback), 'listening');
  return {
    url: `http://${loopback}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
