/** Something wrong with a plugin. */
export interface Finding {
  readonly kind:
    | 'load'
    | 'unload'
    | 'remount'
    | 'error'
    | 'timer'
    | 'listener'
    | 'process'
    | 'handle'
    | 'schema'
    | 'event'
  /** As `file:line`. */
  readonly source?: string
  readonly message: string
  /** Worth knowing, but no reason to fail. */
  readonly isNote?: boolean
}
