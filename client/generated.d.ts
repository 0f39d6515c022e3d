// Generated from the Rust types by `cargo test the_generated_types`. Do not edit.

export type Agent = "claude-code" | "codex";

export type AgentHistory = { agent: Agent, path: string, transcriptCount: number, 
/**
 * The transcripts that are new or changed since the last import.
 */
pendingCount: number, 
/**
 * The shell command that imports them.
 */
command: string, };

export type BudgetUsage = { 
/**
 * The loaded lines.
 */
lines: number, 
/**
 * The lines that would be loaded with no limit.
 */
totalLines: number, maxLines: number, bytes: number, totalBytes: number, maxBytes: number, omissions: Array<Omission>, };

export type Cause = string;

export type ChangeAuthor = { 
/**
 * In milliseconds since the epoch.
 */
time: number, author: string, 
/**
 * The id and the title of the session that made the change, if a session did.
 */
session: string | null, title: string | null, };

export type CredentialPolicy = "reject" | "allow";

export type DigestPage = { digests: Array<SessionDigest>, hasMore: boolean, };

export type ErasedCopies = { erasedLineCount: number, logs: Array<string>, 
/**
 * The number of lines that stay, although they mention the content.
 */
mentionCount: number, mentioningLogs: Array<string>, };

export type ErrorKind = "notFound" | "alreadyExists" | "conflict" | "invalidInput" | "invalidData" | "permissionDenied" | "limitExceeded" | "storageFull" | "locked" | "timeout" | "unavailable" | "cancelled" | "io" | "internal";

export type Feature = { "tool": string } | { "command": string } | { "row": string } | { "secondRow": string } | { "settingsForm": string } | "presetSettings" | "sharedSettings" | "preset" | "allPresets" | "memoryPage" | "persona" | "prompt" | "promptPart" | "logSection" | "shellVariables" | "notices" | "retryNotice" | "sessionTracking" | { "eventTracking": string } | "sandboxTracking" | "directoryTracking" | "archiveTracking" | { "eventLogging": string } | "logReplay" | "restartReplay";

export type ForgetStatus = "forgotten" | "alreadyForgotten" | "empty";

export type ForgottenNotes = { path: NotePath, 
/**
 * If not set, this is a preview.
 */
isErased: boolean, isDirectory: boolean, 
/**
 * Empty if only the history remained.
 */
notes: Array<NotePath>, backups: Array<NotePath>, versionCount: number, 
/**
 * What the directory holds besides notes, such as a nested `.git`.
 */
keptPaths: Array<NotePath>, 
/**
 * Other notes that mention the content. They stay.
 */
mentioningNotes: Array<NotePath>, copies: ErasedCopies, };

export type ForgottenSession = { session: SessionKey, status: ForgetStatus, 
/**
 * Includes the logs of its subagents.
 */
logs: Array<string>, 
/**
 * The real paths of its session notes, which stay.
 */
notes: Array<string>, };

export type HistoryAction = "created" | "edited" | "renamed" | "deleted" | "restored";

export type HistoryEntry = { id: number, verb: string, noteCount: number, 
/**
 * The first of the notes, if there are several.
 */
notes: Array<NoteChange>, 
/**
 * The path after all later renames, which is where a restore writes.
 */
currentPath: NotePath, 
/**
 * Whether the state before the command can be restored.
 */
restorable: boolean, 
/**
 * Whether the text after the command can be restored, and differs from the note's current one.
 */
afterRestorable: boolean, 
/**
 * In milliseconds since the epoch.
 */
time: number, author: string, 
/**
 * The id and the title of the session that made the change, if a session did.
 */
session: string | null, title: string | null, path: NotePath, action: HistoryAction, 
/**
 * The previous path of a renamed note.
 */
from: NotePath | null, diff: string, };

export type HistoryPage = { 
/**
 * One entry per command, newest first.
 */
changes: Array<HistoryEntry>, 
/**
 * The `skip` of the next page.
 */
next: number | null, remainingCount: number, 
/**
 * The number of records on this page that were skipped because they are damaged.
 */
damagedCount: number, };

export type Hit = { 
/**
 * The line of the first match.
 */
line: number, time: string, kind: SectionKind, isFailure: boolean, 
/**
 * For a result, its call's command or arguments.
 */
command: string | null, 
/**
 * Every second part is a match.
 */
snippet: Array<string>, 
/**
 * The number of further hits in the session that say the same.
 */
duplicateCount: number, 
/**
 * A todo list that a later one replaced.
 */
isSuperseded: boolean, };

