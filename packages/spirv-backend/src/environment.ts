/** The Vulkan and SPIR-V versions that a module is for, and what each version holds. */
import { CompileError } from '@tepui/core';

/** The latest SPIR-V that each environment takes without an extension. */
export const environments = {
  'vulkan1.0': '1.0',
  'vulkan1.1': '1.3',
  'vulkan1.2': '1.5',
  'vulkan1.3': '1.6',
  'vulkan1.4': '1.6',
} as const;

/** They compare as strings. */
export const spirvVersions = ['1.0', '1.1', '1.2', '1.3', '1.4', '1.5', '1.6'] as const;

/** A version of Vulkan. */
export type SpirvEnv = 'vulkan1.0' | 'vulkan1.1' | 'vulkan1.2' | 'vulkan1.3' | 'vulkan1.4';
/** A version of SPIR-V. */
export type SpirvVersion = '1.0' | '1.1' | '1.2' | '1.3' | '1.4' | '1.5' | '1.6';

/** The version that took each extension in. */
export const coreSince: Readonly<Partial<Record<string, SpirvVersion>>> = {
  SPV_KHR_16bit_storage: '1.3',
  SPV_KHR_device_group: '1.3',
  SPV_KHR_multiview: '1.3',
  SPV_KHR_shader_draw_parameters: '1.3',
  SPV_KHR_storage_buffer_storage_class: '1.3',
  SPV_KHR_float_controls: '1.4',
  SPV_EXT_descriptor_indexing: '1.5',
  SPV_KHR_8bit_storage: '1.5',
  SPV_KHR_physical_storage_buffer: '1.5',
  SPV_KHR_vulkan_memory_model: '1.5',
  SPV_EXT_demote_to_helper_invocation: '1.6',
  SPV_KHR_integer_dot_product: '1.6',
  SPV_KHR_non_semantic_info: '1.6',
};

/** The version that each extension builds on, where that is not 1.0. */
export const needsVersion: Readonly<Partial<Record<string, SpirvVersion>>> = {
  SPV_QCOM_image_processing: '1.4',
  SPV_QCOM_image_processing2: '1.4',
};

export function chooseVersion(env: SpirvEnv | undefined, version: SpirvVersion | undefined): SpirvVersion {
  if (!env || !version) return version ?? environments[env ?? 'vulkan1.1'];
  // `VK_KHR_spirv_1_4` adds one version to Vulkan 1.1.
  const latest = env === 'vulkan1.1' ? '1.4' : environments[env];
  if (version <= latest) return version;
  throw CompileError.of('invalid', `${env} takes SPIR-V up to ${latest}, and not ${version}`);
}

/** As a module's header has it. */
export function versionWord(version: SpirvVersion): number {
  const [major, minor] = version.split('.').map(Number);
  return (major << 16) | (minor << 8);
}
