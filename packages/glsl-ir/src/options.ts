import type { Api, Stage } from '@tepui/core';

/** The text of one shader, or of an included file. */
export interface GlslSource {
  /** What diagnostics call it. */
  readonly name: string;
  readonly text: string;
  /** By default, what the options say, or else the name. */
  readonly stage?: Stage;
}

/** What an `IncludeResolver` finds. */
export interface IncludedFile extends GlslSource {
  /** What is the same for every path to this file, for `#pragma once`. By default the name, with `.` and `..` resolved. */
  readonly id?: string;
}

/** Finds the file of an `#include`. `from` names the includer, and `angled` tells `<path>` from `"path"`. */
export type IncludeResolver = (path: string, from: string, angled: boolean) => IncludedFile | undefined;

/** Bounds on the size of a source. Input past one is refused with the cause `limit`. */
export interface SourceLimits {
  /** In characters, with every inclusion counted. */
  readonly sourceLength: number;
  /** After macros are expanded. */
  readonly tokens: number;
  /** Of statements, expressions, types, macro arguments and conditional groups. */
  readonly nesting: number;
  readonly includeDepth: number;
}

/** What holds where `GlslOptions.limits` says nothing. */
export const defaultSourceLimits: SourceLimits = {
  sourceLength: 16 * 1024 * 1024,
  tokens: 4_000_000,
  nesting: 1023,
  includeDepth: 64,
};

/** What the driver tells the front end. */
export interface GlslOptions {
  /** For the sources that do not give their own. */
  readonly stage?: Stage;
  /** By default OpenGL, unless only Vulkan allows the source. One that both allow keeps its bindings. */
  readonly api?: Api;
  /** Macros by name, which may have a parameter list: `{ N: '4', 'TWICE(x)': '(2 * (x))' }`. */
  readonly defines?: Readonly<Record<string, string>>;
  readonly include?: IncludeResolver;
  /** The version of a source with no `#version`: 110 by default, and 100 for an OpenGL ES driver. */
  readonly defaultVersion?: number;
  /** The context is a compatibility one, in which GLSL 1.40, having no profiles, keeps what was removed. */
  readonly compatibility?: boolean;
  /** The extensions that the driver offers, with `GL_`. By default, all that we know. */
  readonly extensions?: readonly string[];
  /** The driver's values for built-in constants: `{ gl_MaxDrawBuffers: 4 }`. */
  readonly constants?: Readonly<Record<string, number | readonly number[]>>;
  readonly limits?: Partial<SourceLimits>;
  /** Makes errors of the breaches of the specification that are by default let through with a warning. */
  readonly strict?: boolean;
}

/** The options of one reading of a source, which may be a trial. */
export interface ReadSettings extends GlslOptions {
  /** That of an OpenGL buffer block which names none, in place of `shared`. */
  readonly bufferPacking?: 'std430';
}
