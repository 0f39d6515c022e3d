// The exact text that the next new session receives.
import { useCallback } from 'react'
import { callEngine } from '../engine.js'
import { t } from '../locale.js'
import { Budgets, Meter, formatByteUsage } from './Budget.jsx'
import { LoadingState, ViewHeader } from './components.jsx'
import { useLoad } from './hooks.js'

/** @param {{ project?: string | null }} props */
export function NextSession({ project }) {
  const preview = useLoad(
    useCallback(() => Promise.all([callEngine('prompt', { project }), callEngine('notes', { project })]), [project]),
  )
  return (
    <>
      <ViewHeader title={t('next')} />
      {preview.value ? (
        <Preview prompt={preview.value[0]} overview={preview.value[1]} />
      ) : (
        <LoadingState {...preview} />
      )}
    </>
  )
}

/** @param {{ prompt: import('../types.js').PromptPreview, overview: import('../types.js').NoteListing }} props */
function Preview({ prompt: { notes, handoff, maxHandoffBytes }, overview }) {
  const handoffBytes = new Blob([handoff ?? '']).size
  return (
    <>
      <div className="card padded stack">
        <Budgets overview={overview} />
        <Meter
          label={t('notice.handoff')}
          usageText={formatByteUsage(handoffBytes, maxHandoffBytes)}
          ratio={handoffBytes / maxHandoffBytes}
        />
      </div>
      <PreviewText title={t('notice.handoff')} hint={t(handoff ? 'next.handoff' : 'next.noHandoff')} text={handoff} />
      <PreviewText title={t('notes')} hint={t(notes ? 'next.notes' : 'next.noNotes')} text={notes} />
    </>
  )
}

/** @param {{ title: string, hint: string, text: string | null }} props */
function PreviewText({ title, hint, text }) {
  return (
    <section className="stack" aria-label={title}>
      <h3>{title}</h3>
      <p className="hint">{hint}</p>
      {text && <pre className="code padded">{text}</pre>}
    </section>
  )
}
