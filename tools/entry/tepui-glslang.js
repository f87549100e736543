#!/usr/bin/env node
// The command, in an install of the whole repository by git URL.
import { glslang } from '@tepui/cli/drop-in';
import process from 'node:process';

process.exitCode = await glslang(process.argv.slice(2));
