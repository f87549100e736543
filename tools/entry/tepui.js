#!/usr/bin/env node
// The command, in an install of the whole repository by git URL.
import { main } from '@tepui/cli';
import process from 'node:process';

process.exitCode = await main(process.argv.slice(2));