export type HitGroup = { 
/**
 * Set for a log and for a session note.
 */
session: SessionKey | null, 
/**
 * The virtual path of a note.
 */
note: string | null, 
/**
 * The real path of the log or the note.
 */
file: string, 
/**
 * `None` for a user note.
 */
project: string | null, title: string | null, agent: string | null, 
/**
 * It belongs to the caller's session.
 */
isCurrent: boolean, 
/**
 * The number of other sessions that were left out, because they repeat this job or this text.
 */
similarSessionCount: number, 
/**
 * A note above it on the same subject changed later.
 */
isOlderThanNote: boolean, 
/**
 * Set for a repo note that names a file which no longer exists.
 */
staleRemark: string | null, hits: Array<Hit>, };

export type HostProblem = { "code": "duplicateTool", configKey: string, } | { "code": "duplicateRow" } | { "code": "duplicatePersona", message: string, } | { "code": "noPresetDirectory" } | { "code": "noStandardPreset" } | { "code": "invalidPatchFile", path: string, detail: string | null, } | { "code": "missingApi", detail: string, } | { "code": "exception", message: string, };

export type LabeledProject = { label: string, 
/**
 * The name of its data directory.
 */
id: string, 
/**
 * Where it was last used.
 */
directory: string, };

export type ListedNote = { problem: string | null, path: NotePath, bytes: number, 
/**
 * In milliseconds since the epoch.
 */
time: number, summary: string, 
/**
 * `None` if the file could not be read.
 */
revision: Revision | null, skipped: NoteProblem | null, 
/**
 * Whether the note holds a credential, which the model receives masked.
 */
isMasked: boolean, 
/**
 * `None` for a note that is only listed, or is blank.
 */
load: LoadExtent | null, 
/**
 * Set if other notes of the scope are loaded, and the path excludes this one.
 */
listingReason: ListingReason | null, };

export type ListedSession = { session: SessionKey, title: string | null, notes: Array<ListedNote>, };

export type ListingReason = "inSubdirectory" | "notMarkdown";

export type LoadExtent = "whole" | "part" | "none";

export type MemoryAction = "list" | "read" | "create" | "edit" | "rename" | "delete";

export type MemoryRow = { 
/**
 * The project that `/memories/repo` referred to.
 */
project: string | null, action: MemoryAction, path: NotePath, 
/**
 * The source of a rename.
 */
from: NotePath | null, body: MemoryRowBody, };

export type MemoryRowBody = { "kind": "lines", firstLine: number, text: string, } | { "kind": "diff", diff: string, addedCount: number, removedCount: number, } | { "kind": "notes", paths: Array<NotePath>, noteCount: number, };

export type NoteChange = { path: NotePath, action: HistoryAction, 
/**
 * The previous path of a renamed note.
 */
from: NotePath | null, diff: string, };

export type NoteConflict = { 
/**
 * The note as it is now, under its new path if it was renamed. `None` if it was deleted.
 */
current: NoteContent | null, renamedTo: NotePath | null, 
/**
 * Who made the last change. `None` if another program did, such as an editor.
 */
change: ChangeAuthor | null, 
/**
 * From the current text to the draft.
 */
diff: string, 
/**
 * The lines of both texts.
 */
mergedText: string, };

export type NoteContent = { path: NotePath, text: string, 
/**
 * `None` for a note that does not exist yet.
 */
revision: Revision | null, };

export type NoteError = { "code": "notFound", path: string, } | { "code": "alreadyExists", path: string, } | { "code": "notViewed", path: string, } | { "code": "conflict", path: string, } | { "code": "noMatch", path: string, oldText: string, } | { "code": "ambiguousMatch", oldText: string, lineNumbers: Array<number>, } | { "code": "invalidInsertLine", line: number, lineCount: number, } | { "code": "invalidViewRange", start: number, end: number, lineCount: number, } | { "code": "invalidPath", path: string, reason: PathProblem, } | { "code": "invalidCommand" } | { "code": "invalidArgument", command: string, name: string, expected: string, } | { "code": "isDirectory", path: string, } | { "code": "isScopeRoot", path: string, } | { "code": "crossScopeRename", from: string, to: string, } | { "code": "renameIntoItself", path: string, } | { "code": "notText", path: string, } | { "code": "notRegularFile", path: string, } | { "code": "containsNul" } | { "code": "tooLarge", path: string, bytes: number, maxBytes: number, } | { "code": "directoryTooLarge", path: string, } | { "code": "importTooLarge", maxEntries: number, } | { "code": "containsCredential", credentialKind: string, line: number, } | { "code": "containsRedactionMarker", path: string, } | { "code": "scopeFull", path: string, maxEntries: number, } | { "code": "readOnly", path: string, } | { "code": "subagentWrite" } | { "code": "scopeUnavailable", path: string, } | { "code": "incomplete", path: string, cause: Cause, } | { "code": "invalidUsage" } | { "code": "misspelledPath", path: string, suggestion: string, } | { "code": "importSourceNotFound", sourcePath: string, } | { "code": "importFromCheckout", sourcePath: string, } | { "code": "unknownProject", name: string, } | { "code": "nothingToUndo" } | { "code": "nothingToRedo" } | { "code": "noOwnChange" } | { "code": "undoAfterForget" } | { "code": "versionNotFound" } | { "code": "damagedHistory" } | { "code": "changeInOtherProject" };

