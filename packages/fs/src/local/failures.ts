import { getSystemErrorMap } from 'node:util'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { FsError, type FsErrorCode } from '../error.ts'

const CODES: Record<string, FsErrorCode> = {
  ENOENT: 'FS_NOT_FOUND',
  ENOTDIR: 'FS_NOT_DIRECTORY',
  EISDIR: 'FS_NOT_REGULAR_FILE',
  EACCES: 'FS_PERMISSION_DENIED',
  EPERM: 'FS_PERMISSION_DENIED',
  EROFS: 'FS_PERMISSION_DENIED',
}

/** The failure as an `FsError` that names the path which the caller knows. */
export function asFsError(cause: unknown, verb: string, path: string, signal?: AbortSignal): HarnessError {
  if (signal?.aborted) return new FsError(`Cannot ${verb} "${path}": the call was cancelled.`, 'FS_ABORTED', { cause })
  if (cause instanceof HarnessError) return cause
  const why = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? errorMessage(cause)
  return new FsError(`Cannot ${verb} "${path}": ${why}.`, CODES[errorCode(cause) ?? ''] ?? 'FS_IO_ERROR', { cause })
}

export async function attempt<T>(
  verb: string,
  path: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  try {
    signal?.throwIfAborted()
    return await work()
  } catch (error) {
    throw asFsError(error, verb, path, signal)
  }
}
