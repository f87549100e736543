/** What either of Amber's formats is read into. The whole file is read before any of it runs. */
import type { SpecializationInfo } from '@tepui/compiler';
import type { Stage } from '@tepui/core';
import type { Sampler } from '@tepui/simulator';
import type { AmberBuffer } from './buffer.js';
import type { DataType } from './data-types.js';
import { defaultState, type FixedState } from './fixed-state.js';
import type { Excerpt } from './reader.js';
import type { Session } from './session.js';

export interface Script {
  /** Features, properties and device extensions, as the file spells them. */
  readonly requirements: string[];
  readonly pipelines: Pipeline[];
  readonly steps: Step[];
}

export type Action = (session: Session) => void;

export interface Step {
  readonly line: Excerpt;
  readonly action: Action;
}

export type ShaderCode =
  | { readonly language: 'glsl' | 'assembly'; readonly source: Excerpt }
  | { readonly language: 'binary'; readonly file: string; readonly bytes: Uint8Array };

export interface AttachedShader {
  readonly name: string;
  readonly code: ShaderCode;
  readonly entryPoint?: string;
  readonly specialization?: SpecializationInfo;
  readonly subgroupSize?: number | 'least' | 'most';
  readonly fullSubgroups?: boolean;
}

/** One element of a descriptor array. */
export type BoundResource =
  | { readonly as: 'buffer'; readonly buffer: AmberBuffer; readonly offset: number; readonly range?: number }
  | { readonly as: 'texels'; readonly buffer: AmberBuffer }
  | { readonly as: 'image'; readonly buffer: AmberBuffer; readonly baseLevel: number; readonly sampler?: Sampler }
  | { readonly as: 'sampler'; readonly sampler: Sampler };

export interface Binding {
  readonly set: number;
  readonly binding: number;
  readonly elements: readonly BoundResource[];
}

export interface VertexData {
  readonly buffer: AmberBuffer;
  readonly type: DataType;
  readonly offset: number;
  readonly stride: number;
  readonly perInstance: boolean;
}

export class Pipeline {
  shaders = new Map<Stage, AttachedShader>();
  /** By `set:binding`. */
  bindings = new Map<string, Binding>();
  pushConstants: AmberBuffer | undefined = undefined;
  /** These two are by location. */
  vertexData = new Map<number, VertexData>();
  colors = new Map<number, { readonly buffer: AmberBuffer; readonly level: number }>();
  indices: AmberBuffer | undefined = undefined;
  depthStencil: AmberBuffer | undefined = undefined;
  /** One for each colour that has several samples, in order. */
  resolves: readonly AmberBuffer[] = [];
  width = 250;
  height = 250;
  state: FixedState = defaultState();
  clearColor: readonly number[] = [0, 0, 0, 0];
  clearDepth = 1;
  clearStencil = 0;

  constructor(
    readonly kind: 'compute' | 'graphics',
    readonly line: Excerpt,
  ) {}

  bind(binding: Binding): void {
    this.bindings.set(`${binding.set}:${binding.binding}`, binding);
  }

  /** A pipeline that starts as this one is, with the same buffers. */
  derive(line: Excerpt): Pipeline {
    return Object.assign(new Pipeline(this.kind, line), this, {
      line,
      shaders: new Map(this.shaders),
      bindings: new Map(this.bindings),
      vertexData: new Map(this.vertexData),
      colors: new Map(this.colors),
      state: structuredClone(this.state),
    });
  }

  /** The buffers that it draws to take their size from it. */
  sizeAttachments(): void {
    const { width, height } = this;
    for (const { buffer, level } of this.colors.values()) buffer.resize(width << level, height << level);
    for (const buffer of [this.depthStencil, ...this.resolves]) buffer?.resize(width, height);
  }
}
