/**
 * A GPU in software. A `Device` runs compiled programs on plain typed arrays. The simulated devices share the
 * fixed-function stages (`raster/`) and the texture unit (`texture/`), and differ in how they execute a shader.
 */
export { UnsupportedByDevice, type CompiledProgram, type Device, type DeviceCompileOptions } from './device.js';
export type { Bindings, Descriptor, DispatchCall, DrawCall, Executable, Framebuffer } from './device.js';
export type { MeshDrawCall, PipelineState, RasterState, Topology, VertexAttribute, Viewport } from './device.js';
export type { TransformFeedback } from './device.js';
export type { BoundResources, DescriptorName, SampleOptions } from './custom/bound-resources.js';
export { createDevice, type DeviceSpec, type StageCallback } from './custom/device.js';
export type { Derivatives, InputInterpolation, Invocation, InvocationRunner, Slot } from './custom/invocation.js';
export { drawCall, type DrawOptions } from './draw-call.js';
export { createI965Device } from './i965/device.js';
export { createNirDevice } from './nir/device.js';
export type { BlendEquation, BlendFactor, ColorTargetState, LogicOp } from '@tepui/lowering-passes';
export type { ColorState, DepthBias, MultisampleState, StencilFace, StencilOp } from './output-state.js';
export { createRdna3Device } from './rdna3/device.js';
export { createImage, createView, defaultSampler } from './resources.js';
export type { CompareOp, Filter, Image, ImageShape, ImageView, Sampler, Swizzle, Wrap } from './resources.js';
export { formatInfo, type ChannelKind, type Channels, type Format, type FormatInfo } from './texture/formats.js';
export { createVc4Device } from './vc4/device.js';
