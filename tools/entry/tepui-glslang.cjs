#!/usr/bin/env node
// The command, in an install of the whole repository by git URL.
require(require.resolve('@tepui/cli').replace(/index\.js$/, 'start.cjs')).start('glslang');
