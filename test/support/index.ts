export { DSH_BIN, scratch, type DshOptions, type DshResult, type RunningDsh, type Scratch } from './scratch.ts'
export { findProgram, requireProgram } from './programs.ts'
export { isRunning } from './processes.ts'
