export * from '@tepui/nir';