export type NoteListing = { user: ScopeListing, repo: ScopeListing, budget: BudgetUsage, 
/**
 * `None` if the project's notes are only listed.
 */
repoBudget: BudgetUsage | null, };

export type NoteLocation = { 
/**
 * The virtual path, in the project or session that owns the note.
 */
path: string, file: string, };

export type NotePath = string;

export type NoteProblem = { "code": "notText" } | { "code": "symlink" } | { "code": "specialFile" } | { "code": "invalidPath", reason: PathProblem, } | { "code": "tooLarge", maxBytes: number, } | { "code": "scopeTooLarge", maxBytes: number, } | { "code": "unreadable", cause: Cause, };

export type Omission = { path: NotePath, firstLine: number, lastLine: number, 
/**
 * Set if `first_line` is loaded in part.
 */
truncatedAtBytes: number | null, };

export type OpenTodo = { status: string, content: string, };

export type PageCall = { "call": "connect" } | { "call": "projects" } | { "call": "locate", id: string, } | { "call": "agentHistories" } | { "call": "importHistory", agent: Agent, } | { "call": "notes" } | { "call": "sessionNotes", limit: number, } | { "call": "prompt" } | { "call": "inspect", path: string, } | { "call": "save" } & SaveArguments | { "call": "conflict", path: string, text: string, } | { "call": "delete", path: string, revision: Revision | null, } | { "call": "history", path: string | null, skip: number, } | { "call": "restore", path: string, id: number, side: VersionSide, } | { "call": "search", query: string, allProjects: boolean, } | { "call": "sessions" } & SessionFilter | { "call": "digest", id: string, } | { "call": "transcript", id: string, anchor: TranscriptAnchor, } | { "call": "findLine", id: string, line: number, text: string, } | { "call": "lines", id: string, firstLine: number, lastLine: number, } | { "call": "forgetNote", path: string, isConfirmed: boolean, } | { "call": "forgetSession", id: string, isConfirmed: boolean, } | { "call": "redact", text: string, isConfirmed: boolean, };

export type PageError = { kind: ErrorKind, 
/**
 * Lets the page offer a way out, such as saving anyway.
 */
note: NoteError | null, 
/**
 * In the language of the request's `locale`.
 */
message: string, };

export type ParentLink = { session: SessionKey, 
/**
 * `false` for a fork.
 */
isSubagent: boolean, };

export type PathContent = { "kind": "note", note: NoteContent, listingReason: ListingReason | null, } | { "kind": "directory", notes: Array<ListedNote>, } | { "kind": "unreadable", message: string, } | { "kind": "missing", renamedTo: NotePath | null, };

export type PathProblem = "backslash" | "outsideRoot" | "traversal" | "hiddenName" | "pathTooLong" | "scopeName" | "nameLength" | "reservedCharacter" | "trailingCharacter" | "deviceName";

export type PromptPreview = { notes: string, handoff: string | null, maxHandoffBytes: number, };

export type RecallRow = { "type": "hits" } & SearchResults | { "type": "sessions", digests: Array<SessionDigest>, } | { "type": "log", session: SessionKey, title: string | null, lines: [number, number] | null, };

export type RedactedText = { 
/**
 * The number of occurrences in `logs`.
 */
occurrenceCount: number, logs: Array<string>, historyRecordCount: number, 
/**
 * Records in the sessions' state directories, such as those of denied calls.
 */
sessionRecordCount: number, 
/**
 * The notes that hold the text. They are not changed.
 */
notes: Array<NoteLocation>, };

