import pg from 'pg'
import { errorCode, HarnessError } from '@dsh-keel/dsh-common'

/** The connection string comes only from here: a row's config would be printed by `--dump-config` and in errors. */
export const URL_VARIABLE = 'DSH_DATABASE_URL'

const FORM = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE'

export interface Address {
  readonly config: pg.ClientConfig
  /** The server and the database without the password, for people to read. */
  readonly label: string
}

/** No message repeats any part of a string that is refused, since any part of it could be the password. */
export function readAddress(given: string | undefined): Address {
  const refuse = (problem: string): never => {
    throw new HarnessError(`${URL_VARIABLE} ${problem}`, 'INVALID_CONFIG')
  }
  const url = given?.trim() || refuse(`is not set. Set it to ${FORM}.`)
  const [, rest] = /^postgres(?:ql)?:\/\/[^/?#]*(.*)$/s.exec(url) ?? refuse(`must have the form ${FORM}.`)
  const escapes = 'In a password, write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25.'
  if (/[@#]/.test(rest!)) refuse(`has a # or an @ after its host. ${escapes}`)

  const config = {
    // The driver checks the certificate in these modes too, and prints a long warning unless it is asked by this name.
    connectionString: url.includes('uselibpqcompat')
      ? url
      : url.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)\b/, 'verify-full'),
    fallback_application_name: 'dsh',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
  }
  try {
    const { host, port, database } = new pg.Client(config)
    return { config, label: `postgres://${host}:${port}/${database}` }
  } catch (error) {
    if (errorCode(error) === 'ENOENT') refuse('names a certificate or key file that does not exist.')
    return refuse(`cannot be read. It must have the form ${FORM}. ${escapes}`)
  }
}
