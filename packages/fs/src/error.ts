import { HarnessError } from '@dsh-keel/dsh-common'
import type { SandboxDenial } from '@dsh-keel/dsh-sandbox'

export type FsErrorCode =
  | 'FS_NOT_FOUND'
  | 'FS_NOT_DIRECTORY'
  | 'FS_NOT_TEXT'
  | 'FS_NOT_REGULAR_FILE'
  | 'FS_TOO_LARGE'
  | 'FS_PERMISSION_DENIED'
  | 'FS_SANDBOX_DENIED'
  | 'FS_IO_ERROR'
  | 'FS_NOT_OBSERVED'
  | 'FS_STALE_VERSION'
  | 'FS_AMBIGUOUS_EDIT'
  | 'FS_EDIT_NOT_FOUND'
  | 'FS_ABORTED'

/** A failed file operation. Its message is written for the model. */
export class FsError extends HarnessError {
  override name = 'FsError'
  declare readonly code: FsErrorCode
  /** The limit behind an `FS_SANDBOX_DENIED`, for a tool that can say how to ask for more. */
  readonly denial: SandboxDenial | undefined

  constructor(message: string, code: FsErrorCode, options?: ErrorOptions & { denial?: SandboxDenial }) {
    super(message, code, options)
    this.denial = options?.denial
  }
}
