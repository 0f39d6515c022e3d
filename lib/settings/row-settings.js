// Connects a row to dsh's settings form. dsh 0.2 edits the volatile fields of the row's `Config` in the profile's
// patch file. Earlier releases store a section in settings.yaml, which overrides the row.
import { isDeepStrictEqual } from 'node:util'
import z from '@deepseek-ai/schemastery'
import { injectDuringBoot } from '../dsh/boot.js'
import { FORM_FIELDS } from './fields.js'

/** @import { Context, Disposer } from '../dsh/types.js' */
/** @import { Runtime } from '../runtime.js' */
/** @import { Field, RowId } from './fields.js' */

/** @typedef {(ctx: Context, runtime: Runtime, configJson: string) => boolean} MountRow returns `false` for a duplicate row */

const SETTINGS_FILE_PACKAGE = /^@deepseek-ai\/dsh-settings-file$/

/** @param {RowId} rowId @param {{ isVolatile: boolean }} options */
function createSchema(rowId, { isVolatile }) {
  /** @type {Record<string, z<any>>} */
  const properties = {}
  for (const field of /** @type {Field[]} */ (FORM_FIELDS[rowId])) {
    /** @type {z<any>} */
    const schema = 'min' in field ? z.number().step(1).min(field.min).max(field.max) : z.boolean()
    properties[field.key] = schema.default(field.defaultValue).extra('volatile', isVolatile)
  }
  return z.object(properties)
}

/** Returns the row's `Config`. Keys that are not on the form pass through, and the core validates them. @param {RowId} rowId */
export function createRowSchema(rowId) {
  return createSchema(rowId, { isVolatile: true })
}

/** Unwraps the form's keys, which may be volatile references. @param {RowId} rowId @param {any} config */
function readFormValues(rowId, config) {
  return Object.fromEntries(FORM_FIELDS[rowId].map(({ key }) => [key, config?.[key]?.get?.() ?? config?.[key]]))
}

/**
 * Calls `mountRow` with the row's configuration as JSON, and again in a new scope whenever the form changes it.
 * Resolves with the first call's result, and rejects with its exception.
 * @param {Context} ctx @param {Runtime} runtime @param {RowId} rowId
 * @param {object | undefined} rowConfig @param {MountRow} mountRow
 */
export async function mountWithSettings(ctx, runtime, rowId, rowConfig, mountRow) {
  let values = readFormValues(rowId, rowConfig)
  let isMounted = false
  /** The latest mount, which is pending while the previous one is disposed. @type {Promise<Disposer> | undefined} */
  let currentMount

  /** @param {Promise<Disposer>} [previousMount] */
  async function replaceMount(previousMount) {
    const disposePrevious = await previousMount?.catch(() => undefined)
    await disposePrevious?.()
    const configJson = JSON.stringify({ ...rowConfig, ...values })
    const fiber = ctx.plugin((scope) => void (isMounted = mountRow(scope, runtime, configJson)))
    await fiber
    return () => fiber.dispose()
  }

  /** @param {unknown} config */
  function updateValues(config) {
    const previousValues = values
    values = readFormValues(rowId, config)
    if (!currentMount || isDeepStrictEqual(values, previousValues)) return
    currentMount = replaceMount(currentMount)
    currentMount.catch((error) => runtime.reportDisabledFeature({ row: rowId }, error))
  }

  ctx.on('loader/volatile-update', () => updateValues(rowConfig))
  await injectDuringBoot(ctx, 'settings', SETTINGS_FILE_PACKAGE, ({ settings }) => {
    if (!settings.register) return
    runtime.runGuarded({ settingsForm: rowId }, () => {
      const base = readFormValues(rowId, rowConfig)
      const section = settings.register(rowId, createSchema(rowId, { isVolatile: false }), { base })
      section.watch(() => updateValues(section.get()))
      updateValues(section.get())
    })
  })
  currentMount = replaceMount()
  await currentMount
  return isMounted
}
