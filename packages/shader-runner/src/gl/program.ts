import { checkGlsl, compile, type Source } from '@tepui/compiler';
import type { ShaderTest } from '@tepui/compiler/piglit';
import type { Reflection } from '@tepui/core';
import {
  lowerClipPlanes,
  lowerFragColor,
  lowerQuadPrimitiveId,
  lowerVertexColors,
  lowerWindowCoordinates,
  removePointSize,
} from '@tepui/lowering-passes';
import type { Shader } from '@tepui/nir';
import type { Device, Executable, PipelineState } from '@tepui/simulator';
import { TestFailure, TestSkip } from '../outcome.js';
import { compileFor, isRejected, type Toolchain } from '../toolchain.js';
import { fixedFunctionStandIns } from './fixed-function.js';
import type { DrawingMode } from './primitives.js';
import type { GlState } from './state.js';
import { Uniforms } from './uniforms.js';

/** The program, compiled for one state. */
export interface Variant {
  readonly reflection: Reflection;
  readonly executable: () => Executable;
}

/** The state that devices do not have, and that is therefore compiled into the shaders. */
function compiledState({ enabled, flatShading, drawFramebuffer }: GlState, es: boolean) {
  const planes = [0, 1, 2, 3, 4, 5, 6, 7].filter((plane) => enabled.has(`GL_CLIP_PLANE${plane}`));
  return {
    clipPlanes: { enabled: planes.reduce((mask, plane) => mask | (1 << plane), 0) },
    vertexColors: { flat: flatShading, twoSided: enabled.has('GL_VERTEX_PROGRAM_TWO_SIDE') },
    fragColor: { targets: drawFramebuffer.colors.length },
    programPointSize: es || enabled.has('GL_PROGRAM_POINT_SIZE'),
  };
}

/** A test's program. It is compiled when a command first needs it, and again for each new state that it is drawn in. */
export class Program {
  private readonly variants = new Map<string, Variant>();
  private readonly executables: Executable[] = [];
  private firstLinked: Variant | undefined = undefined;
  private uniformValues: Uniforms | undefined = undefined;
  private linkErrorExpected = false;

  constructor(
    private readonly test: ShaderTest,
    private readonly state: GlState,
    private readonly toolchain: Toolchain,
  ) {}

  get device(): Device {
    return this.toolchain.device;
  }

  /** The test's own shaders as the linker leaves them, for what reflection does not tell. */
  linkedNir(): Shader[] {
    const { sources, separable } = this.test;
    const { shaders } = compile({ ...this.languageOptions(), sources, separable, stopAt: 'nir', passes: [] });
    return shaders.flatMap((shader) => ('nir' in shader ? [shader.nir as Shader] : []));
  }

  /** The test's own shaders, linked. */
  linked(): Variant {
    return (this.firstLinked ??= this.compile([]));
  }

  /** What a draw runs: the test's shaders, and stand-ins for the stages that it lacks. */
  variant(mode?: DrawingMode, pipeline?: PipelineState): Variant {
    const { sources, es, spirv } = this.test;
    if (sources.length > 0) this.linked();
    const stages = sources.map(({ stage }) => stage);
    if (stages.includes('compute')) throw new TestFailure('a compute program cannot draw');
    return this.compile(es || spirv ? [] : fixedFunctionStandIns(stages), mode, pipeline);
  }

  uniforms(): Uniforms {
    const { sources, spirv } = this.test;
    return (this.uniformValues ??= new Uniforms((sources.length ? this.linked() : this.variant()).reflection, spirv));
  }

  expectLinkError(): void {
    // A shader that does not even compile must not pass for a program that does not link.
    for (const { name, stage, text } of this.test.sources) {
      if (text !== undefined) checkGlsl({ name, stage, text }, this.languageOptions());
    }
    if (!isRejected(() => this.linked())) throw new TestFailure('the program links, but should not');
    this.linkErrorExpected = true;
  }

  /** A program must link unless the test says otherwise, even if no command has used it. */
  finish(): void {
    if (!this.linkErrorExpected && this.test.sources.length > 0) this.linked();
  }

  dispose(): void {
    for (const executable of this.executables) executable.dispose?.();
  }

  private languageOptions() {
    const { compatibility } = this.state.profile;
    return { api: 'opengl', defaultVersion: this.test.es ? 100 : 110, compatibility } as const;
  }

  private compile(standIns: readonly Source[], mode?: DrawingMode, pipeline?: PipelineState): Variant {
    const { test, toolchain } = this;
    const state = { ...compiledState(this.state, test.es), quads: mode?.quads === true };
    const key = JSON.stringify([standIns.length, state, toolchain.device.compileOptions(pipeline)]);
    const known = this.variants.get(key);
    if (known) return known;

    const beforeLink = [
      lowerClipPlanes(state.clipPlanes),
      lowerVertexColors(state.vertexColors),
      lowerFragColor(state.fragColor),
      lowerWindowCoordinates(),
      ...(state.quads ? [lowerQuadPrimitiveId()] : []),
      ...(state.programPointSize ? [] : [removePointSize()]),
    ];
    const sources = [...test.sources, ...standIns];
    const separable = test.separable || standIns.length > 0;
    const compiled = compileFor(toolchain, { ...this.languageOptions(), sources, separable, beforeLink }, pipeline);

    let loaded: Executable | undefined;
    const executable = (): Executable => {
      const { device } = toolchain;
      const missing = compiled.shaders.find(({ stage }) => !device.stages.includes(stage));
      if (missing) throw new TestSkip(`needs ${missing.stage} shaders, which the device ${device.name} does not run`);
      if (!loaded) this.executables.push((loaded = device.load(compiled)));
      return loaded;
    };
    const variant = { reflection: compiled.reflection, executable };
    this.variants.set(key, variant);
    return variant;
  }
}
