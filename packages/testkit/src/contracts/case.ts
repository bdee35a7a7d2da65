/** One requirement. Hand it to a runner as `test(name, run)`. */
export interface ContractCase {
  readonly name: string
  /** Rejects, saying what it saw, if the requirement is not met. It cleans up after itself. */
  run(): Promise<void>
}
