// `/prolong prepare-uninstall`. Where dsh holds presets in memory, `coding-kit` disappears with the plugin and its
// sessions no longer open, so this adds a fallback preset to the profile's patch file.
import { existsSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { isMap, isSeq, parseDocument } from 'yaml'
import { HostError } from '../host-error.js'
import { PRESET_ID, PRESET_ROW_PACKAGE } from './presets.js'

const FALLBACK_ROW_ID = `preset-${PRESET_ID}`
/** Two presets cannot share an id, so the fallback is disabled while the profile has the plugin's row. */
const FALLBACK_PATCH = `insert:
  # Added by /prolong prepare-uninstall, so that coding-kit sessions open without dsh-prolong-kit.
  - id: ${FALLBACK_ROW_ID}
    name: '${PRESET_ROW_PACKAGE}'
    disabled: !!js "ctx[Symbol.for('cordis.entry')]?.parent?.data?.some((row) => row.name === 'dsh-prolong-kit/coding-kit' && row.disabled !== true)"
`
/** Keeps the source of a `!!js` value, and its tag. */
const YAML_OPTIONS = {
  customTags: [{ tag: 'tag:yaml.org,2002:js', resolve: (/** @type {string} */ source) => source }],
}

/**
 * @param {import('./types.js').Context} ctx @param {import('../runtime.js').Runtime} runtime @param {string} [locale]
 * @returns {Promise<import('../../native/binding.cjs').Reply>}
 */
export async function prepareUninstall(ctx, { native }, locale) {
  const presets = ctx.get('agentPresets')
  const patchPath = presets?.register ? ctx.get('profileContext').patchPath : undefined
  if (patchPath) {
    const standard = await presets.readDocument('standard')
    const { name, order } = native.describePreset()
    addFallbackPreset(patchPath, { id: PRESET_ID, name, order }, standard.content)
  }
  return { text: native.formatPreparedUninstall(patchPath, locale), isError: false }
}

/** @param {string} patchPath @param {object} metadata @param {string} composition the preset's rows, as YAML */
function addFallbackPreset(patchPath, metadata, composition) {
  const patch = parseDocument(FALLBACK_PATCH, YAML_OPTIONS)
  patch.setIn(['insert', 0, 'config'], patch.createNode(metadata))
  patch.setIn(['insert', 0, 'config', 'plugins'], parseDocument(composition, YAML_OPTIONS).contents)

  const text = existsSync(patchPath) ? readFileSync(patchPath, 'utf8') : ''
  /** @type {import('yaml').Document} */
  const document = parseDocument(text.replaceAll('\r\n', '\n'), YAML_OPTIONS)
  document.contents ??= document.createNode([])
  const patches = document.contents
  if (document.errors.length > 0 || !isSeq(patches)) {
    throw new HostError({ code: 'invalidPatchFile', path: patchPath, detail: document.errors[0]?.message ?? null })
  }
  // A repeated command refreshes the copy.
  const index = patches.items.findIndex((item) => isMap(item) && item.getIn(['insert', 0, 'id']) === FALLBACK_ROW_ID)
  if (index < 0) patches.add(patch.contents)
  else document.setIn([index, 'insert', 0], patch.getIn(['insert', 0]))
  patches.flow = false

  const newText = document.toString({ lineWidth: 0 })
  replaceFile(patchPath, text.includes('\r\n') ? newText.replaceAll('\n', '\r\n') : newText)
}

/** Replaces the file, or the target of a symlink, atomically and with the same mode. @param {string} path @param {string} text */
function replaceFile(path, text) {
  const stats = statSync(path, { throwIfNoEntry: false })
  const targetPath = stats ? realpathSync(path) : path
  const temporaryPath = `${targetPath}.${process.pid}.tmp`
  writeFileSync(temporaryPath, text, { mode: stats?.mode ?? 0o600, flush: true })
  renameSync(temporaryPath, targetPath)
}
