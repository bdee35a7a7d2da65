// Suites that a model adapter or a sandbox back end must pass. Each is a list of cases, so any runner can run it.
export { adapterContract, type AdapterContractOptions, type FakeProvider, type Scenario } from './contracts/adapter.ts'
export type { ContractCase } from './contracts/case.ts'
export { sandboxContract, type SandboxContractOptions } from './contracts/sandbox.ts'
