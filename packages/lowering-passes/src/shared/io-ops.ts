import { intrinsics } from '@tepui/nir';

export const inputLoads = [intrinsics.load_input, intrinsics.load_interpolated_input, intrinsics.load_per_vertex_input];
export const outputLoads = [intrinsics.load_output, intrinsics.load_per_vertex_output];
export const outputStores = [intrinsics.store_output, intrinsics.store_per_vertex_output];
