#!/usr/bin/env node
// The files in this folder are what an install of the whole repository, by git URL, exposes.
import { main } from '@tepui/cli';
import process from 'node:process';

process.exitCode = await main(process.argv.slice(2));
