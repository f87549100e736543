/** The process that compiles for `tepui compile --batch`. Its argument is a `Setup`, in JSON. */
import type { Plugin } from '@tepui/compiler';
import { answer, loadCompiler } from './batch/answer.js';
import type { Reply } from './batch/reply.js';
import type { Setup } from './batch/compiling-process.js';

const { plugins: urls, cache } = JSON.parse(process.argv[2]) as Setup;
const modules = await Promise.all(urls.map((url) => import(url) as Promise<{ default: Plugin }>));
const plugins = modules.map((module) => module.default);
// Without a cache the first request is sure to need it.
if (!cache) await loadCompiler();

const tell = (reply: Reply) => new Promise<void>((sent) => process.send?.(reply, undefined, undefined, () => sent()));

process.on('message', (line: Buffer) => void answer(line.toString().trim(), { plugins, cache }, tell));
process.on('disconnect', () => process.exit());