export type RestoredNotes = { paths: Array<NotePath>, };

export type Revision = string;

export type SaveArguments = { 
/**
 * For a new note, the root of its scope.
 */
path: string, 
/**
 * The name within the scope, as the user typed it.
 */
name: string | null, text: string, revision: Revision | null, credentialPolicy?: CredentialPolicy, };

export type ScopeListing = { 
/**
 * `None` if the scope is unavailable.
 */
directory: string | null, notes: Array<ListedNote>, problem: string | null, };

export type ScopeName = "user" | "repo" | "session";

export type SearchResponse = { 
/**
 * `log_errors` in the user's language.
 */
problems: Array<string>, 
/**
 * Best first.
 */
groups: Array<HitGroup>, 
/**
 * `false` if the query has no word to search for.
 */
hasTerms: boolean, 
/**
 * The words of the query that occur nowhere.
 */
missingWords: Array<string>, 
/**
 * No passage has the quoted phrase, so the quotes were ignored.
 */
isPhraseRelaxed: boolean, 
/**
 * Why some logs could not be searched.
 */
logErrors: Array<Cause>, };

export type SearchResults = { 
/**
 * Best first.
 */
groups: Array<HitGroup>, 
/**
 * `false` if the query has no word to search for.
 */
hasTerms: boolean, 
/**
 * The words of the query that occur nowhere.
 */
missingWords: Array<string>, 
/**
 * No passage has the quoted phrase, so the quotes were ignored.
 */
isPhraseRelaxed: boolean, 
/**
 * Why some logs could not be searched.
 */
logErrors: Array<Cause>, };

export type SectionKind = "user" | "assistant" | "call" | "result" | "summary" | "note" | "notice" | "todos" | "goal" | "title" | "command" | "command-end" | "turn-end" | "approval" | "subagent" | "plan-mode" | "log" | "mark";

export type SessionDigest = { session: SessionKey, project: string, 
/**
 * The host's title, or else the start of the first request.
 */
title: string | null, started: string, ended: string, 
/**
 * `dsh`, or the agent that an imported session came from.
 */
agent: string, branch: string | null, directory: string | null, workTree: string | null, parent: ParentLink | null, firstRequest: string | null, lastRequest: string | null, 
/**
 * Without the reasoning.
 */
lastReply: string | null, requestCount: number, 
/**
 * The unfinished items of the last todo list.
 */
openTodos: Array<OpenTodo>, 
/**
 * The other items of that list.
 */
closedTodos: Array<string>, 
/**
 * When the last todo list was written. `None` if the session never had one.
 */
todosUpdated: string | null, 
/**
 * Virtual paths.
 */
sessionNotes: Array<string>, 
/**
 * Latest first. A path inside the work tree is relative to it.
 */
changedFiles: Array<string>, readFiles: Array<string>, 
/**
 * The last failed command whose job did not succeed afterwards.
 */
unresolvedFailure: UnresolvedFailure | null, 
/**
 * The last turn has no end: it is running, or its process was killed.
 */
isTurnOpen: boolean, isArchived: boolean, 
/**
 * Equal for sessions that repeat one job.
 */
jobKey: string | null, 
/**
 * The number of older runs of the same job that this digest stands for in a listing.
 */
repeatCount: number, lineCount: number, logBytes: number, logPath: string, };

export type SessionFilter = { since: string, until: string, agent: string, onlyFailed: boolean, limit: number, };

export type SessionKey = string;

export type SessionNoteListing = { sessions: Array<ListedSession>, hasMore: boolean, };

export type TextExcerpt = { startLine: number, endLine: number, firstLine: number, lines: Array<string>, };

export type ToolNames = { memory: string | null, recall: string | null, };

export type TranscriptAnchor = { "before": number } | { "after": number } | { "around": number };

export type TranscriptEntry = { 
/**
 * The line of the section's header.
 */
line: number, lastLine: number, kind: SectionKind, time: string, tool: string | null, 
/**
 * Equal for a call and its result.
 */
callSeq: number | null, summary: string, exitCode: number | null, isFailure: boolean, reasoning: TextExcerpt | null, body: TextExcerpt, };

export type TranscriptPage = { entries: Array<TranscriptEntry>, hasEarlier: boolean, hasLater: boolean, };

export type UnresolvedFailure = { command: string, 
/**
 * The first error line. Empty if the output has none.
 */
error: string, line: number, time: string, };

export type VersionSide = "before" | "after";
