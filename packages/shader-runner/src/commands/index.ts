/** Every command of a `[test]` section. */
import { didYouMean } from '@tepui/core/unstable';
import type { Context } from '../gl/context.js';
import { TestFailure, TestSkip } from '../outcome.js';
import { Words } from '../script/words.js';
import { bufferCommands } from './buffers.js';
import type { Command } from './command.js';
import { drawCommands } from './draw.js';
import { framebufferCommands } from './framebuffer.js';
import { probeCommands } from './probes.js';
import { programCommands } from './program.js';
import { queryCommands } from './queries.js';
import { stateCommands } from './state.js';
import { textureCommands } from './textures.js';
import { transformFeedbackCommands } from './transform-feedback.js';

/** piglit's commands for the parts of OpenGL that the runner does not have. */
const missingFeatures: Readonly<Record<string, readonly string[]>> = {
  'display lists': ['newlist', 'endlist', 'calllist', 'deletelist'],
  'bindless textures': ['resident', 'vertex attrib handle', 'uniform handle'],
  'assembly programs': ['parameter'],
  'program binaries': ['program binary'],
  'blits of depth and stencil': ['blit depth', 'blit stencil'],
  'polygon modes': ['polygon mode'],
  'viewport arrays': ['viewport indexed', 'viewport swizzle'],
  'variable workgroup sizes': ['compute group size'],
  'framebuffer fetch': ['blend barrier', 'fbfetch barrier'],
  'multisample rasterization': ['fb ms', 'fb draw ms', 'fb read ms'],
};

function skipFor(feature: string): Command {
  return () => {
    throw new TestSkip(`needs ${feature}`);
  };
}

const commands: ReadonlyMap<string, Command> = new Map([
  ...[
    bufferCommands,
    drawCommands,
    framebufferCommands,
    probeCommands,
    programCommands,
    queryCommands,
    stateCommands,
    textureCommands,
    transformFeedbackCommands,
  ].flatMap((table) => Object.entries(table)),
  ...Object.entries(missingFeatures).flatMap(([feature, names]) =>
    names.map((name) => [name, skipFor(feature)] as const),
  ),
]);

export function runCommand(gl: Context, line: string): void {
  const args = new Words(line);
  if (args.remaining === 0) return;
  const command = args.phrase(commands);
  if (!command) {
    const hint = didYouMean(/[a-z ]*/.exec(line.trim())?.[0].trim() ?? '', commands.keys());
    throw new TestFailure(`unknown command${hint ? `; ${hint}` : ''}`);
  }
  command(gl, args);
}
