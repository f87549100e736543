import type { CompareOp, Format, Framebuffer, Image, TransformFeedback } from '@tepui/simulator';
import { TestFailure } from '../outcome.js';
import { fillImage } from './images.js';
import { identity, type Matrix } from './matrices.js';
import { boundedImage, depthModes, type Color, type Swizzles, type Texture, type TextureTarget } from './textures.js';

export interface Profile {
  readonly compatibility: boolean;
  readonly glslVersion: number;
}

/** The state of an OpenGL context that a test can change, apart from that of its program. */
export class GlState {
  readonly window: Framebuffer & { readonly depth: Image };
  drawFramebuffer: Framebuffer;
  readFramebuffer: Framebuffer;
  /** `clear` touches only the buffers that have been given a value. */
  clearColor: Color | undefined = undefined;
  clearDepth: number | undefined = undefined;
  tolerance: readonly number[] = [0.01, 0.01, 0.01, 0.01];

  /** What `enable` has turned on. */
  readonly enabled = new Set<string>();
  depthFunction: CompareOp = 'less';
  flatShading = false;
  provokingVertex: 'first' | 'last' = 'last';
  patchVertices = 3;
  readonly defaultTessLevels = { outer: [1, 1, 1, 1], inner: [1, 1] };

  /** The model-view matrix is always the identity. */
  projection: Matrix = identity;
  /** The values of built-in uniforms and of vertex inputs with no array, by their GLSL names. */
  readonly builtinUniforms = new Map<string, readonly number[]>();
  readonly currentAttributes = new Map<string, Color>([
    ['gl_Color', [1, 1, 1, 1]],
    ['gl_Normal', [0, 0, 1, 1]],
  ]);

  readonly storageBuffers = new Map<number, Uint8Array>();
  readonly counterBuffers = new Map<number, Uint8Array>();
  readonly feedbackBuffers = new Map<number, Uint8Array>();
  /** What the last draw with transform feedback counted. */
  lastFeedback: TransformFeedback | undefined = undefined;
  readonly imageUnits = new Map<number, { readonly texture: Texture; readonly format: Format }>();
  activeUnit = 0;
  /** Each unit's textures, the latest last. */
  private readonly textureUnits = new Map<number, Texture[]>();

  constructor(
    width: number,
    height: number,
    readonly profile: Profile,
  ) {
    const depth = boundedImage({ format: 'depth32float', width, height });
    fillImage(depth, [1]);
    this.window = { width, height, colors: [boundedImage({ format: 'rgba8unorm', width, height })], depth };
    this.drawFramebuffer = this.readFramebuffer = this.window;
  }

  /** How a depth texture's one value is spread over four components. */
  depthSwizzle({ depthMode }: Texture): Swizzles {
    const { compatibility, glslVersion } = this.profile;
    // From GLSL 1.30 on a comparison yields only the first component, which the alpha mode would leave empty.
    if (depthMode === depthModes.alpha && glslVersion >= 1.3) return depthModes.intensity;
    return depthMode ?? (compatibility ? depthModes.luminance : depthModes.red);
  }

  bindTexture(unit: number, texture: Texture): void {
    const others = (this.textureUnits.get(unit) ?? []).filter(({ target }) => target !== texture.target);
    this.textureUnits.set(unit, [...others, texture]);
    this.activeUnit = unit;
  }

  /** With no `target`, the one that was bound last. */
  findTexture(unit: number, target?: TextureTarget): Texture | undefined {
    return this.textureUnits.get(unit)?.findLast((texture) => texture.target === (target ?? texture.target));
  }

  texture(unit: number, target?: TextureTarget): Texture {
    const texture = this.findTexture(unit, target);
    if (!texture) throw new TestFailure(`no ${target ? `${target} ` : ''}texture is bound to unit ${unit}`);
    return texture;
  }
}
