/** What a listener or a tool body returns: a value now, or later. */
export type Awaitable<T> = T | Promise<T>
