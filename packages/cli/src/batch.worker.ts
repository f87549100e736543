/** The process that compiles for `tepui compile --batch`. Its arguments are the URLs of the plug-ins. */
import type { Plugin } from '@tepui/compiler';
import { answer } from './batch/answer.js';
import type { Reply } from './batch/reply.js';

const modules = await Promise.all(process.argv.slice(2).map((url) => import(url) as Promise<{ default: Plugin }>));
const plugins = modules.map((module) => module.default);

const tell = (reply: Reply) => new Promise<void>((sent) => process.send?.(reply, undefined, undefined, () => sent()));

process.on('message', (line: Buffer) => void answer(line.toString().trim(), plugins, tell));
process.on('disconnect', () => process.exit());
