// Suites that a model adapter, a sandbox back end or a store must pass. Each is a list of cases for any runner.
export { adapterContract, type AdapterContractOptions, type FakeProvider, type Scenario } from './contracts/adapter.ts'
export type { ContractCase } from './contracts/case.ts'
export { sandboxContract, type SandboxContractOptions } from './contracts/sandbox.ts'
export { storeContract, type StoreContractOptions } from './contracts/store.ts'
