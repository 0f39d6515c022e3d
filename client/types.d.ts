// The results of the engine's page API, the client's own state, and the parts of dsh's client API that it uses.
import type { ComponentType } from 'react'
import type * as Engine from './generated.js'

export type * from './generated.js'

export interface EngineResults {
  connect: Engine.ToolNames
  locate: string | null
  projects: Engine.LabeledProject[]
  agentHistories: Engine.AgentHistory[]
  importHistory: string
  notes: Engine.NoteListing
  sessionNotes: Engine.SessionNoteListing
  prompt: Engine.PromptPreview
  inspect: Engine.PathContent
  save: Engine.NoteContent
  conflict: Engine.NoteConflict
  delete: null
  history: Engine.HistoryPage
  restore: Engine.RestoredNotes
  search: Engine.SearchResponse
  sessions: Engine.DigestPage
  digest: Engine.SessionDigest | null
  transcript: Engine.TranscriptPage
  findLine: number
  lines: string[]
  forgetNote: Engine.ForgottenNotes
  forgetSession: Engine.ForgottenSession
  redact: Engine.RedactedText
}

/** The project of a request, and the session whose notes `/memories/session` refers to. */
export interface Selection {
  project?: string | null
  session?: string | null
}

export type NoteLocator = Selection & { path: string }

/** An unsaved edit of the note at `path`, or of a new note if that is a scope's root. */
export type Draft = NoteLocator & { name: string; text: string; revision: string | null }

export type Tab = 'notes' | 'sessions' | 'history' | 'search'

export type View = Selection &
  (
    | { kind: 'note'; path: string; line?: number; isNew?: boolean; savedNote?: Engine.NoteContent }
    | { kind: 'session'; session: string; line?: number; errorText?: string }
    | { kind: 'next' }
  )

export type MessageKey = Exclude<keyof typeof import('./locales/en.js').en, `${string}.one`>

/** A tool call. It has a `kind` once it has a result. */
export interface ToolBlock {
  kind?: string
  argsRaw?: string
  call?: { argsRaw: string } | null
  content?: { text?: string }[]
  isError?: boolean
  error?: { code: string }
  /** Has the row's data, as JSON. */
  meta?: { json?: string } | null
}

export interface ToolRowProps {
  block: ToolBlock
  sessionId: string
}

export interface SessionEvent {
  type: string
  seq: number
  surfaceOp?: unknown
  data: any
}

export interface Rpc {
  call(
    channel: string,
    endpoint: string,
    payload: object,
  ): Promise<{ ok: true; value: string } | { ok: false; error: Error }>
}

/** One settings namespace. `configForms` supplies it on dsh 0.2, and `settingsScope` before. */
export interface SettingsStore {
  getSnapshot(): { status: string; writable: boolean; value?: Record<string, boolean | number> }
  subscribe(listener: () => void): () => void
  set(key: string, value: boolean | number): Promise<unknown>
}

export interface ClientContext {
  connection: { rpc: Rpc }
  locale: {
    register(namespace: string, dictionaries: object): () => void
    bind(namespace: string): (key: string, values?: Record<string, unknown>) => string
    subscribe(listener: () => void): () => void
    getSnapshot(): { active: string }
  }
  slots: {
    inject(slot: string, register: () => unknown): void
    register(entry: object, component: ComponentType<any>): unknown
  }
  effect(start: () => () => void): void
  inject(services: string[], start: (scope: any) => void): void
  on(event: string, listener: () => void): void
}
