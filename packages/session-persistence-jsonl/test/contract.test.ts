import { join } from 'node:path'
import Storage from '@dsh-keel/dsh-storage'
import * as domains from '@dsh-keel/dsh-storage/domain'
import * as json from '@dsh-keel/dsh-storage/json'
import { storeContract } from '@dsh-keel/dsh-testkit/contracts'
import { test } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import Jsonl from '../src/index.ts'

async function newStore() {
  const { dshHome } = scratch()
  const root = (name) => ({ root: join(dshHome, name) })
  return { plugins: [[Jsonl, root('sessions')], Storage, [json, root('storages')], [domains, { backend: 'json' }]] }
}

for (const { name, run } of storeContract({ newStore })) test(name, run)
