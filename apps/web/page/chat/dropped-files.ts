import { useEffect, useRef, useState } from 'preact/hooks'
import { asApiError } from '../api.ts'

export interface DroppedFiles {
  error?: string
  dismiss(): void
  /** Takes files that came another way, such as from a file picker. */
  add(files: Iterable<File>): void
  /** Waits for the files that are on their way, and tells whether all of those arrived. */
  settled(): Promise<boolean>
}

/** Hands each file that is pasted or dropped anywhere in the page to `take`, one after another. */
export function useDroppedFiles(take: (file: File) => Promise<void>): DroppedFiles {
  const [error, setError] = useState<string>()
  const latest = useRef(take)
  latest.current = take
  const pending = useRef<Promise<boolean> | undefined>(undefined)

  const add = (files: Iterable<File>): void => {
    setError(undefined)
    for (const file of files) {
      const arrived: Promise<boolean> = Promise.resolve(pending.current ?? true)
        .then(async (soFar) => (await latest.current(file), soFar))
        .catch((failure: unknown) => (setError(asApiError(failure).message), false))
        .finally(() => pending.current === arrived && (pending.current = undefined))
      pending.current = arrived
    }
  }
  useEffect(() => {
    const receive = (event: Event, files: FileList | undefined): void => {
      if (!files?.length) return
      event.preventDefault()
      add(files)
    }
    const controller = new AbortController()
    const options = { signal: controller.signal }
    // Cells copied from a spreadsheet come as text and as a picture of it. The text is what was meant.
    const isText = (data: DataTransfer | null): boolean =>
      ['text/plain', 'text/html'].every((type) => data?.types.includes(type))
    addEventListener(
      'paste',
      (event) => isText(event.clipboardData) || receive(event, event.clipboardData?.files),
      options,
    )
    addEventListener('drop', (event) => receive(event, event.dataTransfer?.files), options)
    addEventListener(
      'dragover',
      (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
      options,
    )
    return () => controller.abort()
  }, [])
  return { error, add, dismiss: () => setError(undefined), settled: async () => pending.current ?? true }
}
