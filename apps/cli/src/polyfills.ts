// Node 20 lacks these. The kernel's timer uses the first, and plugins written for Node 22 may use any of them.

function provide(owner: object, name: string, value: unknown): void {
  if (!(name in owner)) Object.defineProperty(owner, name, { value, writable: true, configurable: true })
}

function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T, index: number) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  let index = 0
  for (const item of items) {
    const key = keyOf(item, index++)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

export function installPolyfills(): void {
  provide(Promise, 'withResolvers', () => {
    let settlers
    const promise = new Promise((resolve, reject) => (settlers = { resolve, reject }))
    return Object.assign({ promise }, settlers)
  })
  provide(Map, 'groupBy', groupBy)
  provide(Object, 'groupBy', <T>(items: Iterable<T>, keyOf: (item: T, index: number) => PropertyKey) => {
    const groups = groupBy(items, (item, index) => {
      const key = keyOf(item, index)
      return typeof key === 'symbol' ? key : String(key)
    })
    return Object.assign(Object.create(null), Object.fromEntries(groups))
  })
  provide(
    Array,
    'fromAsync',
    async <T>(source: AsyncIterable<T> | ArrayLike<T>, map?: (item: T, index: number) => unknown) => {
      const items: unknown[] = []
      const iterable =
        Symbol.asyncIterator in Object(source) ? (source as AsyncIterable<T>) : Array.from(source as ArrayLike<T>)
      for await (const item of iterable) items.push(map ? await map(item, items.length) : item)
      return items
    },
  )
}
