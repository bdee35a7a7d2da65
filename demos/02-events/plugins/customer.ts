import type { Context } from '@deepseek-ai/cordis'
import type {} from './shop.ts'

export const name = 'customer'
export const inject: string[] = ['shop']

export function apply(ctx: Context): void {
  ctx.on('shop/sold', (item, price) => console.log(`[customer] bought ${item} for ${price}`))
  ctx.shop.sell('rope')

  const endDiscount = ctx.on('shop/price', (_item, next) => next() / 2)
  ctx.shop.sell('sail')

  endDiscount()
  ctx.shop.sell('oar')
}
