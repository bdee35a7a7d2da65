import { Service, type Context } from '@deepseek-ai/cordis'

declare module '@deepseek-ai/cordis' {
  interface Context {
    shop: Shop
  }
  interface Events {
    /** A waterfall: listeners may change the price. */
    'shop/price'(item: string, next: () => number): number
    /** An emit: listeners only observe. */
    'shop/sold'(item: string, price: number): void
  }
}

export default class Shop extends Service {
  constructor(ctx: Context) {
    super(ctx, 'shop')
  }

  sell(item: string): void {
    const price = this.ctx.waterfall('shop/price', item, () => 10)
    this.ctx.emit('shop/sold', item, price)
  }
}
