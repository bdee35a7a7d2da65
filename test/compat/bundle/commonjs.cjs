const Schema = require('@deepseek-ai/schemastery')

module.exports = {
  name: 'probe-commonjs',
  apply(ctx, config) {
    ctx.provide('probeCommonJs', { config, schema: typeof Schema.object })
  },
}
