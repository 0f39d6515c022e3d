// The heading, the project selector, and the tabs.
import { useCallback, useEffect } from 'react'
import { callEngine } from '../engine.js'
import { t, useLanguage } from '../locale.js'
import { invalidateData, navigation, selectProject } from '../navigation.js'
import { Button, CloseIcon } from '../shared/primitives.js'
import { LoadingState } from './components.jsx'
import { Dialog } from './Dialog.jsx'
import { History } from './History.jsx'
import { useLoad } from './hooks.js'
import { Notes } from './Notes.jsx'
import { Search } from './Search.jsx'
import { Sessions } from './Sessions.jsx'
import { TabList } from './TabList.jsx'
import { TabPanel } from './TabPanel.jsx'

const PANELS = { notes: Notes, sessions: Sessions, history: History, search: Search }

/** The section in dsh's Settings. */
export function Page() {
  return (
    <section className="prolong page">
      <PageContent />
    </section>
  )
}

/** The same page above the chat, since a plugin can't open Settings. */
export function PageDialog() {
  const { isDialogOpen } = navigation.useState()
  if (!isDialogOpen) return null
  const closeDialog = () => navigation.updateState({ isDialogOpen: false, views: [] })
  return (
    <Dialog title={t('title')} className="prolong-dialog" onClose={closeDialog}>
      <Button
        size="sm"
        className="close"
        aria-label={t('close')}
        icon={<CloseIcon size={14} />}
        onClick={closeDialog}
      />
      <PageContent />
    </Dialog>
  )
}

function PageContent() {
  useLanguage()
  const { project: selectedProject, tab, views, message } = navigation.useState()
  const projects = useLoad(useCallback(() => callEngine('projects', {}), []))
  const project = projects.value?.find(({ id }) => id === selectedProject) ?? projects.value?.[0]
  const Panel = PANELS[tab]
  // A search of all projects opens views of other projects.
  const shownProject = projects.value?.find(({ id }) => id === views.at(-1)?.view.project) ?? project

  useEffect(() => {
    if (projects.value && project?.id !== selectedProject) navigation.updateState({ project: project?.id })
  }, [projects.value, project, selectedProject])
  useEffect(() => {
    window.addEventListener('focus', invalidateData)
    return () => window.removeEventListener('focus', invalidateData)
  }, [])

  return (
    <>
      <h2>{t('title')}</h2>
      <p className="hint introduction">{t('intro')}</p>
      <div className="bar">
        <TabList selectedTab={tab} />
        {shownProject && (
          <select
            aria-label={t('project')}
            title={shownProject.directory}
            value={shownProject.id}
            onFocus={projects.reload}
            onChange={({ target }) => selectProject(target.value)}
          >
            {projects.value?.map(({ id, directory, label }) => (
              <option key={id} value={id} title={directory}>
                {label}
              </option>
            ))}
          </select>
        )}
      </div>
      {message && (
        <p className="callout succeeded report" role="status">
          {message}
        </p>
      )}
      <TabPanel>
        {projects.value ? (
          <Panel key={project?.id} project={project?.id} projects={projects.value} />
        ) : (
          <LoadingState {...projects} />
        )}
      </TabPanel>
    </>
  )
}
