/** Commands that choose, clear and copy framebuffers. */
import type { Framebuffer, Image } from '@tepui/simulator';
import { copyImage, fillImage, subImage } from '../gl/images.js';
import type { GlState } from '../gl/state.js';
import { TestSkip } from '../outcome.js';
import type { Words } from '../script/words.js';
import type { Commands } from './command.js';
import { textureTarget } from './textures.js';

type Attach = (state: GlState, args: Words) => Image[];

const attachments: Readonly<Record<string, Attach>> = {
  '2d'(state, args) {
    if (args.accept('-1')) throw new TestSkip('needs a draw buffer with nothing attached');
    const first = subImage(state.texture(args.count()).image, 0, 0);
    return [first, ...(args.remaining ? attachments['2d'](state, args) : [])];
  },
  layered: (state, args) => [subImage(state.texture(args.count()).image, 0)],
  slice(state, args) {
    const target = textureTarget(args);
    return [subImage(state.texture(args.count(), target).image, args.count(), args.count())];
  },
};

function chooseFramebuffer(state: GlState, args: Words): Framebuffer {
  if (args.oneOf({ winsys: true, tex: false }, 'a kind of framebuffer')) return state.window;
  const colors = args.oneOf(attachments, 'a kind of attachment')(state, args);
  const width = Math.min(...colors.map((image) => image.width));
  return { width, height: Math.min(...colors.map((image) => image.height)), colors };
}

export const framebufferCommands: Commands = {
  fb: ({ state }, args) => (state.drawFramebuffer = state.readFramebuffer = chooseFramebuffer(state, args)),
  'fb draw': ({ state }, args) => (state.drawFramebuffer = chooseFramebuffer(state, args)),
  'fb read': ({ state }, args) => (state.readFramebuffer = chooseFramebuffer(state, args)),
  'blit color'({ state }) {
    for (const image of state.drawFramebuffer.colors) copyImage(state.readFramebuffer.colors[0], image);
  },

  'clear color': ({ state }, args) => (state.clearColor = args.vec4()),
  'clear depth': ({ state }, args) => (state.clearDepth = args.float()),
  clear({ state: { drawFramebuffer, clearColor, clearDepth } }) {
    if (clearColor) for (const image of drawFramebuffer.colors) fillImage(image, clearColor);
    if (clearDepth !== undefined && drawFramebuffer.depth) fillImage(drawFramebuffer.depth, [clearDepth]);
  },
};
