/**
 * Mesa's written rules, from its `docs/submittingpatches.rst`, `docs/codingstyle.rst` and `.editorconfig` files.
 * What they leave to taste is a note.
 */
import type { Preset, RuleSpec } from '../rule.js';
import { mesaCompilerRules } from './mesa-compiler.js';
import { madeByGit, needlessBraces, sharedRules, shortIf } from './shared.js';

const issue = String.raw`(?:<?https?://|[\w./-]*#\d)`;
const release = String.raw`\d\d\.\d`;

const messageRules: Record<string, RuleSpec> = {
  'subject-prefix': {
    check: 'subject',
    matches: String.raw`^[\w./{}()\[\]*+&,-]+(?:(?:, | [+&] )[\w./{}*+-]+)*(?: [\w./-]+)?: ?\S`,
    unless: madeByGit,
    message: 'Start the subject with the area that it changes, as in "nir: ".',
  },
  'fixup-commit': {
    check: 'subject',
    matches: '^(?!(?:fixup|squash|amend)!|(?:[Ff]ixup|[Ss]quash|FIXUP|SQUASH)(?::|$))',
    severity: 'error',
    message: 'Squash this into the commit that it mends: the history must hold no fixup commits.',
  },
  'sign-off': {
    check: 'trailer',
    key: 'Signed-off-by',
    severity: 'note',
    message: "The commit message lacks its author's Signed-off-by line.",
  },
};

const tagRules: Record<string, RuleSpec> = {
  'fixes-form': {
    check: 'message',
    // The subject may be wrapped onto the next line.
    matches: String.raw`^Fixes: *(?!${issue})\S.*(?:\n *[("].*)?`,
    unless: String.raw`^Fixes: +[\da-f]{7,64}\b\W+\w`,
    message: 'A Fixes: tag gives the hash and the subject of a commit, as in Fixes: 0123456789a ("its subject").',
  },
  'fixes-quotes': {
    check: 'message',
    matches: String.raw`^Fixes: +[\da-f]{7,64}[:,]? +(?!\(")\S`,
    severity: 'note',
    message: 'The subject in a Fixes: tag is written as ("its subject").',
  },
  'fixes-commit': {
    check: 'named-commit',
    key: 'Fixes',
    severity: 'error',
    message: 'The stable branches are picked by the Fixes: tag, but $FAULT.',
  },
  'fixes-issue': {
    check: 'message',
    matches: `^Fixes: *${issue}`,
    message: 'Fixes: is for commits. Name an issue with Closes: and its full address.',
  },
  'closes-url': {
    check: 'message',
    matches: String.raw`^Closes: *\S.*`,
    unless: '^Closes: *<?https?://',
    message: 'Give Closes: the full address of the issue, so that it can be reached from the log.',
  },
  'backport-form': {
    check: 'message',
    matches: '^Back-?ports?[- ]to:.*',
    unless: String.raw`^Backport-to: *(?:\*|${release}(?:,? *${release})?) *$`,
    message: 'Write "Backport-to: YY.N" with the oldest stable branch, or "Backport-to: *" for all of them.',
  },
  'backport-once': {
    check: 'message',
    matches: '^Backport-to:(?=[^]*?^Backport-to:)',
    message: 'One Backport-to: line is enough: it covers the later branches too.',
  },
  'stable-form': {
    check: 'message',
    matches: String.raw`^Cc:(?:.*\b(?:mesa.?stable|stable@lists)| *(?:stable *$|["']?${release})).*`,
    unless: String.raw`^Cc: *(?:["']?${release}["']?,? *){0,2}["<]?mesa-stable`,
    message: 'The stable branches will miss "$TEXT". Use Fixes:, or "Backport-to: YY.N".',
  },
  'stable-cc': {
    check: 'message',
    matches: '^Cc:.*mesa-stable',
    severity: 'note',
    message: 'Cc: mesa-stable is deprecated. Use Fixes:, or "Backport-to: YY.N".',
  },
};

const styleRules: Record<string, RuleSpec> = {
  indentation: {
    check: 'indentation',
    files: ['**/*.{c,h,cc,cpp,hh,hpp}'],
    // Copies of other projects' files.
    ignore: ['include/{drm-uapi,android_stub,CL,EGL,GLES*,KHR,vulkan}/**'],
    size: 3,
    tabs: [
      'include/D3D9/**',
      'src/{getopt,compiler/isaspec,egl/wayland,egl/drivers/haiku}/**',
      'src/gallium/{drivers/vc4/kernel,frontends/hgl,winsys/freedreno/drm,winsys/sw/hgl}/**',
      'src/gallium/drivers/r600/!(r600_sfn).{c,h}',
    ],
    message: 'This is indented with $FOUND, where the file takes $WANTED.',
  },
  'needless-braces': {
    check: 'structure',
    languages: ['c', 'cpp'],
    mentions: shortIf,
    match: needlessBraces('compound_statement'),
    severity: 'note',
    message: 'The braces around a single statement are not needed.',
  },
};

export const mesa: Preset = {
  trailers: ['Reviewed-by|Acked-by'],
  rules: { ...sharedRules, ...messageRules, ...tagRules, ...styleRules, ...mesaCompilerRules },
};
