/** A strict emulator of Ivy Bridge's execution unit. It runs encoded bytes, and shares only `isa/` with the compiler. */
export { IllegalCode } from '../isa/instruction.js';
export type { SamplerMessage, SamplerMessageName, samplerMessages } from '../isa/messages.js';
export type { Host, SamplerRequest, TargetWrite } from './host.js';
export type { Stop } from './state.js';
export { Program, Thread } from './thread.js';
