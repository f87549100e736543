import type { ReviewFormat, Severity, VersionRange } from '@tepui/patch-review-bot';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { append } from '../arguments.js';
import { ExitStatus, printDiagnostics } from '../failure.js';
import { tell } from '../standard-streams.js';
import { checkOutputs, protectInputs } from '../write/guard.js';
import { write } from '../write/write.js';

interface ReviewFlags {
  readonly format: ReviewFormat;
  readonly output?: string;
  readonly series?: string;
  readonly mailmap?: string;
  readonly list?: boolean;
  readonly rangeDiff?: boolean;
  readonly versions?: VersionRange;
  readonly repo?: string;
  readonly base?: string;
  readonly config?: string;
  readonly preset?: string;
  readonly failOn?: Severity;
  readonly post?: Severity;
  readonly measure?: boolean;
  readonly shaders?: string;
  readonly sandbox: boolean;
  readonly send?: boolean;
  readonly smtp?: string;
  readonly from?: string;
  readonly to?: string[];
  readonly sentLog?: string;
}

/** Lets an interrupted measurement stop its command and remove its worktree. */
function interruption(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
  return stop.signal;
}

const formats = ['text', 'json', 'mail', 'sarif', 'mbox'];
const severities = ['note', 'warning', 'error'];

function versionRange(text: string): VersionRange {
  const found = /^(v?\d+(?:\.\d+)?)?(?:\.\.(v?\d+(?:\.\d+)?)?)?$/i.exec(text);
  if (!found) throw new InvalidArgumentError('Expected FROM..TO, such as 1..3.');
  return { from: found.at(1), to: found.at(2) };
}

async function review(sources: string[], flags: ReviewFlags, command: Command): Promise<void> {
  const { repo: repository, base, config, preset, shaders, sandbox, smtp, from, to, output = '-' } = flags;
  if (!flags.measure && (!sandbox || shaders !== undefined)) {
    command.error('error: --no-sandbox and --shaders need --measure');
  }
  if ((flags.list ?? flags.rangeDiff) && !['text', 'json'].includes(flags.format)) {
    command.error('error: --list and --range-diff are written as text or json');
  }
  const sentLog =
    flags.sentLog ?? join(process.env.XDG_STATE_HOME ?? join(homedir(), '.local/state'), 'tepui/review-sent');
  protectInputs([...sources, config, flags.mailmap, shaders]);
  checkOutputs(flags.send && flags.sentLog !== undefined ? [output, sentLog] : [output]);
  const { formatListing, formatRangeDiff, reviewPatches } = await import('@tepui/patch-review-bot/unstable');
  const { GITHUB_TOKEN: github, GITLAB_TOKEN: gitlab } = process.env;
  const onProgress = (step: string) => tell(`${step}\n`);
  const measure = flags.measure ? { shaders, sandbox, onProgress, signal: interruption() } : undefined;
  const result = await reviewPatches(sources, {
    repository,
    base,
    config,
    preset,
    post: flags.post,
    series: flags.series,
    mailmap: flags.mailmap,
    measure,
    tokens: { github, gitlab },
  });

  const mail = { smtp, from, to, sentLog };
  const warnings = flags.format === 'mbox' ? result.mboxWarnings() : [];
  printDiagnostics(warnings.map((message) => ({ severity: 'warning', cause: 'invalid', message })));
  if (flags.failOn && result.hasFindings(flags.failOn)) process.exitCode = ExitStatus.fault;
  const show = <T>(data: T, asText: (data: T) => string) =>
    flags.format === 'json' ? `${JSON.stringify(data, null, 2)}\n` : asText(data);
  if (flags.list) await write(output, show(result.list(), formatListing));
  else if (flags.rangeDiff) await write(output, show(result.rangeDiff(flags.versions), formatRangeDiff));
  else await write(output, result.format(flags.format, mail));
  if (flags.send) tell(`messages sent: ${await result.send(mail)}\n`);
}

export function addReviewCommand(program: Command): void {
  program
    .command('review')
    .description('read, review, measure and answer patch series')
    .argument('<source...>', 'mail or archive files, folders, revision ranges, or merge and pull request URLs')
    .addOption(
      new Option('--format <form>', 'mail is the replies; mbox is for git am').choices(formats).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('-o, --output <file>', 'where to write, in place of standard output')
    .option('--series <which>', 'only one series: its number in --list, a Message-ID, or words of a title')
    .addOption(
      new Option('--list', "list each series' state: what it lacks, and who it waits for").conflicts('rangeDiff'),
    )
    .option('--range-diff', 'compare the last two versions, with the comments that each change answers')
    .addOption(
      new Option('--versions <from..to>', 'the versions for --range-diff')
        .argParser(versionRange)
        .implies({ rangeDiff: true }),
    )
    .option('--mailmap <file>', "git's list of addresses that belong to one person")
    .option('--repo <dir>', 'the repository; its .tepui-review.yml is read from the base revision')
    .option('--base <revision>', 'what the series applies to (default: what it names, or HEAD)')
    .option('--config <file>', "a configuration to use in place of the repository's")
    .addOption(
      new Option('--preset <name>', 'the rules (default: mesa)').choices(['mesa', 'tepui']).conflicts('config'),
    )
    .addOption(new Option('--fail-on <severity>', 'exit with 1 on such a finding').choices(severities))
    .option('--measure', "run the patches' code in bubblewrap: the build, the tests and shader-db")
    .option('--shaders <dir>', 'the shaders to measure')
    .option('--no-sandbox', 'measure without bubblewrap, with all of your own rights')
    .option('--send', 'post the findings on the forge ($GITHUB_TOKEN, $GITLAB_TOKEN), or mail them')
    .addOption(new Option('--post <severity>', 'post nothing below this (default: warning)').choices(severities))
    .addOption(new Option('--smtp <url>', 'the mail server').env('TEPUI_SMTP_URL'))
    .option('--from <address>', 'the sender of replies')
    .option('--to <address>', "in place of the patch's sender and its list", append)
    .option('--sent-log <file>', 'where sent replies are listed, so that none is repeated')
    .action(review);
}
