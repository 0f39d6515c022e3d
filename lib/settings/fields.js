// The configuration keys on dsh's settings form, by row. The client bundle imports this file too.

/**
 * @typedef {{ key: string, defaultValue: boolean }} BooleanField
 * @typedef {{ key: string, defaultValue: number, min: number, max: number }} IntegerField
 * @typedef {BooleanField | IntegerField} Field
 * @typedef {keyof typeof FORM_FIELDS} RowId
 */

/** @satisfies {Record<string, Field[]>} */
export const FORM_FIELDS = {
  'coding-kit': [
    { key: 'allPresets', defaultValue: true },
    { key: 'memory', defaultValue: true },
    { key: 'recall', defaultValue: true },
    { key: 'handoff', defaultValue: true },
    { key: 'errorHints', defaultValue: true },
    { key: 'crossProjectRecall', defaultValue: false },
    { key: 'autoLoadLines', defaultValue: 200, min: 0, max: 100_000 },
    { key: 'autoLoadBytes', defaultValue: 25_000, min: 0, max: 2 << 20 },
  ],
  'prolong-memory': [
    { key: 'retainDays', defaultValue: 0, min: 0, max: 2 ** 32 - 1 },
    { key: 'logWindow', defaultValue: 0, min: -1, max: Number.MAX_SAFE_INTEGER },
  ],
}
