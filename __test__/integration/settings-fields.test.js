import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { parse } from 'yaml'
import { en } from '../../client/locales/en.js'
import { zh } from '../../client/locales/zh.js'
import { loadNative } from '../../lib/native.js'
import { FORM_FIELDS } from '../../lib/settings/fields.js'
import { readText } from '../support.js'

const [{ insert: shippedRows }] = parse(readText(join(import.meta.dirname, '../../cordis.yml')))

test('each field of the settings form has the shipped default, and a label in both languages', () => {
  for (const { id, config } of shippedRows) {
    for (const { key, defaultValue } of FORM_FIELDS[id]) {
      assert.equal(defaultValue, config[key], key)
      for (const messages of [en, zh]) assert(messages[`settings.${key}`] && messages[`settings.${key}.hint`], key)
    }
  }
})

test("the form's limits for the coding-kit row are the core's", () => {
  const createProfile = (key, value) => new (loadNative().AgentProfile)(JSON.stringify({ [key]: value }))
  for (const { key, min, max } of FORM_FIELDS['coding-kit'].filter((field) => 'min' in field)) {
    for (const value of [min, max]) createProfile(key, value)
    for (const value of [min - 1, max + 1]) assert.throws(() => createProfile(key, value), new RegExp(key))
  }
})
