/** The ways from a program's text to its results. */
import { compile, type CompileOptions } from '@tepui/compiler';
import { createNirDevice, createRdna3Device, type CompiledProgram, type Device } from '@tepui/simulator';

export interface Route {
  readonly name: string;
  readonly device: Device;
  compile(text: string): CompiledProgram;
}

export function route(name: string, device: Device, options: Partial<CompileOptions> = {}): Route {
  const common = { api: 'vulkan', ...device.compileOptions(), ...options } as const;
  return { name, device, compile: (text) => compile({ ...common, sources: [{ name: 'generated.comp', text }] }) };
}

/** What the others are compared with: the front end's output on the interpreter, before any optimisation or lowering. */
export function referenceRoute(): Route {
  return route('the interpreter', createNirDevice(), { passes: 'specialize' });
}

export function ownRoutes(validate: boolean): Route[] {
  return [
    route('nir', createNirDevice(), { validate, passes: 'early-lowering, default' }),
    route('rdna3', createRdna3Device(), { validate }),
    route('rdna3 -O0', createRdna3Device(), { optimize: false }),
  ];
}
