import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { asApiError, get, type ApiError } from './api.ts'

export interface Fetched<Value> {
  value?: Value
  /** The path that `value` came from. */
  path?: string
  error?: ApiError
}

/**
 * Reads `path`, again when `version` changes, and every `everyMs` while the page is in view,
 * or with `whenHidden` all the time. The last value stays until the next arrives, so nothing flickers.
 */
export function useFetched<Value>(
  path: string | undefined,
  { version, everyMs, whenHidden }: { version?: unknown; everyMs?: number; whenHidden?: boolean } = {},
): Fetched<Value> {
  const [fetched, setFetched] = useState<Fetched<Value>>({})
  const polling = (useVisible() || whenHidden) && everyMs !== undefined
  useEffect(() => {
    if (path === undefined) return undefined
    const controller = new AbortController()
    let timer: ReturnType<typeof setTimeout>
    const load = async (): Promise<void> => {
      const outcome = await get<Value>(path, controller.signal).then(
        (value) => ({ value, path, error: undefined }),
        (error: unknown) => ({ error: asApiError(error) }),
      )
      if (controller.signal.aborted) return
      setFetched((last) => ({ ...last, ...outcome }))
      if (polling) timer = setTimeout(load, everyMs)
    }
    void load()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [path, version, polling])
  return fetched
}

export function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden)
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden)
    document.addEventListener('visibilitychange', update)
    return () => document.removeEventListener('visibilitychange', update)
  }, [])
  return visible
}

/** The time, which moves on each second while `isTicking`. */
export function useNow(isTicking: boolean): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = isTicking ? setInterval(() => setNow(Date.now()), 1000) : undefined
    return () => clearInterval(timer)
  }, [isTicking])
  return now
}

export interface Action {
  busy: boolean
  error?: string
  /** Does nothing while earlier work is in progress. */
  run(work: () => Promise<unknown>): void
  dismiss(): void
}

/** Work that a person starts, with its failure kept for them to read. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false })
  const running = useRef(false)
  const run = (work: () => Promise<unknown>): void => {
    if (running.current) return
    running.current = true
    setState({ busy: true })
    const finish = (error?: string): void => {
      running.current = false
      setState({ busy: false, error })
    }
    work().then(
      () => finish(),
      (error: unknown) => finish(error instanceof Error ? error.message : String(error)),
    )
  }
  return { ...state, run, dismiss: () => setState({ busy: running.current }) }
}

/** Hears the keys that nothing else has used, except while a dialog or a menu is open or an input method composes. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const latest = useRef(onKey)
  latest.current = onKey
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open], :popover-open')) return
      latest.current(event)
    }
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])
}
