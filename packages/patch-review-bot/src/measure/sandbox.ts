/** Runs a command on untrusted code: with no network, none of the user's files or variables, and a time limit. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { inputError } from '../errors.js';

export interface Room {
  /** The two folders that a command may write to. It starts in the first. */
  readonly files: string;
  readonly output: string;
  readonly shaders?: string;
  readonly sandboxed: boolean;
  readonly seconds: number;
  readonly signal?: AbortSignal;
}

export interface Outcome {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly timedOut: boolean;
  /** The end of what it printed. */
  readonly log: string;
  /** Whether the start of the log was dropped. */
  readonly truncated: boolean;
}

const logLimit = 16 * 2 ** 20;
const nodeFolder = dirname(process.execPath);

/** Enough of the system to run its tools, and the Node that runs us with its npm. */
const systemPaths = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'],
  ...['alternatives', 'ld.so.cache', 'passwd', 'group', 'hosts', 'localtime'].map((name) => `/etc/${name}`),
  nodeFolder,
  join(nodeFolder, '../lib/node_modules'),
];

const isolation = [
  ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
  ...systemPaths.flatMap((path) => ['--ro-bind-try', path, path]),
];

export function requireSandbox(): void {
  const probe = spawnSync('bwrap', [...isolation, 'true'], { encoding: 'utf8' });
  if (probe.status === 0) return;
  const reason = probe.error ? 'it is not installed' : probe.stderr.trim();
  const advice = 'A patch is run only inside bubblewrap, unless --no-sandbox is given';
  throw inputError('bwrap', `${reason}. ${advice}`, 'unsupported');
}

function commandLine(command: string, { files, output, shaders, sandboxed }: Room): string[] {
  // Through one pipe, the log keeps the order in which it was written.
  const shell = ['/bin/sh', '-c', `exec 2>&1\n${command}`];
  if (!sandboxed) return shell;
  const mounts = [files, output].flatMap((path) => ['--bind', path, path]);
  if (shaders !== undefined) mounts.push('--ro-bind', shaders, shaders);
  return ['bwrap', ...isolation, ...mounts, '--chdir', files, ...shell];
}

export async function runCommand(command: string, room: Room): Promise<Outcome> {
  checkInterruption(room);
  const [program, ...args] = commandLine(command, room);
  const env = {
    PATH: `${nodeFolder}:${process.env.PATH ?? ''}`,
    HOME: room.output,
    LANG: 'C.UTF-8',
    CI: 'true',
    NO_COLOR: '1',
    TEPUI_RUN: runFile(room),
    TEPUI_SHADERS: room.shaders,
  };
  const child = spawn(program, args, { cwd: room.files, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  let truncated = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      truncated ||= log.length > logLimit;
      log = (log.length > logLimit ? log.slice(-logLimit / 2) : log) + text;
    });
  }

  let timedOut = false;
  const stop = () => endGroup(child.pid);
  const timer = setTimeout(() => {
    timedOut = true;
    stop();
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  }, room.seconds * 1000);
  room.signal?.addEventListener('abort', stop);
  // What it leaves running in the background would hold the pipes open.
  child.once('exit', stop);
  try {
    const [status] = (await once(child, 'close')) as [number | null];
    checkInterruption(room);
    return { status, timedOut, truncated, log: stripVTControlCharacters(log) };
  } finally {
    clearTimeout(timer);
    room.signal?.removeEventListener('abort', stop);
  }
}

function checkInterruption({ signal }: Room): void {
  if (signal?.aborted) throw inputError('--measure', 'interrupted');
}

function endGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export const runFile = ({ output }: Room): string => join(output, 'run.jsonl');
