#!/usr/bin/env node
// Plain old syntax, so that any Node gets as far as the message.
const version = process.versions.node.split('.').map(Number)
const firstMinor = { 20: 19, 22: 12 }[version[0]]

if (version[0] > 22 || version[1] >= firstMinor) {
  require('../dist/launcher.cjs').bundle.main(process.argv.slice(2))
} else {
  console.error('dsh: Node 20.19, 22.12 or later is needed; this is Node ' + process.versions.node + '.')
  process.exitCode = 1
}
