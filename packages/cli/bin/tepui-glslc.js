#!/usr/bin/env node
import process from 'node:process';
import { glslc } from '../dist/drop-in.js';

process.exitCode = await glslc(process.argv.slice(2));
