import { Service } from '@deepseek-ai/cordis'

export default class ProbeClass extends Service {
  static inject = ['tools']

  constructor(ctx, config) {
    super(ctx, 'probeClass')
    this.config = config
  }

  async [Service.init]() {
    this.started = true
  }
}
