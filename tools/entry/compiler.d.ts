export * from '@tepui/compiler';
