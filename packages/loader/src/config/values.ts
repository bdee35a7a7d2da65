/** A `!!js` scalar, in the form that the kernel's own loader uses. */
export interface Expression {
  readonly __jsExpr: string
}

export type Mapping = Record<string, unknown>

export function isExpression(value: unknown): value is Expression {
  return typeof value === 'object' && value !== null && '__jsExpr' in value
}

export function isMapping(value: unknown): value is Mapping {
  if (typeof value !== 'object' || value === null || isExpression(value)) return false
  return [Object.prototype, null].includes(Object.getPrototypeOf(value))
}

/** Merges mappings key by key. Anything else in `over`, a list included, replaces what is under it. */
export function mergeValues(under: unknown, over: unknown): unknown {
  if (!isMapping(under) || !isMapping(over)) return over === undefined ? under : over
  const merged = Object.entries(over).map(([key, value]) => [key, mergeValues(under[key], value)])
  return { ...under, ...Object.fromEntries(merged) }
}
