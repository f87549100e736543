export * from '@tepui/lowering-passes';
