export * from '@tepui/core';
