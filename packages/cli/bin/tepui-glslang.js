#!/usr/bin/env node
import process from 'node:process';
import { glslang } from '../dist/drop-in.js';

process.exitCode = await glslang(process.argv.slice(2));
