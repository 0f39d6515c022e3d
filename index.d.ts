/** The row `prolong-memory`: the log. */
export interface LogConfig {
  /** The log's file name. Default `log.txt`. */
  logFile?: string
  /** `workspace` keeps logs under `.dsh/logs` in the work tree, ignored by git. Default `home`. */
  logLocation?: 'home' | 'workspace'
  /** `0` keeps everything, `N` the last N sections, and `-1` turns the log off. Default `0`. */
  logWindow?: number
  /** The order of the log's prompt section. Default `null`: after the tool guidance. */
  promptOrder?: number | null
  /** Whether the model is told about the log. Default `true`. */
  registerPrompt?: boolean
  /** Whether `/prolong` exists. Default `true`. */
  registerCommand?: boolean
  /** How many denied calls `/prolong status` lists. Default `20`. */
  denyKeep?: number
  /** Drops the logs of sessions that have been idle for longer. Default `0`: never. */
  retainDays?: number
}

/** A preset's `persona` row. A key set here overrides the same key of the row `coding-kit`. */
export interface PersonaConfig {
  /** The persona, which may use `{{provider}}`, `{{model}}` and `{{cwd}}`. Default `null`: the shipped prompt. */
  text?: string | null
  /** Whether dsh's opening line stays. Default `false`. */
  includeHarnessIdentity?: boolean
  /** The notes: their tool, their prompt text and `/memory`. Default `true`. */
  memory?: boolean
  /** The `recall` tool and its prompt text. Default `true`. */
  recall?: boolean
  /** Whether a new session is told what recent sessions left. Default `true`. */
  handoff?: boolean
  /** Whether a failure that was resolved before is followed by what resolved it. Default `true`. */
  errorHints?: boolean
  /** Whether an agent may search other projects. Default `false`. */
  crossProjectRecall?: boolean
  /** The name of the tool for notes. Default `memory`. */
  toolName?: string
  /** The name of the search tool. Default `recall`. */
  recallToolName?: string
  /** How many lines of the user's notes are loaded. Default `200`. */
  autoLoadLines?: number
  /** How many bytes of the user's notes are loaded. Default `25000`. */
  autoLoadBytes?: number
  /** How many bytes of the project's top-level notes are loaded. Default `null`: 8000, or 0 in a workspace. */
  repoLoadBytes?: number | null
  /** The most bytes in a reply to `view`. Default `50000`. */
  maxViewBytes?: number
  /** The most bytes that a write may leave in a note. Default `200000`. */
  maxWriteBytes?: number
  /** The most entries in a listing. Default `200`. */
  maxListEntries?: number
}

/** The row `coding-kit`: the preset, with its prompt and tools. */
export interface KitConfig extends PersonaConfig {
  /** Whether every preset but `minimal` gets the notes and `recall`. Default `true`. */
  allPresets?: boolean
  /** `workspace` keeps repo notes in `.dsh/memories`, to share through git. Default `home`. */
  repoLocation?: 'home' | 'workspace'
}

export const name: 'prolong-memory'
export const inject: string[]
/** The schema of the keys on dsh's settings form. */
export const Config: object
export function apply(ctx: object, config?: LogConfig): Promise<void>
