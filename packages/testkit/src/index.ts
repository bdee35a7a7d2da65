export * from './mount.ts'
export * from './scripted-model.ts'
