#!/usr/bin/env node
// The files in this folder are what an install of the whole repository, by git URL, exposes.
import '@tepui/cli/bin';
