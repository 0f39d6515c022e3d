// The row `prolong-memory`. The other two rows are beside it in lib/rows.
export { Config, apply, inject, name } from './lib/rows/prolong-memory.js'
