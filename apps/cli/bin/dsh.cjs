#!/usr/bin/env node
// PLACEHOLDER: not built yet.
process.exitCode = 1
