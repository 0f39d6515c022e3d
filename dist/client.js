// Generated from client/ by `npm run build`.
window.__ModuleLoader__.load({ id: 'dsh-prolong-kit', factory(require) {
const module = {}, React = require('react')
var zn=Object.create;var Te=Object.defineProperty;var _n=Object.getOwnPropertyDescriptor;var Kn=Object.getOwnPropertyNames;var qn=Object.getPrototypeOf,Wn=Object.prototype.hasOwnProperty;var Yn=(e,t)=>{for(var n in t)Te(e,n,{get:t[n],enumerable:!0})},ft=(e,t,n,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let s of Kn(t))!Wn.call(e,s)&&s!==n&&Te(e,s,{get:()=>t[s],enumerable:!(o=_n(t,s))||o.enumerable});return e};var Gn=(e,t,n)=>(n=e!=null?zn(qn(e)):{},ft(t||!e||!e.__esModule?Te(n,"default",{value:e,enumerable:!0}):n,e)),Un=e=>ft(Te({},"__esModule",{value:!0}),e);var ts={};Yn(ts,{apply:()=>Qo,inject:()=>Zo});module.exports=Un(ts);function _({slots:e},t,n,o){e.inject(t,()=>e.register({name:t,...n},o))}var he={title:"Memory",intro:"What your agents remember between sessions. It is all plain files on this computer.",loading:"Loading…",running:"Working…",failed:"Failed",stopped:"Stopped",retry:"Try again",back:"Back",close:"Close",cancel:"Cancel",more:"Show more",project:"Project","project.none":"Projects appear here after their first session.",notes:"Notes",sessions:"Sessions",history:"History",search:"Search","time.today":"Today {time}","count.notes":"{count} notes","count.notes.one":"1 note","count.hits":"{count} matches","count.hits.one":"1 match","count.sessions":"{count} sessions","count.sessions.one":"1 session","count.requests":"{count} requests","count.requests.one":"1 request","count.more":"and {count} more","error.off":"The plugin's engine is not running. The terminal that started dsh has the cause and the fix.","error.network":"dsh can't be reached. Check that it is still running, then try again. Drafts are kept.","error.unauthorized":"dsh refused the request. Open the address that it printed at its start, on the same computer.","memory.list":"List notes","memory.read":"Read note","memory.create":"Save note","memory.edit":"Edit note","memory.rename":"Rename note","memory.delete":"Delete note",recall:"Recall","recall.none":"No match","recall.sessions":"Earlier sessions","recall.outline":"Outline","recall.lines":"Lines {first}–{last}","notice.notes":"Notes changed","notice.handoff":"Handoff","notice.hint":"Solved before","notice.compaction":"Reminded the agent of its notes and open work after compaction","notice.clone":"Shared with another clone of this repository","notice.replaced":"Starts empty, as this directory replaced another","notice.other":"Told the agent what changed",modelText:"The agent received this text:",welcome:"No notes yet","welcome.ask":'Tell an agent "remember that I use pnpm", and every later session knows it.',"welcome.write":"Or write a note yourself: below, or with /memory add in a chat.","welcome.logs":"Sessions are logged automatically. You and your agents can search them.",import:"Import","import.running":"Importing…","import.title":"{agent} has {count} transcripts to import","import.title.one":"{agent} has 1 transcript to import","import.hint":"They become searchable logs of their own projects, with credentials redacted. {path} is not changed. In a terminal:",next:"What a new session receives","next.open":"Preview","next.notes":"A new session's prompt contains exactly this.","next.noNotes":"Notes are turned off in the configuration.","next.handoff":"A new session's first request has this notice about the project's recent sessions.","next.noHandoff":"None: this project has no earlier session to hand off, or the handoff is turned off.","budget.lines":"{lines} of {maxLines} lines","budget.bytes":"{bytes} of {maxBytes}","budget.omission":" is cut off at line {firstLine} of {lastLine}.","budget.advice":"Shorten these notes, or move detail into a subdirectory, which is listed and not loaded.","load.whole":"Loaded","load.part":"Partly loaded","load.none":"Not loaded",listed:"Listed only","listed.inSubdirectory":"A note in a subdirectory is not loaded. The agent sees its name, and reads it when needed.","listed.notMarkdown":"Only .md notes are loaded. The agent sees this one's name, and reads it when needed.","user.title":"Your notes","user.hint":"In every project","user.empty":"How you like to work belongs here.","repo.title":"Project notes","repo.hint":"Only in this project","repo.empty":"Lasting facts about this project belong here, such as how to build it.","session.title":"Session notes","session.hint":"The plans and findings of one session",filter:"Filter by name or first line","filter.none":"No note matches the filter.","notes.more":"Show more ({count} left)",drafts:"Unsaved drafts","note.new":"New note","note.name":"Name","note.example":"style.md","note.text":"Text","note.unsaved":"Not saved","note.masked":"Credential masked","note.none":"There are no notes here.","note.missing":"This note does not exist now.","note.renamed":"This note is now {path}.","note.open":"Open it",save:"Save","save.anyway":"Save anyway",saved:"Saved",discard:"Discard changes","conflict.changed":"This note changed while you were editing it. Your text is above, and is not saved.","conflict.renamed":"This note was renamed to {path} while you were editing it. Your text is above, and is not saved.","conflict.deleted":"This note was deleted while you were editing it. Your text is above, and is not saved.","conflict.author":"By: {author}","conflict.legend":"Red lines are only in the stored note, and green lines only in your text.","conflict.merge":"Keep both","conflict.overwrite":"Keep only mine","conflict.recreate":"Save it again","author.external":"an editor or another program",delete:"Delete","delete.title":"Delete {path}?","delete.note":"Agents stop seeing this note. History keeps a copy, which you can restore.","delete.directory":"Agents stop seeing its {count} notes. History keeps a copy, which you can restore in one step.","delete.directory.one":"Agents stop seeing its one note. History keeps a copy, which you can restore.","delete.draft":"Your unsaved changes are discarded.","delete.changed":"This note changed after you opened it, so it was not deleted. Cancel to read the new text.","delete.done":"Deleted {path}. History can restore it.","delete.anyway":"Delete anyway",erase:"Erase for good","erase.open":"Erase…","erase.title":'Erase "{subject}"?',"erase.done":'Erased "{subject}".',"erase.list":"Erased, with no way to undo it","erase.nothing":"Nothing that is stored now","erase.notes":"{count} notes:","erase.notes.one":"The note","erase.backups":"{count} editor backups","erase.backups.one":"1 editor backup","erase.versions":"{count} versions in the history","erase.versions.one":"1 version in the history","erase.lines":"{count} log lines that state its content","erase.lines.one":"1 log line that states its content","erase.drafts":"{count} unsaved drafts","erase.drafts.one":"Your unsaved draft","erase.logs":"{count} logs, of this session and its subagents, with their search entries","erase.logs.one":"This session's log, with its search entries","erase.session":"The session is never logged or imported again.","erase.occurrences":"{count} occurrences in logs, with their search entries","erase.occurrences.one":"1 occurrence in a log, with its search entries","erase.records":"The text in {count} history records","erase.records.one":"The text in 1 history record","erase.text.open":"Erase a text…","erase.text.title":"Erase a text everywhere","erase.text.hint":"The exact text is removed from the logs and the history of every project, and is kept out of later logs.","erase.text.label":"Text to erase","erase.text.done":"Erased the text.","keep.list":"Kept","keep.host":"dsh's own record of each session, which the plugin can't change","keep.files":"{count} files that are not notes:","keep.files.one":"1 file that is not a note:","keep.mentioningNotes":"{count} other notes that mention it:","keep.mentioningNotes.one":"1 other note that mentions it:","keep.mentions":"{count} other log lines that mention it","keep.mentions.one":"1 other log line that mentions it","keep.sessionNotes":"Its {count} session notes, which other sessions no longer see:","keep.sessionNotes.one":"Its session note, which other sessions no longer see:","keep.notes":"{count} notes that hold the text, for you to edit:","keep.notes.one":"1 note that holds the text, for you to edit:","history.empty":"No changes are recorded. Each change by an agent or on this page appears here, and can be taken back.","history.more":"Show earlier changes","history.from":"from {path}","history.damaged":"{count} damaged records are not shown.","history.damaged.one":"1 damaged record is not shown.","history.revert.created":"Undo","history.revert.edited":"Restore previous version","history.revert.renamed":"Undo rename","history.revert.deleted":"Restore","history.revert.restored":"Restore previous version","history.after":"Restore this version","history.restored.before":"Restored {subject} to the version before that change ({time}).","history.restored.after":"Restored {subject} to that version ({time}).","action.created":"Created","action.edited":"Edited","action.renamed":"Renamed","action.deleted":"Deleted","action.restored":"Restored","sessions.period":"Date","sessions.agent":"Agent","sessions.anyAgent":"All agents","sessions.failed":"With an unresolved failure","sessions.none":"No session matches the filters.","sessions.empty":"No session is logged yet. For those from before the plugin was installed, type /prolong import in a chat.","period.any":"Any time","period.today":"Today","period.7d":"Last 7 days","period.30d":"Last 30 days","period.range":"Between dates…","period.since":"First day","period.until":"Last day","session.untitled":"Session {id}","session.current":"This session","session.similar":"+{count} similar","session.subagent":"Subagent","session.fork":"Fork","session.archived":"Archived","session.todos":"{count} open todos","session.todos.one":"1 open todo","session.missing":"This session has no log. It was erased, or it has expired.","session.id":"ID","session.parent":"Started from","session.openTodos":"Open todos","session.failure":"Still failing","session.files":"Files changed",transcript:"Transcript","transcript.earlier":"Show earlier","transcript.later":"Show later","transcript.start":"Go to start","transcript.end":"Go to end","transcript.earlierLines":"{count} earlier lines","transcript.earlierLines.one":"1 earlier line","transcript.laterLines":"{count} more lines","transcript.laterLines.one":"1 more line","transcript.exit":"Exit code {code}","transcript.reasoning":"Think","search.placeholder":"Search notes and past sessions","search.allProjects":"All projects","search.hint":'Try an error message, a file name or a few words. "Quotes" make a phrase.',"search.none":"Nothing matches. Search goes by words, so try others that the text would have used.","search.relaxed":"Nothing has that exact phrase, so these match its words.","search.missing":"Not found anywhere: {words}","search.unreadable":"Some logs could not be searched. The Memory page's search names the cause.","search.duplicates":"+{count} like it","search.stale":"May be stale","search.superseded":"Replaced by a later list","kind.note":"Note","kind.user":"You","kind.assistant":"Agent","kind.call":"Tool call","kind.result":"Output","kind.summary":"Summary","kind.title":"Title","kind.log":"Session","kind.notice":"Notice","kind.todos":"Todos","kind.goal":"Goal","kind.command":"Command","kind.command-end":"Reply","kind.turn-end":"Turn ended","kind.approval":"Approval","kind.subagent":"Subagent","kind.plan-mode":"Plan mode","kind.mark":"Gap","settings.coding-kit":"Prolong Kit: notes and recall","settings.prolong-memory":"Prolong Kit: session log","settings.allPresets":"Memory on every preset","settings.allPresets.hint":"When off, only the coding-kit preset gets notes and recall. Minimal never does.","settings.memory":"Notes","settings.memory.hint":"The agent loads, reads and writes notes.","settings.recall":"Recall","settings.recall.hint":"The agent can search earlier sessions.","settings.handoff":"Handoff","settings.handoff.hint":"A new session is told what recent sessions left unfinished.","settings.errorHints":"Error hints","settings.errorHints.hint":"A failure that was resolved before is followed by what resolved it.","settings.crossProjectRecall":"Search other projects","settings.crossProjectRecall.hint":"The agent may read other projects' sessions. You always can.","settings.autoLoadLines":"Lines of notes to load","settings.autoLoadLines.hint":"The most lines of your own notes in the prompt.","settings.autoLoadBytes":"Bytes of notes to load","settings.autoLoadBytes.hint":"The same limit in bytes.","settings.retainDays":"Days to keep a log","settings.retainDays.hint":"Logs of sessions idle for longer are deleted. 0 keeps them.","settings.logWindow":"Sections to keep in a log","settings.logWindow.hint":"Older sections are deleted. 0 keeps all of them, and -1 writes no log.","settings.invalidInteger":"Enter a whole number from {min} to {max}.","settings.saveFailed":"dsh did not accept the change. A patch file or command-line overlay may override this row.","settings.readOnly":"Settings are read-only here."};var gt={title:"记忆",intro:"智能体跨会话记住的内容，全部以纯文本文件保存在这台电脑上。",loading:"加载中…",running:"处理中…",failed:"失败",stopped:"已停止",retry:"重试",back:"返回",close:"关闭",cancel:"取消",more:"显示更多",project:"项目","project.none":"在项目中开始第一个会话后，这里会显示它的笔记。",notes:"笔记",sessions:"会话",history:"历史",search:"搜索","time.today":"今天 {time}","count.notes":"{count} 条笔记","count.hits":"{count} 条结果","count.sessions":"{count} 个会话","count.requests":"{count} 次请求","count.more":"另有 {count} 项","error.off":"插件的引擎没有运行。启动 dsh 的终端里有原因和解决办法。","error.network":"无法连接 dsh。请确认它仍在运行，然后重试。草稿不会丢失。","error.unauthorized":"dsh 拒绝了请求。请在同一台电脑上打开它启动时显示的地址。","memory.list":"列出笔记","memory.read":"读取笔记","memory.create":"保存笔记","memory.edit":"编辑笔记","memory.rename":"重命名笔记","memory.delete":"删除笔记",recall:"检索记忆","recall.none":"没有结果","recall.sessions":"历史会话","recall.outline":"大纲","recall.lines":"第 {first}–{last} 行","notice.notes":"笔记已变更","notice.handoff":"会话交接","notice.hint":"以前解决过","notice.compaction":"对话压缩后，已向智能体提醒笔记和未完成的工作","notice.clone":"与此仓库的另一个克隆共用","notice.replaced":"此目录替换了原有目录，记忆从空白开始","notice.other":"已告知智能体有哪些变化",modelText:"智能体收到的原文：",welcome:"还没有笔记","welcome.ask":"对智能体说“记住我用 pnpm”，之后的每个会话都会知道。","welcome.write":"也可以自己写笔记：在下方新建，或在对话中输入 /memory add。","welcome.logs":"会话会自动记录，你和智能体都可以搜索。",import:"导入","import.running":"导入中…","import.title":"{agent} 有 {count} 份会话记录可以导入","import.hint":"导入后可以在各自的项目中搜索，凭据会被遮盖，{path} 中的原文件保持不变。也可以在终端运行：",next:"新会话收到的内容","next.open":"预览","next.notes":"新会话的提示词中会原样包含以下内容。","next.noNotes":"配置中已关闭笔记。","next.handoff":"新会话的第一次请求会附带这条关于项目近期会话的通知。","next.noHandoff":"无：此项目没有可交接的历史会话，或交接已关闭。","budget.lines":"{lines} / {maxLines} 行","budget.bytes":"{bytes} / {maxBytes}","budget.omission":" 从第 {firstLine} 行起未加载（共 {lastLine} 行）。","budget.advice":"请精简这些笔记，或把细节移到子目录（只列出，不加载）。","load.whole":"已加载","load.part":"部分加载","load.none":"未加载",listed:"仅列出","listed.inSubdirectory":"子目录中的笔记不会自动加载。智能体能看到它的名称，需要时再读取。","listed.notMarkdown":"只有 .md 笔记会自动加载。智能体能看到它的名称，需要时再读取。","user.title":"个人笔记","user.hint":"适用于所有项目","user.empty":"可以在这里记下你的工作习惯和偏好。","repo.title":"项目笔记","repo.hint":"仅用于此项目","repo.empty":"可以在这里记下项目的长期信息，比如构建方法。","session.title":"会话笔记","session.hint":"单个会话的计划和发现",filter:"按名称或首行筛选","filter.none":"没有符合条件的笔记。","notes.more":"显示更多（还有 {count} 条）",drafts:"未保存的草稿","note.new":"新建笔记","note.name":"名称","note.example":"习惯.md","note.text":"内容","note.unsaved":"未保存","note.masked":"凭据已遮盖","note.none":"这里没有笔记。","note.missing":"这条笔记目前不存在。","note.renamed":"这条笔记已重命名为 {path}。","note.open":"打开",save:"保存","save.anyway":"仍然保存",saved:"已保存",discard:"放弃修改","conflict.changed":"这条笔记在你编辑期间被修改了。你的内容还在上方，尚未保存。","conflict.renamed":"这条笔记在你编辑期间被重命名为 {path}。你的内容还在上方，尚未保存。","conflict.deleted":"这条笔记在你编辑期间被删除了。你的内容还在上方，尚未保存。","conflict.author":"修改者：{author}","conflict.legend":"红色的行只在已保存的笔记中，绿色的行只在你的内容中。","conflict.merge":"保留两者","conflict.overwrite":"只保留我的","conflict.recreate":"重新保存","author.external":"编辑器或其他程序",delete:"删除","delete.title":"删除 {path}？","delete.note":"智能体将不再看到这条笔记。历史中会保留副本，可以恢复。","delete.directory":"智能体将不再看到其中的 {count} 条笔记。历史中会保留副本，可以一键恢复。","delete.draft":"未保存的修改会被丢弃。","delete.changed":"这条笔记在你打开之后被修改过，因此没有删除。点“取消”可以查看新内容。","delete.done":"已删除 {path}，可以在“历史”中恢复。","delete.anyway":"仍然删除",erase:"永久清除","erase.open":"永久清除…","erase.title":"清除“{subject}”？","erase.done":"已清除“{subject}”。","erase.list":"将被清除，且无法撤销","erase.nothing":"目前没有存储相关内容","erase.notes":"{count} 条笔记：","erase.backups":"{count} 个编辑器备份文件","erase.versions":"历史中的 {count} 个版本","erase.lines":"日志中记有其内容的 {count} 行","erase.drafts":"{count} 份未保存的草稿","erase.logs":"此会话及其子智能体的 {count} 份日志，以及对应的搜索索引","erase.session":"此会话之后不会再被记录或导入。","erase.occurrences":"日志中的 {count} 处，以及对应的搜索索引","erase.records":"{count} 条历史记录中的这段文字","erase.text.open":"清除一段文字…","erase.text.title":"永久清除一段文字","erase.text.hint":"这段文字会从所有项目的日志和历史中删除，之后的日志也不会再记录它。","erase.text.label":"要清除的文字","erase.text.done":"已清除这段文字。","keep.list":"将会保留","keep.host":"dsh 自己保存的会话记录，插件无法改动","keep.files":"{count} 个不是笔记的文件：","keep.mentioningNotes":"另外 {count} 条提到它的笔记：","keep.mentions":"日志中另外 {count} 行提到它的内容","keep.sessionNotes":"它的 {count} 条会话笔记（其他会话将不再看到）：","keep.notes":"{count} 条含有这段文字的笔记，需要你自行修改：","history.empty":"还没有修改记录。智能体或此页面做的每次修改都会出现在这里，并且可以撤回。","history.more":"显示更早的修改","history.from":"原名 {path}","history.damaged":"有 {count} 条记录已损坏，未显示。","history.revert.created":"撤销","history.revert.edited":"恢复到修改前","history.revert.renamed":"撤销重命名","history.revert.deleted":"恢复","history.revert.restored":"恢复到修改前","history.after":"恢复到此版本","history.restored.before":"已恢复到修改前的版本（{time}）：{subject}","history.restored.after":"已恢复到所选版本（{time}）：{subject}","action.created":"已新建","action.edited":"已编辑","action.renamed":"已重命名","action.deleted":"已删除","action.restored":"已恢复","sessions.period":"日期","sessions.agent":"智能体","sessions.anyAgent":"所有智能体","sessions.failed":"有未解决的失败","sessions.none":"没有符合条件的会话。","sessions.empty":"还没有会话记录。要导入安装插件之前的会话，请在对话中输入 /prolong import。","period.any":"不限时间","period.today":"今天","period.7d":"最近 7 天","period.30d":"最近 30 天","period.range":"自定义日期…","period.since":"开始日期","period.until":"结束日期","session.untitled":"会话 {id}","session.current":"当前会话","session.similar":"另有 {count} 个相似会话","session.subagent":"子智能体","session.fork":"分叉","session.archived":"已归档","session.todos":"{count} 项待办","session.missing":"此会话没有日志，可能已被清除或已过期。","session.id":"ID","session.parent":"来源会话","session.openTodos":"待办","session.failure":"未解决的失败","session.files":"修改的文件",transcript:"对话记录","transcript.earlier":"显示更早的内容","transcript.later":"显示之后的内容","transcript.start":"跳到开头","transcript.end":"跳到结尾","transcript.earlierLines":"前面还有 {count} 行","transcript.laterLines":"后面还有 {count} 行","transcript.exit":"退出码 {code}","transcript.reasoning":"思考","search.placeholder":"搜索笔记和历史会话","search.allProjects":"所有项目","search.hint":"可以输入报错信息、文件名或几个关键词。用英文双引号可以搜索完整短语。","search.none":"没有匹配的内容。搜索按词匹配，可以换成原文可能用到的词。","search.relaxed":"没有完全匹配该短语的内容，以下是按词匹配的结果。","search.missing":"未找到这些词：{words}","search.unreadable":"部分日志无法搜索。在“记忆”页面中搜索可以看到原因。","search.duplicates":"另有 {count} 条相同内容","search.stale":"可能已过时","search.superseded":"已被之后的列表取代","kind.note":"笔记","kind.user":"你","kind.assistant":"智能体","kind.call":"工具调用","kind.result":"输出","kind.summary":"摘要","kind.title":"标题","kind.log":"会话","kind.notice":"通知","kind.todos":"待办","kind.goal":"目标","kind.command":"命令","kind.command-end":"命令回复","kind.turn-end":"本轮结束","kind.approval":"审批","kind.subagent":"子智能体","kind.plan-mode":"计划模式","kind.mark":"记录中断","settings.coding-kit":"Prolong 记忆套件：笔记与检索","settings.prolong-memory":"Prolong 记忆套件：会话日志","settings.allPresets":"在所有模式中启用记忆","settings.allPresets.hint":"关闭后，只有编码助手模式带有笔记和检索。极简模式始终不带。","settings.memory":"笔记","settings.memory.hint":"智能体可以加载、读取和写入笔记。","settings.recall":"检索","settings.recall.hint":"智能体可以搜索以往的会话。","settings.handoff":"会话交接","settings.handoff.hint":"新会话会得知最近的会话还有哪些事没做完。","settings.errorHints":"报错提示","settings.errorHints.hint":"再次遇到解决过的错误时，附上当时的解决办法。","settings.crossProjectRecall":"搜索其他项目","settings.crossProjectRecall.hint":"允许智能体读取其他项目的会话。你自己始终可以。","settings.autoLoadLines":"加载笔记的行数","settings.autoLoadLines.hint":"提示词中最多放入多少行个人笔记。","settings.autoLoadBytes":"加载笔记的字节数","settings.autoLoadBytes.hint":"同一上限，按字节计。","settings.retainDays":"日志保留天数","settings.retainDays.hint":"会话闲置超过此天数后，其日志会被删除。0 表示永久保留。","settings.logWindow":"每份日志保留的段数","settings.logWindow.hint":"更早的段会被删除。0 表示全部保留，-1 表示不写日志。","settings.invalidInteger":"请输入 {min} 到 {max} 之间的整数。","settings.saveFailed":"dsh 没有接受这项修改。可能有补丁文件或命令行配置覆盖了这一行。","settings.readOnly":"此处的设置为只读。"};var ht=require("react");function re(e){let t=new Set,n=()=>e;function o(i){return t.add(i),()=>{t.delete(i)}}function s(i){e={...e,...i};for(let l of t)l()}return{getState:n,updateState:s,subscribe:o,useState:()=>(0,ht.useSyncExternalStore)(o,n)}}var ne="dsh-prolong-kit",De=re({language:"en"}),xt;function vt(e){let{locale:t}=e;function n(){let o=t.getSnapshot().active;o!==ie()&&De.updateState({language:o})}e.effect(()=>t.register(ne,{en:he,zh:gt})),e.effect(()=>t.subscribe(n)),xt=t.bind(ne),n()}var ie=()=>De.getState().language,wt=De.subscribe,B=()=>De.useState().language;function r(e,t){let n=t?.count===1&&!ie().startsWith("zh")&&`${e}.one`in he;return xt(n?`${e}.one`:e,t)}var yt=Gn(require("@deepseek-ai/dsh-client-ui-primitives"),1),{Button:H,DisclosureRow:bt,Modal:kt}=yt;function J(e){let t=yt;return["Regular","16","14"].map(o=>t[`Icon${e}Outline${o}`]).find(Boolean)??(()=>null)}var Nt=J("ChevronLeft"),St=J("Close"),Ie=J("Api"),Xe=J("ListPen"),Re=J("Data"),Ct=J("Search"),Et=J("Think"),Lt=J("Warning");var Tt=require("react");function E({icon:e,title:t,summary:n,suffix:o,preview:s,isRunning:i,isInitiallyOpen:l=!1,children:a}){let[c,d]=(0,Tt.useState)(l),p=!c&&s||n;return React.createElement(bt,{titleClassName:"title",icon:React.createElement(e,{size:14}),title:t,running:i,open:c&&!!a,expandable:!!a,expandOnRowClick:!0,keepContentWhenOpen:!0,onToggle:()=>d(!c),collapsedContent:React.createElement(React.Fragment,null,p&&React.createElement("span",{className:"separator","aria-hidden":"true"}),React.createElement("span",{className:"summary"},p),o&&React.createElement("span",{className:"suffix"},o))},React.createElement("div",{className:"body"},a))}function T({onClick:e,children:t}){return React.createElement("button",{type:"button",className:"inline",onKeyDown:n=>["Enter"," "].includes(n.key)&&n.stopPropagation(),onClick:n=>{n.stopPropagation(),e()}},t)}var Rt=require("react");var xe=class extends Error{constructor({kind:t,message:n,note:o}){super(n),this.kind=t,this.note=o}},Qe,Ze={channel:"/api",endpoint:"prolong/call"};function Dt(e){Qe=e}async function u(e,t){let n=await Jn({...t,call:e,locale:ie()}).catch(Xn);if(!n.ok)throw new Error(n.error.message);let{value:o,error:s}=JSON.parse(n.value);if(s)throw new xe(s);return o}var ve=e=>e instanceof xe?e.note:null,It=e=>e instanceof xe&&e.kind==="invalidInput";async function Jn(e){try{return await Qe.call(Ze.channel,Ze.endpoint,e)}catch(t){if(!String(t).includes("HTTP 404"))throw t;let n=await Qe.call("/prolong","call",e);return Ze={channel:"/prolong",endpoint:"call"},n}}function Xn(e){throw/HTTP 40[45]/.test(e.message)?new Error(r("error.off")):/HTTP 40[13]/.test(e.message)?new Error(r("error.unauthorized")):new Error(r("error.network"),{cause:e})}var Pe="dsh-prolong-kit:";function we(e){let t=new Map;try{for(let[n,o]of Object.entries(localStorage))n.startsWith(Pe+e)&&t.set(n.slice(Pe.length),JSON.parse(o))}catch(n){console.warn("dsh-prolong-kit: failed to read the local storage",n)}return t}function ye(e,t){try{return t===void 0?localStorage.removeItem(Pe+e):localStorage.setItem(Pe+e,JSON.stringify(t)),!0}catch{return!1}}var et="project",v=re({project:we(et).get(et),tab:"notes",views:[],query:"",allProjects:!1,sessionFilter:{period:"",since:"",until:"",agent:"",onlyFailed:!1},message:"",isDialogOpen:!1,dataVersion:0});function D(){v.updateState({dataVersion:v.getState().dataVersion+1})}function X(e){v.updateState({message:e})}function tt(e){v.updateState({project:e,views:[],message:""}),ye(et,e)}function Be(e){v.updateState({tab:e,views:[],message:""})}function C(e){let{views:t,project:n}=v.getState(),o={view:{...e,project:e.project??n},opener:document.activeElement};v.updateState({views:[...t,o],message:""})}function nt(e){let{views:t}=v.getState();v.updateState({views:t.map(n=>n===t.at(-1)?{...n,view:e}:n)})}function K(){v.updateState({views:v.getState().views.slice(0,-1)}),D()}async function Z(e,t){let n=e.session??t,o=e.project??await u("locate",{id:n}).catch(()=>null);o&&tt(o),Be(e.kind==="session"?"sessions":"notes"),C({...e,session:n}),v.updateState({isDialogOpen:!0})}function ae({lines:e,firstLine:t,currentLine:n}){return React.createElement("pre",{className:"code lines numbered",tabIndex:0},e.map((o,s)=>React.createElement("span",{key:s,"data-number":t+s,"aria-current":t+s===n||void 0},o)))}function Q({diff:e}){let t=[],[n,o]=[1,1];for(let[s,i]of le(e).entries()){let l=/^@@ -(\d+)\S* \+(\d+)/.exec(i);if(l){[n,o]=[Number(l[1]),Number(l[2])],s>0&&t.push(React.createElement("span",{key:s,className:"muted","data-number":"⋯"}));continue}let a=i[0]==="+"?"ins":i[0]==="-"?"del":"span";t.push(React.createElement(a,{key:s,"data-number":a==="del"?n:o},i.slice(1))),a!=="ins"&&n++,a!=="del"&&o++}return React.createElement("pre",{className:"code lines numbered diff",tabIndex:0},t)}var le=e=>e.replace(/\n$/,"").split(`
`);var Zn=/^((?:@@ -[\d,]+ \+[\d,]+ @@\n(?:[ +-].*\n)+)+|(?:\/(?:memory|prolong)\b.* {2}.*\n)+|file=.*\n(?:.+\n)*)/m,Qn=/(?<![\w./\\~-])((?:\/memories\/[^\s"'`，。：；（）]*\.\w+|(?:session-)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?::\d+)?)/,eo=/(?:-[\da-f]{4}){3}-[\da-f]{12}/;function Pt({text:e,sessionId:t}){return`${e.trimEnd()}
`.split(Zn).map((n,o)=>o%2===0?n&&React.createElement(to,{key:o,text:n,sessionId:t}):n.startsWith("@@")?React.createElement(Q,{key:o,diff:n}):n.startsWith("/")?React.createElement(no,{key:o,text:n}):React.createElement("pre",{key:o,className:"code muted"},n))}function to({text:e,sessionId:t}){return le(e).map((n,o)=>{let s=/^ {2}\|(?: |$)(.*)/.exec(n),i=s?"code quotation":n.startsWith("  ")?"indented":void 0;return React.createElement("p",{key:o,className:i},s?s[1]:oo(n.replace(/^ {2}/,""),t))})}function no({text:e}){return React.createElement("dl",null,le(e).map(t=>{let[n,...o]=t.split(/ {2,}/);return React.createElement(Rt.Fragment,{key:t},React.createElement("dt",{className:"code"},n),React.createElement("dd",null,o.join(" ")))}))}function oo(e,t){return e.split(Qn).map((n,o)=>{if(o%2===0)return n;let[s,i]=n.split(":"),l=Number(i)||void 0,a=s.startsWith("/"),c=a?{kind:"note",path:s,line:l}:{kind:"session",session:s,line:l};return React.createElement(T,{key:o,onClick:()=>Z(c,t)},a?n:n.replace(eo,""))})}function Bt({node:{name:e,outcome:t},sessionId:n}){B();let o=t?.kind==="error",s=t?o&&React.createElement("span",{className:"failure"},r("failed")):r("running");return React.createElement("div",{className:"prolong chat","data-command":e},React.createElement(E,{icon:o?Lt:Ie,title:`/${e}`,preview:t?.text?.split(`
`,1)[0],suffix:s,isRunning:!t,isInitiallyOpen:!0},t?.text&&React.createElement("div",{className:"reply",role:o?"alert":void 0},React.createElement(Pt,{text:t.text,sessionId:n}))))}var ee={user:"/memories/",repo:"/memories/repo/",session:"/memories/session/"};function Y(e){return`${e}/`.startsWith(ee.repo)?"repo":`${e}/`.startsWith(ee.session)?"session":"user"}var j=e=>e.slice(ee[Y(e)].length),x=e=>e.slice(ee.user.length)||e;function oe(e){return e<1e3?`${e} B`:e<1e6?`${Math.round(e/100)/10} KB`:`${Math.round(e/1e5)/10} MB`}var so={};function I(e){let[t,n,o]=[new Date(e),new Date,ie()],s={hour:"2-digit",minute:"2-digit",hourCycle:"h23"},i=t.toDateString()===n.toDateString();i||Object.assign(s,{month:"short",day:"numeric"}),t.getFullYear()!==n.getFullYear()&&(s.year="numeric");let l=so[o+Object.keys(s).length]??=new Intl.DateTimeFormat(o,s);return i?r("time.today",{time:l.format(t)}):l.format(t)}var ot={dsh:"dsh","claude-code":"Claude Code",codex:"Codex"};function je(e){let t=`kind.${e}`;return t in he?r(t):e}var ce=e=>ot[e]??e,A=({session:e,title:t})=>t??r("session.untitled",{id:ro(e??"")}),ro=e=>e.replace(/^session-/,"").slice(0,8),Ae=e=>e.session?A(e):e.author;function de({text:e}){return React.createElement(React.Fragment,null,React.createElement("p",{className:"hint"},r("modelText")),React.createElement("pre",{className:"code padded",tabIndex:0},e))}function Oe(e){try{return Object(JSON.parse(e.call?.argsRaw??e.argsRaw??""))}catch{return{}}}var Fe=({meta:e})=>e?.json?JSON.parse(e.json):void 0;function Me({block:e,icon:t,title:n,subject:o}){let s=e.content?.map(({text:a})=>a).join(`
`),i=e.error?.code==="interrupted"?r("stopped"):r("failed"),l=e.isError&&React.createElement("span",{className:"failure"},i);return React.createElement(E,{icon:t,title:n,summary:o,suffix:l,isRunning:e.kind===void 0},s&&React.createElement(de,{text:s}))}var io=new Map([["view","read"],["create","create"],["str_replace","edit"],["insert","edit"],["rename","rename"],["delete","delete"]]);function jt({block:e,sessionId:t}){B();let{command:n,path:o,old_path:s}=Oe(e),i=Fe(e),l=io.get(n),a=String(o??s??"").replace(/^\/memories\/(?=.)/,"");return React.createElement("div",{className:"prolong chat","data-tool":"memory"},i?React.createElement(ao,{data:i,sessionId:t}):React.createElement(Me,{block:e,icon:Xe,title:r(l?`memory.${l}`:"title"),subject:a}))}function ao({data:{project:e,action:t,path:n,from:o,body:s},sessionId:i}){let l=d=>React.createElement(T,{onClick:()=>Z({kind:"note",project:e,path:d},i)},x(d)),a={icon:Xe,title:r(`memory.${t}`),summary:l(n)};if(o&&(a.summary=React.createElement(React.Fragment,null,a.summary," ← ",x(o))),s.kind==="lines")return React.createElement(E,{...a},s.text&&React.createElement(ae,{lines:le(s.text),firstLine:s.firstLine}));if(s.kind==="diff"){let d=React.createElement("code",{className:"counts"},React.createElement("span",null,"+",s.addedCount)," ",React.createElement("span",null,"-",s.removedCount));return React.createElement(E,{...a,suffix:d},s.diff&&React.createElement(Q,{diff:s.diff}))}if(s.paths[0]===n)return React.createElement(E,{...a});let c=s.noteCount-s.paths.length;return React.createElement(E,{...a,suffix:r("count.notes",{count:s.noteCount})},s.noteCount>0&&React.createElement("ul",{className:"code padded"},s.paths.map(d=>React.createElement("li",{key:d},l(d))),c>0&&React.createElement("li",{className:"muted"},r("count.more",{count:c}))))}var lo=[["Conversation compacted","notice.compaction"],["Project: this clone shares","notice.clone"],["Project: this directory starts empty","notice.replaced"]];function At({node:{data:e},sessionId:t}){B();let n=e.content.map(s=>s.text).join(`
`),o=(s,i)=>React.createElement(T,{key:i,onClick:()=>Z(s,t)},i);return React.createElement("div",{className:"prolong chat","data-notice":!0},React.createElement(E,{icon:Re,...co(e.source.summary??"",n,o)},React.createElement(de,{text:n})))}function co(e,t,n){let o=/^Notes changed: (.+?)(?:, and (\d+) more)?$/s.exec(e);if(o){let a=o[1].split(/, (?=\/)/).filter(c=>!c.endsWith("…")).flatMap(c=>[", ",n({kind:"note",path:c},x(c))]).slice(1);return{title:r("notice.notes"),summary:a,suffix:o[2]&&r("count.more",{count:o[2]})}}let s=/^(Handoff|Hint) from (\S+): (.*)$/s.exec(e);if(s){let[,l,a,c]=s,d=Number(/line_range \[(\d+), \d+\]\.$/.exec(t.trimEnd())?.[1])||void 0,p=n({kind:"session",session:a,line:d,errorText:l==="Hint"?c:void 0},A({session:a,title:c||null}));return{title:r(l==="Handoff"?"notice.handoff":"notice.hint"),summary:p}}let i=lo.find(([l])=>e.startsWith(l))?.[1];return{title:r("title"),summary:r(i??"notice.other")}}function $e({digests:e,onOpen:t}){return React.createElement("ul",{className:"card items"},e.map(n=>{let{project:o,session:s,ended:i,lastReply:l,firstRequest:a}=n;return React.createElement("li",{key:s},React.createElement("button",{type:"button",className:"item",onClick:()=>t({kind:"session",project:o,session:s})},React.createElement("span",{className:"line wrapping"},React.createElement("strong",{className:"truncated"},A(n)),React.createElement(st,{digest:n}),React.createElement("span",{className:"hint end"},I(i))),a!==n.title&&React.createElement("span",{className:"truncated"},a),React.createElement("span",{className:"hint truncated"},l)))}))}function st({digest:{agent:e,parent:t,isArchived:n,repeatCount:o,openTodos:s,unresolvedFailure:i}}){return React.createElement(React.Fragment,null,e!=="dsh"&&React.createElement("span",{className:"badge"},ce(e)),t&&React.createElement("span",{className:"badge"},r(t.isSubagent?"session.subagent":"session.fork")),n&&React.createElement("span",{className:"badge"},r("session.archived")),o>0&&React.createElement("span",{className:"badge"},r("session.similar",{count:o})),s.length>0&&React.createElement("span",{className:"badge warning"},r("session.todos",{count:s.length})),i&&React.createElement("span",{className:"badge failure"},r("failed")))}function Ve({results:e,problems:t,getProjectLabel:n,onOpen:o}){let{groups:s,missingWords:i,isPhraseRelaxed:l}=e;return React.createElement("div",{className:"stack"},l&&React.createElement("p",{className:"hint"},r("search.relaxed")),i.length>0&&React.createElement("p",{className:"hint"},r("search.missing",{words:i.join(", ")})),t.map(a=>React.createElement("p",{className:"warning",key:a},a)),s.map(a=>React.createElement("section",{className:"card",key:`${a.project}:${a.session}:${a.note}`},React.createElement("header",{className:"line wrapping"},React.createElement("strong",{className:"truncated"},a.note?x(a.note):A(a)),uo(a,n).map(c=>React.createElement("span",{className:"badge",key:c},c)),React.createElement("span",{className:"hint end"},I(a.hits[0].time))),a.hits.map(c=>React.createElement(po,{key:c.line,hit:c,onClick:()=>o(fo(a,c))})))))}var He=({groups:e})=>e.reduce((t,{hits:n})=>t+n.length,0);function po({hit:{kind:e,isFailure:t,command:n,snippet:o,duplicateCount:s,isSuperseded:i},onClick:l}){return React.createElement("button",{type:"button",className:"item hit",onClick:l},React.createElement("span",{className:t?"failure kind":"hint kind"},t?r("failed"):je(e)),React.createElement("span",{className:"grow"},n&&React.createElement("code",{className:"muted truncated"},"$ ",n),React.createElement("code",null,mo(o).map((a,c)=>c%2===1?React.createElement("mark",{key:c},a):a)),i&&React.createElement("span",{className:"hint"},r("search.superseded")),s>0&&React.createElement("span",{className:"hint"},r("search.duplicates",{count:s}))))}function mo(e){if(e.length<3)return e;let t=e[0].split(`
`).slice(-2).join(`
`),n=e[e.length-1].split(`
`,2).join(`
`);return e.length%2===1?[t,...e.slice(1,-1),n]:e.with(0,t)}function uo({project:e,agent:t,isCurrent:n,staleRemark:o,similarSessionCount:s},i){let l=[];return e&&i&&l.push(i(e)),t&&t!=="dsh"&&l.push(ce(t)),n&&l.push(r("session.current")),o&&l.push(r("search.stale")),s>0&&l.push(r("session.similar",{count:s})),l}function fo({project:e,session:t,note:n},{line:o}){return n?{kind:"note",project:e,session:t,path:n,line:o}:{kind:"session",project:e,session:t??"",line:o}}function Ot({block:e,sessionId:t}){B();let n=String(Oe(e).query??""),o=Fe(e),s={icon:Ct,title:r("recall")},i=a=>{Z(a,t)};function l(){switch(o?.type){case"hits":{let a=He(o),c=o.logErrors.length>0?[r("search.unreadable")]:[];return React.createElement(E,{...s,summary:n,suffix:r(a>0?"count.hits":"recall.none",{count:a})},a+o.missingWords.length+c.length>0&&React.createElement(Ve,{results:o,problems:c,onOpen:i}))}case"sessions":{let a=o.digests.length;return React.createElement(E,{...s,summary:r("recall.sessions"),suffix:r("count.sessions",{count:a})},a>0&&React.createElement($e,{digests:o.digests,onOpen:i}))}case"log":{let{session:a,lines:c}=o,p=React.createElement(T,{onClick:()=>i({kind:"session",session:a,line:c?.[0]})},A(o)),m=c?r("recall.lines",{first:c[0],last:c[1]}):r("recall.outline");return React.createElement(E,{...s,summary:p,suffix:m},React.createElement(de,{text:e.content?.[0]?.text}))}default:return React.createElement(Me,{...s,block:e,subject:n})}}return React.createElement("div",{className:"prolong chat","data-tool":"recall"},l())}var Mt=["memory","prolong"],$t=100,go=.01;function Vt(e){for(let t of Mt)_(e,"conversation.chat.commandview",{key:t,priority:$t},Bt);Ft(e,"prolong-notice",xo,At),Ft(e,"prolong-command",ho,()=>null)}function Ht(e,{memory:t,recall:n},o){let s=new Map().set(t,jt).set(n,Ot);for(let[i,l]of s)i===null||o.has(i)||(o.add(i),_(e,"tool.call.toolview",{key:i,priority:$t},l))}var ho=({type:e,data:t})=>e==="command/run"&&Mt.includes(t.name);function xo({type:e,data:t,surfaceOp:n}){return e!=="user/message"||n!=="append"?!1:t.source.kind==="plugin:dsh-prolong-kit"||t.source.plugin==="dsh-prolong-kit"}function Ft(e,t,n,o){let s={kind:t,target:"chat",match:i=>n(i)?{id:`${i.seq}`,role:"start"}:null,start:(i,{event:l})=>l,update:({state:i})=>i,buildViewNode({key:i,id:l,state:a,start:c}){if(!a)return null;let d=c?.location??{kind:"unresolved"},p={anchorSeq:a.seq+go,location:d,visibility:"visible",groupTree:"turn"};return{key:i,kind:t,id:l,target:"chat",...p,data:a.data}}};e.inject(["uiConversation"],i=>{i.uiConversation.events.register(s)}),e.inject(["conversationEvents"],i=>{i.conversationEvents.register(s)}),_(e,"conversation.chat.node",{key:t},o)}function zt(e){let t=new Set;async function n(){let o=await u("connect",{}).catch(()=>{});o&&Ht(e,o,t)}n(),e.on("connection/reset",n),e.effect(()=>wt(n)),e.effect(()=>{let o=new AbortController,{signal:s}=o;window.addEventListener("focus",n,{signal:s});let i=!1;function l(a){let c=vo(),d=a instanceof KeyboardEvent?a.key==="Enter":a.type==="pointerdown";c&&(d||!i)&&n(),i=c}for(let a of["selectionchange","keydown","pointerdown"])document.addEventListener(a,l,{signal:s,capture:!0});return()=>o.abort()})}function vo(){let e=document.activeElement;return e instanceof HTMLTextAreaElement?e.value.trimStart().startsWith("/"):e instanceof HTMLElement&&e.isContentEditable&&e.textContent.trimStart().startsWith("/")}var _t=`.prolong.chat {
  --row-size: var(--dsh-content-font-size-secondary, 14px);

  .body > :is(.code, .stack, .card) {
    max-height: 340px;
    overflow: auto;
  }
  .body > .code,
  .reply,
  .card {
    border: 0.5px solid var(--dsw-alias-border-l1);
    border-radius: var(--dsw-radius-lg, 12px);
    background: var(--dsw-alias-markdown-code-block);
  }
  code,
  .code {
    font: var(--dsw-font-markdown-code-block-small);
    line-height: 19px;
  }
  strong {
    font-size: 13px;
  }
  .reply {
    padding: 12px min(16px, 4%);
    color: var(--dsw-alias-label-secondary);
    line-height: 22px;

    > p {
      min-height: 8px;
      white-space: pre-wrap;
    }
    > :first-child {
      color: var(--text);
    }
    > :first-child + * {
      margin-top: 4px;
    }
    &[role='alert'] > :first-child {
      color: var(--error);
    }
    .indented {
      padding-left: 14px;
    }
    .quotation {
      padding-left: 12px;
      border-left: 2px solid var(--dsw-alias-border-l2);
    }
    .diff {
      max-height: none;
      padding: 2px 0;
      border-radius: 0;
    }
    dl {
      display: grid;
      grid-template-columns: fit-content(50%) 1fr;
      align-items: baseline;
      gap: 0 20px;

      @media (width < 640px) {
        display: block;

        dd {
          margin-bottom: 6px;
        }
      }
    }
  }
  .counts {
    font-size: calc(var(--row-size) - 2px);
  }
  [data-disclosure-row]:is(:hover, [aria-expanded='true']) .counts > :first-child {
    color: var(--success);
  }
  [data-disclosure-row]:is(:hover, [aria-expanded='true']) .counts > :last-child {
    color: var(--error);
  }
}

/* Up to 0.1.5, dsh shows its generic row for a notice too. */
[data-chat-flow-kind='context']:has([data-context-source]):has(+ [data-chat-flow-kind='prolong-notice']),
[data-chat-flow-kind='prolong-command'] {
  display: none !important;
}
`;var Kt=`/* The classes are repeated to take precedence over dsh's rules for a modal dialog. */
.prolong-dialog.prolong-dialog,
.prolong-confirmation.prolong-confirmation {
  width: min(720px, 100%);
  max-height: 100%;
  padding: 0;

  > .prolong {
    flex: 1;
    max-width: none;
    padding: 22px 24px 24px;
    overflow-y: auto;
  }
}
.prolong-dialog.prolong-dialog {
  height: 800px;

  > .prolong {
    padding-bottom: 0;
    overflow: hidden;
  }
  [role='tabpanel'] {
    flex: 1;
    margin: -12px -16px 0;
    padding: 0 16px 24px;
    overflow-y: auto;
  }
  .prolong .view {
    padding-top: 16px;
  }
  .prolong > p.callout {
    margin-bottom: 12px;
  }
  .close {
    position: absolute;
    top: 20px;
    right: 16px;
  }
}
.prolong-confirmation.prolong-confirmation {
  width: min(460px, 100%);

  .prolong h2 {
    font-size: 16px;
    font-weight: 500;
  }
  .actions {
    justify-content: flex-end;
    margin-top: 8px;
  }
  input {
    flex: none;
  }
}

/* In a narrow window, the navigation of Settings would leave the page about 100 px. So it moves to the top. */
@media (width < 640px) {
  [role='dialog']:has(> nav):has(section.prolong.page, .prolong-settings) {
    flex-direction: column;
    max-width: calc(100vw - 16px);

    > nav {
      width: auto;
      padding-top: 14px;
      gap: 8px;
    }
    > nav > :last-child {
      flex-direction: row;
      flex-wrap: wrap;
    }
    > nav button {
      flex: none;
      height: 32px;
      padding: 0 10px;
    }
    > nav button svg {
      display: none;
    }
    > nav + div {
      min-height: 0;
    }
    > nav + div > :first-child {
      position: absolute;
      top: -8px;
      right: 0;
    }
    > nav + div > :last-child {
      margin-top: 12px;
      padding: 0 16px 16px;
    }
  }
  .prolong.page > .introduction {
    display: none;
  }
  .prolong-dialog.prolong-dialog {
    flex: none;
    width: calc(100vw - 16px);

    > .prolong {
      padding-inline: 16px;
    }
  }
}
`;var rt="draft:",R=re({drafts:we(rt)}),be=new Map;function $({project:e,session:t,path:n}){let o={user:"",repo:e,session:t}[Y(n)];return`${rt}${o}:${n}`}function qt(e){let t=$(e);ye(t,e)?be.delete(t):be.set(t,e),R.updateState({drafts:new Map(R.getState().drafts).set(t,e)})}function te(e){let t=$(e);ye(t,void 0),be.delete(t),Yt()}function Wt(){let e=new AbortController,{signal:t}=e;return window.addEventListener("storage",Yt,{signal:t}),window.addEventListener("beforeunload",n=>be.size>0&&n.preventDefault(),{signal:t}),()=>e.abort()}function Yt(){R.updateState({drafts:new Map([...we(rt),...be])})}var Le=require("react");var h=e=>React.createElement(H,{size:"sm",variant:"outline",...e});function O({error:e,children:t}){return e?React.createElement("div",{className:"callout failed",role:"alert"},React.createElement("p",{className:"failure"},e.message),t):null}function k({error:e,reload:t}){return e?React.createElement(O,{error:e},!It(e)&&React.createElement(h,{onClick:t},r("retry"))):React.createElement("p",{className:"empty loading"},r("loading"))}function pe({title:e,children:t}){return React.createElement("div",{className:"line wrapping toolbar"},React.createElement(H,{size:"sm",className:"back","aria-label":r("back"),icon:React.createElement(Nt,{size:14}),onClick:K}),React.createElement("h3",{className:"truncated heading",title:e},e),t)}var me=require("react");var q=require("react");function N(e){let{dataVersion:t}=v.useState(),n=B(),[o,s]=(0,q.useState)({}),[i,l]=(0,q.useState)(0);return(0,q.useEffect)(()=>{let a=!0;return e().then(c=>a&&s({value:c}),c=>a&&s({error:c})),()=>{a=!1}},[e,i,t,n]),{...o,reload:(0,q.useCallback)(()=>l(a=>a+1),[])}}function V(){let[e,t]=(0,q.useState)({});async function n(o){if(!e.isBusy){t({isBusy:!0});try{await o(),t({})}catch(s){t({error:s})}}}return{...e,runAction:n}}function ze(e,t){let[n,o]=(0,q.useState)(e);return(0,q.useEffect)(()=>{let s=setTimeout(o,t,e);return()=>clearTimeout(s)},[e,t]),n}var Gt=e=>e?.focus(),Ut=e=>e?.scrollIntoView({block:"nearest"});function it(e){return t=>{t.key==="Escape"&&(t.stopPropagation(),t.nativeEvent.isComposing||e())}}function at({title:e,className:t,onClose:n,children:o}){let s=bo();return React.createElement(kt,{open:!0,headless:!0,title:e,className:t,onClose:l=>(l?.detail??0)<=1&&n()},React.createElement("div",{className:"prolong page",tabIndex:-1,ref:s,onKeyDown:it(n)},o))}function bo(){let[e]=(0,me.useState)(document.activeElement),t=(0,me.useRef)(null);return(0,me.useEffect)(()=>{let o=[...document.querySelectorAll("body > :not([inert])")].filter(s=>!s.contains(t.current));for(let s of o)s.toggleAttribute("inert",!0);return()=>{for(let s of o)s.toggleAttribute("inert",!1);e?.focus()}},[e]),t}function ue({title:e,confirmLabel:t,onConfirm:n,onClose:o,children:s}){let{isBusy:i,error:l,runAction:a}=V();function c({detail:d}){n&&d<=1&&a(n)}return React.createElement(at,{title:e,className:"prolong-confirmation",onClose:o},React.createElement("h2",null,e),s,React.createElement(O,{error:l}),React.createElement("div",{className:"line actions"},React.createElement(H,{variant:"outline",autoFocus:!0,onClick:o},r("cancel")),React.createElement(H,{variant:"outline",className:"danger","aria-disabled":!n||i,onClick:c},i?r("running"):t)))}var ke=require("react");var Jt=({project:e})=>React.createElement(lt,{project:e});function lt({project:e,session:t,path:n}){let[o,s]=(0,ke.useState)({text:"",count:0});function i(l){s({text:l,count:o.count+1}),D()}return React.createElement("div",{className:"stack"},o.text&&React.createElement("p",{className:"callout succeeded",role:"status",tabIndex:-1,key:o.count,ref:Gt},o.text),React.createElement(Xt,{project:e,session:t,path:n??null,skip:0,onRestored:i}))}function Xt(e){let{project:t,session:n,path:o,skip:s}=e,i=N((0,ke.useCallback)(()=>u("history",{project:t,session:n,path:o,skip:s}),[t,n,o,s])),[l,a]=(0,ke.useState)(!1);if(!i.value)return React.createElement(k,{...i});let{changes:c,next:d,damagedCount:p}=i.value;return c.length+p===0&&s===0?React.createElement("p",{className:"empty"},r("history.empty")):React.createElement(React.Fragment,null,p>0&&React.createElement("p",{className:"warning"},r("history.damaged",{count:p})),c.map(m=>React.createElement(ko,{key:`${m.id}${m.path}`,...e,change:m})),d!==null&&l&&React.createElement(Xt,{...e,skip:d}),d!==null&&!l&&React.createElement(h,{onClick:()=>a(!0)},r("history.more")))}function ko({project:e,session:t,path:n,change:o,onRestored:s}){let{id:i,time:l,path:a,currentPath:c,action:d,from:p,diff:m,noteCount:b,notes:w}=o,{error:S,runAction:g}=V();async function y(W){let{paths:f}=await u("restore",{project:e,session:t,path:a,id:i,side:W}),P=f.length===1?x(f[0]):r("count.notes",{count:f.length});s(r(`history.restored.${W}`,{subject:P,time:I(l)}))}let L=()=>C({kind:"note",project:e,session:t,path:c}),M=()=>C({kind:"session",project:null,session:o.session??""}),U=Ae(o);return React.createElement("article",{className:"card padded stack","aria-label":`${a} ${r(`action.${d}`)}`},React.createElement("div",{className:"line wrapping"},React.createElement("strong",{className:"truncated"},c===n?x(a):React.createElement(T,{onClick:L},x(a))),React.createElement("span",{className:"badge"},r(`action.${d}`)),b>1&&React.createElement("span",{className:"badge"},r("count.notes",{count:b})),React.createElement("span",{className:"line wrapping end"},o.restorable&&React.createElement(h,{onClick:()=>g(()=>y("before"))},r(`history.revert.${d}`)),o.afterRestorable&&React.createElement(h,{onClick:()=>g(()=>y("after"))},r("history.after")))),React.createElement("p",{className:"hint"},I(l)," · ",o.session?React.createElement(T,{onClick:M},U):U,p&&` · ${r("history.from",{path:x(p)})}`),m&&React.createElement(Q,{diff:m}),w.length>0&&React.createElement("code",{className:"muted"},w.map(W=>x(W.path)).join(", "),b>w.length&&", …"),React.createElement(O,{error:S}))}var fe=require("react");var Zt=5;function _e({overview:{budget:e,repoBudget:t,repo:n}}){return React.createElement(React.Fragment,null,React.createElement(Qt,{label:r("user.title"),usage:e}),t&&n.directory&&React.createElement(Qt,{label:r("repo.title"),usage:t}))}function ct({label:e,usageText:t,ratio:n,isExceeded:o}){let s=Math.min(100,Math.round(100*n));return React.createElement("div",{className:"budget"},React.createElement("span",null,e),React.createElement("div",{className:o?"meter exceeded":"meter",role:"meter","aria-label":e,"aria-valuenow":s,"aria-valuetext":t},React.createElement("div",{style:{width:`${s}%`}})),React.createElement("span",{className:o?"warning":"hint"},t))}var dt=(e,t)=>r("budget.bytes",{bytes:oe(e),maxBytes:oe(t)});function Qt({label:e,usage:{totalLines:t,maxLines:n,totalBytes:o,maxBytes:s,omissions:i}}){let l=`${r("budget.lines",{lines:t,maxLines:n})} · ${dt(o,s)}`,a=Math.max(t/(n||1),o/(s||1)),c=i.length-Zt;return React.createElement(React.Fragment,null,React.createElement(ct,{label:e,usageText:l,ratio:a,isExceeded:i.length>0}),i.length>0&&React.createElement("ul",{className:"warning"},i.slice(0,Zt).map(({path:d,firstLine:p,lastLine:m})=>React.createElement("li",{key:d},React.createElement(T,{onClick:()=>C({kind:"note",path:d,line:p})},x(d)),r("budget.omission",{firstLine:p,lastLine:m}))),c>0&&React.createElement("li",null,r("count.more",{count:c})),React.createElement("li",null,r("budget.advice"))))}var en=require("react");function Ke(){return N((0,en.useCallback)(()=>u("agentHistories",{}),[])).value?.map(t=>React.createElement(No,{key:t.agent,history:t}))}function No({history:{agent:e,path:t,pendingCount:n,command:o}}){let{isBusy:s,error:i,runAction:l}=V();async function a(){X(await u("importHistory",{agent:e})),D()}return n===0?null:React.createElement("div",{className:"card padded stack"},React.createElement("div",{className:"line"},React.createElement("h3",{className:"grow"},r("import.title",{agent:ce(e),count:n})),React.createElement(h,{variant:"primary","aria-disabled":s,onClick:()=>l(a)},r(s?"import.running":"import"))),React.createElement("p",{className:"hint"},r("import.hint",{path:t})," ",React.createElement("code",null,o)),React.createElement(O,{error:i}))}var nn=require("react");var tn=50;function Ne({notes:e,project:t,session:n,filter:o="",formatName:s=j}){let{drafts:i}=R.useState(),[l,a]=(0,nn.useState)(tn),c=o.trim().toLowerCase(),d=e.filter(({path:p,summary:m})=>`${j(p)} ${m}`.toLowerCase().includes(c));return d.length===0?React.createElement("p",{className:"empty"},r("filter.none")):React.createElement(React.Fragment,null,React.createElement("ul",{className:"card items"},d.slice(0,l).map(p=>React.createElement("li",{key:p.path},React.createElement("button",{className:"item",onClick:()=>C({kind:"note",project:t,session:n,path:p.path})},React.createElement("span",{className:"line wrapping"},React.createElement("strong",{className:"truncated"},s(p.path)),React.createElement(So,{note:p}),p.isMasked&&React.createElement("span",{className:"badge warning"},r("note.masked")),i.has($({project:t,session:n,path:p.path}))&&React.createElement("span",{className:"badge warning"},r("note.unsaved")),React.createElement("span",{className:"hint end"},oe(p.bytes)," · ",I(p.time))),React.createElement("span",{className:p.problem?"warning":"hint truncated"},p.problem??p.summary))))),d.length>l&&React.createElement(h,{onClick:()=>a(l+4*tn)},r("notes.more",{count:d.length-l})))}function So({note:{load:e,listingReason:t}}){return e?React.createElement("span",{className:e==="whole"?"badge":"badge warning"},r(`load.${e}`)):t?React.createElement("span",{className:"badge muted",title:r(`listed.${t}`)},r("listed")):null}var Co=12,Eo=3;function sn({project:e}){let t=N((0,fe.useCallback)(()=>u("notes",{project:e}),[e])),[n,o]=(0,fe.useState)("");if(!t.value)return React.createElement(k,{...t});let{user:s,repo:i}=t.value,l=s.notes.length+i.notes.length,a=l===0&&!s.problem&&!i.problem;return React.createElement(React.Fragment,null,React.createElement(To,{project:e}),a&&React.createElement(Lo,null),a&&React.createElement(Ke,null),React.createElement("div",{className:"card padded stack"},React.createElement("div",{className:"line"},React.createElement("h3",{className:"grow"},r("next")),React.createElement("button",{className:"link",onClick:()=>C({kind:"next"})},r("next.open"))),React.createElement(_e,{overview:t.value})),(n||l>Co)&&React.createElement("input",{type:"search","aria-label":r("filter"),placeholder:r("filter"),value:n,onChange:c=>o(c.target.value)}),React.createElement(on,{scope:"user",overview:s,project:e,filter:n}),e?React.createElement(React.Fragment,null,React.createElement(on,{scope:"repo",overview:i,project:e,filter:n}),React.createElement(Do,{project:e,filter:n})):React.createElement("p",{className:"empty"},r("project.none")))}function Lo(){return React.createElement("div",{className:"callout"},React.createElement("h3",null,r("welcome")),React.createElement("ul",{className:"bullets"},React.createElement("li",null,r("welcome.ask")),React.createElement("li",null,r("welcome.write")),React.createElement("li",null,r("welcome.logs"))))}function To({project:e}){let t=[...R.useState().drafts].filter(([,n])=>Y(n.path)==="user"||n.project===e);return t.length===0?null:React.createElement("section",{className:"callout warned","aria-label":r("drafts")},React.createElement("h3",null,r("drafts")),t.map(([n,{path:o,session:s,name:i}])=>React.createElement("button",{className:"link",key:n,onClick:()=>C({kind:"note",path:o,session:s,isNew:!j(o)})},j(o)?x(o):`${r("note.new")} ${i}`)))}function on({scope:e,overview:{notes:t,problem:n},project:o,filter:s}){return React.createElement("section",{className:"stack","aria-label":r(`${e}.title`)},React.createElement("div",{className:"line"},React.createElement("h3",null,r(`${e}.title`)),React.createElement("span",{className:"hint truncated grow"},r(`${e}.hint`)),React.createElement(h,{onClick:()=>C({kind:"note",path:ee[e],isNew:!0})},r("note.new"))),n&&React.createElement("p",{className:"callout warned"},n),t.length>0&&React.createElement(Ne,{notes:t,project:o,filter:s}),t.length===0&&!n&&React.createElement("p",{className:"empty"},r(`${e}.empty`)))}function Do({project:e,filter:t}){let[n,o]=(0,fe.useState)(Eo),s=N((0,fe.useCallback)(()=>u("sessionNotes",{project:e,limit:n}),[e,n]));return s.error?React.createElement(k,{...s}):s.value?.sessions.length?React.createElement("section",{className:"stack","aria-label":r("session.title")},React.createElement("div",{className:"line"},React.createElement("h3",null,r("session.title")),React.createElement("span",{className:"hint truncated grow"},r("session.hint"))),s.value.sessions.map(i=>React.createElement("div",{className:"stack",key:i.session},React.createElement("p",{className:"hint truncated"},A(i)),React.createElement(Ne,{notes:i.notes,project:e,session:i.session,filter:t}))),s.value.hasMore&&React.createElement(h,{onClick:()=>o(4*n)},r("more"))):null}var qe=require("react");var z=require("react");var rn=8,Io=400;function ln({locator:{project:e,session:t,path:n},onErased:o,onClose:s}){let i=(0,z.useCallback)(m=>u("forgetNote",{project:e,session:t,path:n,isConfirmed:m}),[e,t,n]),l=N((0,z.useCallback)(()=>i(!1),[i])),{value:a}=l,{drafts:c}=R.useState(),d=[...new Set([n,...a?.notes??[]])].flatMap(m=>c.get($({project:e,session:t,path:m}))??[]);async function p(){await i(!0);for(let m of d)te(m);X(r("erase.done",{subject:x(n)})),o()}return React.createElement(ue,{title:r("erase.title",{subject:x(n)}),confirmLabel:r("erase"),onConfirm:a&&p,onClose:s},a?React.createElement(pt,{erased:[["erase.notes",a.notes.length,a.notes.map(x)],["erase.backups",a.backups.length],["erase.versions",a.versionCount],["erase.lines",a.copies.erasedLineCount],["erase.drafts",d.length]],kept:[["keep.files",a.keptPaths.length,a.keptPaths],["keep.mentioningNotes",a.mentioningNotes.length,a.mentioningNotes.map(x)],["keep.mentions",a.copies.mentionCount]]}):React.createElement(k,{...l}))}function cn({session:e,title:t,onErased:n,onClose:o}){let s=N((0,z.useCallback)(()=>u("forgetSession",{id:e,isConfirmed:!1}),[e])),{value:i}=s;async function l(){await u("forgetSession",{id:e,isConfirmed:!0}),X(r("erase.done",{subject:t})),n()}return React.createElement(ue,{title:r("erase.title",{subject:t}),confirmLabel:r("erase"),onConfirm:i?.logs.length?l:void 0,onClose:o},i?React.createElement(pt,{erased:[["erase.logs",i.logs.length]],kept:[["keep.sessionNotes",i.notes.length,i.notes.map(a=>a.replace(/.*[/\\]/,""))]],remark:r("erase.session")}):React.createElement(k,{...s}))}function dn({initialText:e,onClose:t}){let[n,o]=(0,z.useState)(e),s=ze(n,Io),i=N((0,z.useCallback)(async()=>({text:s,result:s?await u("redact",{text:s,isConfirmed:!1}):null}),[s])),l=(0,z.useRef)(null);(0,z.useEffect)(()=>l.current?.focus(),[]);let a=i.value?.text===n?i.value.result:null;async function c(){await u("redact",{text:n,isConfirmed:!0}),v.updateState({query:""}),X(r("erase.text.done")),D(),t()}return React.createElement(ue,{title:r("erase.text.title"),confirmLabel:r("erase"),onConfirm:a?c:void 0,onClose:t},React.createElement("p",null,r("erase.text.hint")),React.createElement("input",{"aria-label":r("erase.text.label"),placeholder:r("erase.text.label"),ref:l,autoComplete:"off",spellCheck:!1,value:n,onChange:({target:d})=>o(d.value)}),n&&!a&&React.createElement(k,{...i}),a&&React.createElement(pt,{erased:[["erase.occurrences",a.occurrenceCount],["erase.records",a.historyRecordCount+a.sessionRecordCount]],kept:[["keep.notes",a.notes.length,a.notes.map(({path:d})=>x(d))]]}))}function pt({erased:e,kept:t,remark:n}){return React.createElement(React.Fragment,null,React.createElement("section",{className:"callout failed"},React.createElement("h3",null,r("erase.list")),React.createElement("ul",{className:"bullets"},e.some(([,o])=>o>0)?e.map(an):React.createElement("li",null,r("erase.nothing")))),React.createElement("section",{className:"callout"},React.createElement("h3",null,r("keep.list")),React.createElement("ul",{className:"bullets"},t.map(an),React.createElement("li",null,r("keep.host")))),n&&React.createElement("p",{className:"hint"},n))}function an([e,t,n=[]]){if(t===0)return null;let o=n.slice(0,rn).join(", ");return React.createElement("li",{key:e},r(e,{count:t})," ",o&&React.createElement("code",{className:"muted"},n.length>rn?`${o}, …`:o))}var Ro=150;function pn({project:e,projects:t}){let{query:n,allProjects:o}=v.useState(),s=ze(n.trim(),Ro),[i,l]=(0,qe.useState)(!1),a=N((0,qe.useCallback)(async()=>s?u("search",{project:e,query:s,allProjects:o}):void 0,[e,s,o])),c=a.value?He(a.value):0,d=p=>t.find(m=>m.id===p)?.label??p;return React.createElement(React.Fragment,null,React.createElement("div",{className:"stack"},React.createElement("input",{type:"search","aria-label":r("search"),placeholder:r("search.placeholder"),value:n,onChange:({target:p})=>v.updateState({query:p.value})}),React.createElement("div",{className:"line wrapping"},t.length>1&&React.createElement("label",{className:"line"},React.createElement("input",{type:"checkbox",checked:o,onChange:({target:p})=>v.updateState({allProjects:p.checked})}),r("search.allProjects")),React.createElement("span",{className:"hint",role:"status"},s&&c>0&&r("count.hits",{count:c})),React.createElement(h,{className:"end",onClick:()=>l(!0)},r("erase.text.open")))),!s&&React.createElement("p",{className:"empty"},r("search.hint")),s&&!a.value&&React.createElement(k,{...a}),s&&a.value&&c===0&&React.createElement("p",{className:"empty"},r("search.none")),s&&a.value&&React.createElement(Ve,{results:a.value,problems:a.value.problems,getProjectLabel:o?d:void 0,onOpen:C}),i&&React.createElement(dn,{initialText:s,onClose:()=>l(!1)}))}var We=require("react");var mn=30,Po=["today","7d","30d","range"],Bo=["since","until"];function un({project:e}){let{sessionFilter:t}=v.useState(),[n,o]=(0,We.useState)(mn),s=N((0,We.useCallback)(()=>u("sessions",{project:e,limit:n,...t}),[e,n,t])),i=s.value?.digests,l=!!(t.since||t.until||t.agent||t.onlyFailed);return React.createElement(React.Fragment,null,React.createElement(Ke,null),React.createElement(jo,null),!i&&React.createElement(k,{...s}),i?.length===0&&React.createElement("p",{className:"empty"},r(l?"sessions.none":"sessions.empty")),i&&i.length>0&&React.createElement($e,{digests:i,onOpen:C}),s.value?.hasMore&&React.createElement(h,{onClick:()=>o(n+2*mn)},r("more")))}function jo(){let{sessionFilter:e}=v.useState(),t=o=>v.updateState({sessionFilter:{...e,...o}}),n=o=>t({period:o,since:o==="range"?"":o,until:""});return React.createElement("div",{className:"line wrapping filters"},React.createElement("select",{"aria-label":r("sessions.period"),value:e.period,onChange:({target:o})=>n(o.value)},React.createElement("option",{value:""},r("period.any")),Po.map(o=>React.createElement("option",{key:o,value:o},r(`period.${o}`)))),e.period==="range"&&Bo.map(o=>React.createElement("input",{key:o,type:"date","aria-label":r(`period.${o}`),value:e[o],onChange:({target:s})=>t({[o]:s.value})})),React.createElement("select",{"aria-label":r("sessions.agent"),value:e.agent,onChange:({target:o})=>t({agent:o.value})},React.createElement("option",{value:""},r("sessions.anyAgent")),Object.entries(ot).map(([o,s])=>React.createElement("option",{key:o,value:o},s))),React.createElement("label",{className:"line"},React.createElement("input",{type:"checkbox",checked:e.onlyFailed,onChange:({target:o})=>t({onlyFailed:o.checked})}),r("sessions.failed")))}var se=["notes","sessions","history","search"];function fn({selectedTab:e}){function t({key:n,currentTarget:o}){let s=se.indexOf(e),i={ArrowLeft:s+se.length-1,ArrowRight:s+1,Home:0,End:se.length-1}[n];i!==void 0&&(Be(se[i%se.length]),o.querySelectorAll("button")[i%se.length].focus())}return React.createElement("div",{role:"tablist","aria-label":r("title"),onKeyDown:t},se.map(n=>React.createElement("button",{key:n,role:"tab",id:`prolong-${n}`,"aria-controls":"prolong-panel","aria-selected":n===e,tabIndex:n===e?0:-1,onClick:()=>Be(n)},r(n))))}var Ee=require("react");var hn=require("react");function xn({project:e}){let t=N((0,hn.useCallback)(()=>Promise.all([u("prompt",{project:e}),u("notes",{project:e})]),[e]));return React.createElement(React.Fragment,null,React.createElement(pe,{title:r("next")}),t.value?React.createElement(Ao,{prompt:t.value[0],overview:t.value[1]}):React.createElement(k,{...t}))}function Ao({prompt:{notes:e,handoff:t,maxHandoffBytes:n},overview:o}){let s=new Blob([t??""]).size;return React.createElement(React.Fragment,null,React.createElement("div",{className:"card padded stack"},React.createElement(_e,{overview:o}),React.createElement(ct,{label:r("notice.handoff"),usageText:dt(s,n),ratio:s/n})),React.createElement(gn,{title:r("notice.handoff"),hint:r(t?"next.handoff":"next.noHandoff"),text:t}),React.createElement(gn,{title:r("notes"),hint:r(e?"next.notes":"next.noNotes"),text:e}))}function gn({title:e,hint:t,text:n}){return React.createElement("section",{className:"stack","aria-label":e},React.createElement("h3",null,e),React.createElement("p",{className:"hint"},t),n&&React.createElement("pre",{className:"code padded"},n))}var Ye=require("react");var mt=require("react");function vn({locator:e,item:t,onClose:n}){let[o,s]=(0,mt.useState)(t.kind==="note"?t.note.revision:null),[i,l]=(0,mt.useState)(!1),a=R.useState().drafts.has($(e));async function c(){try{await u("delete",{...e,revision:o}),te(e),X(r("delete.done",{path:x(e.path)})),K()}catch(p){if(ve(p)?.code!=="conflict")throw p;l(!0),s(null),D()}}let d=r("delete.title",{path:x(e.path)});return React.createElement(ue,{title:d,confirmLabel:r(i?"delete.anyway":"delete"),onConfirm:c,onClose:n},React.createElement("p",null,t.kind==="directory"?r("delete.directory",{count:t.notes.length}):r("delete.note")),a&&React.createElement("p",null,r("delete.draft")),i&&React.createElement("p",{className:"callout warned",role:"alert"},r("delete.changed")))}var Se=require("react");var wn=require("react");function yn({draft:e,onResolve:t}){let n=N((0,wn.useCallback)(()=>u("conflict",e),[e])),o=n.value;if(!o)return React.createElement(k,{...n});let{current:s,renamedTo:i,change:l,diff:a}=o,c=l?`${Ae(l)} · ${I(l.time)}`:r("author.external"),d=r(s?"conflict.changed":"conflict.deleted");return i&&(d=r("conflict.renamed",{path:x(i)})),React.createElement("div",{className:"callout warned",role:"alert",ref:Ut},React.createElement("p",null,d),React.createElement("p",{className:"hint"},r("conflict.author",{author:c})),s&&a&&React.createElement(React.Fragment,null,React.createElement(Q,{diff:a}),React.createElement("p",{className:"hint"},r("conflict.legend"))),React.createElement("div",{className:"line wrapping"},s&&React.createElement(h,{onClick:()=>t({keepsBoth:!0,conflict:o})},r("conflict.merge")),React.createElement(h,{onClick:()=>t({keepsBoth:!1,conflict:o})},r(s?"conflict.overwrite":"conflict.recreate"))))}async function bn(e,{keepsBoth:t,conflict:{current:n}}){if(!n)return{...e,revision:null};let o=t?(await u("conflict",e)).mergedText:e.text,s=e.name===j(e.path)?j(n.path):e.name;return{...e,path:n.path,revision:n.revision,name:s,text:o}}function kn({locator:e,item:t,line:n,isSaved:o,onSaved:s}){let i=R.useState().drafts.get($(e)),l=t?.kind==="note"?t.note:void 0,a={...e,name:j(e.path),text:l?.text??"",revision:l?.revision??null},c=i??a,d=!!(i?.revision&&t&&i.revision!==a.revision),{isBusy:p,error:m,runAction:b}=V(),w=Oo(n),S=(0,Se.useRef)(void 0);function g(f){let P={...c,...f};P.text===a.text&&P.name===a.name?te(e):qt(P)}function y(f,P){return S.current=f,b(async()=>{let Vn=f?await bn(c,f):c,Hn=await u("save",{...Vn,credentialPolicy:P}).catch(Fo);te(e),s(Hn),(f||P)&&w.current?.focus()})}function L(){return b(async()=>{te(e),D(),w.current?.focus()})}function M(f){!(f.ctrlKey||f.metaKey)||f.key!=="s"||(f.preventDefault(),f.currentTarget.requestSubmit())}function U(f){f.preventDefault(),i&&!d&&y()}let W=t?.kind==="note"&&t.listingReason;return React.createElement("form",{className:d?"stack conflicted":"stack",onKeyDown:M,onSubmit:U},React.createElement("label",{className:"line"},React.createElement("code",{className:"hint"},ee[Y(e.path)]),React.createElement("input",{className:"grow","aria-label":r("note.name"),placeholder:r("note.example"),required:!0,pattern:".*\\S.*",readOnly:p,autoFocus:!a.name,value:c.name,onChange:({target:f})=>g({name:f.value})})),React.createElement("textarea",{className:"code","aria-label":r("note.text"),spellCheck:!1,readOnly:p,autoFocus:!!a.name,ref:w,value:c.text,onChange:({target:f})=>g({text:f.value})}),W&&React.createElement("p",{className:"hint"},r(`listed.${W}`)),d&&React.createElement(yn,{draft:c,onResolve:y}),React.createElement(O,{error:Nn(m)?void 0:m},ve(m)?.code==="containsCredential"&&React.createElement(h,{onClick:()=>y(S.current,"allow")},r("save.anyway"))),React.createElement("div",{className:"line wrapping"},React.createElement(h,{type:"submit",variant:"primary","aria-disabled":!i||d},r("save")),i&&React.createElement(h,{onClick:L},r("discard")),React.createElement("span",{className:"hint grow",role:"status"},i?r("note.unsaved"):o&&r("saved"))))}function Oo(e){let t=(0,Se.useRef)(null);return(0,Se.useEffect)(()=>{let n=t.current;if(!n||!e)return;let o=n.value.split(`
`),s=o.slice(0,e-1).reduce((i,l)=>i+l.length+1,0);n.setSelectionRange(s,s+(o[e-1]?.length??0)),n.scrollTop=n.scrollHeight*(e-1)/o.length-n.clientHeight/2},[e]),t}var Nn=e=>ve(e)?.code==="conflict";function Fo(e){throw Nn(e)&&D(),e}function Sn({view:e}){let{project:t,path:n,line:o,isNew:s,savedNote:i}=e,l=Y(n)==="session"?e.session:void 0,a={project:t,session:l,path:n},c=j(n)==="",d=R.useState().drafts.has($(a))&&!c,p=N((0,Ye.useCallback)(async()=>({view:e,item:s?void 0:await u("inspect",{project:t,session:l,path:n})}),[e,t,l,n,s])),[m,b]=(0,Ye.useState)(void 0),w=i&&{kind:"note",note:i,listingReason:null};p.value?.view===e&&(w=p.value.item);function S(L){nt({kind:"note",project:t,session:l,path:L.path,savedNote:L}),D()}let g=s||d||w?.kind==="note",y=w?.kind==="note"&&w.note.revision===i?.revision;return React.createElement(React.Fragment,null,React.createElement(pe,{title:s?r("note.new"):x(n)},w&&!c&&React.createElement("span",{className:"line end"},w.kind!=="missing"&&React.createElement(h,{onClick:()=>b("delete")},r("delete")),React.createElement(h,{className:"danger",onClick:()=>b("erase")},r("erase.open")))),!w&&!g&&React.createElement(k,{...p}),g&&React.createElement(kn,{locator:a,item:w,line:o,isSaved:y,onSaved:S}),!g&&w&&React.createElement(Mo,{item:w,locator:a,onOpen:L=>nt({...e,path:L})}),w&&!c&&React.createElement("section",{className:"stack","aria-label":r("history")},React.createElement("h3",null,r("history")),React.createElement(lt,{...a})),m==="delete"&&w&&React.createElement(vn,{locator:a,item:w,onClose:()=>b(void 0)}),m==="erase"&&React.createElement(ln,{locator:a,onErased:K,onClose:()=>b(void 0)}))}function Mo({item:e,locator:t,onOpen:n}){if(e.kind==="directory")return e.notes.length>0?React.createElement(Ne,{...t,notes:e.notes,formatName:x}):React.createElement("p",{className:"empty"},r("note.none"));if(e.kind==="unreadable")return React.createElement("p",{className:"callout warned"},e.message);let o=e.kind==="missing"&&e.renamedTo;return React.createElement("div",{className:"callout"},React.createElement("p",null,o?r("note.renamed",{path:x(o)}):r("note.missing")),o&&React.createElement(h,{onClick:()=>n(o)},r("note.open")))}var Ce=require("react");var F=require("react");var Ue=require("react");var Cn=500,En=(0,Ue.memo)(function({entry:t,result:n,...o}){let{targetLine:s=0}=o,i=[t,n].some(d=>d&&d.line<=s&&s<=d.lastLine),{exitCode:l,isFailure:a}=n??t,c=l?r("transcript.exit",{code:l}):a&&r("failed");return React.createElement("div",{"data-target":i||void 0,"data-kind":t.kind},t.kind==="user"||t.kind==="assistant"?React.createElement($o,{...o,entry:t}):React.createElement(E,{icon:t.tool||t.kind==="command"?Ie:Re,title:t.tool??je(t.kind),summary:t.summary,suffix:c&&React.createElement("span",{className:a?"failure":void 0},c),isInitiallyOpen:i},React.createElement(Ge,{...o,excerpt:t.body,renderLines:ae}),n&&React.createElement(Ge,{...o,excerpt:n.body,renderLines:ae})))});function $o({entry:{kind:e,time:t,reasoning:n,body:o},...s}){let{targetLine:i=0}=s;return React.createElement(React.Fragment,null,n&&React.createElement(E,{icon:Et,title:r("transcript.reasoning"),summary:n.lines[0],isInitiallyOpen:n.startLine<=i&&i<=n.endLine},React.createElement(Ge,{...s,excerpt:n,renderLines:ae})),e==="user"&&React.createElement("p",{className:"hint time"},I(t)),React.createElement(Ge,{...s,excerpt:o,renderLines:Vo}))}function Vo({lines:e,firstLine:t,currentLine:n}){return React.createElement("p",{className:"message"},e.map((o,s)=>React.createElement("span",{key:s,"aria-current":t+s===n||void 0},s<e.length-1?`${o}
`:o)))}function Ge({session:e,targetLine:t,excerpt:n,renderLines:o}){let{startLine:s,endLine:i}=n,[{firstLine:l,lines:a},c]=(0,Ue.useState)({firstLine:n.firstLine,lines:n.lines}),{error:d,runAction:p}=V(),m=l+a.length;async function b(){let S=Math.max(s,l-Cn),g=await u("lines",{id:e,firstLine:S,lastLine:l-1}),y=S+g.length===l;c({firstLine:S,lines:y?[...g,...a]:g})}async function w(){let S=Math.min(i,m+Cn-1),g=await u("lines",{id:e,firstLine:m,lastLine:S});c({firstLine:l,lines:[...a,...g]})}return s===i&&!a[0]?null:React.createElement("div",{className:"stack excerpt"},l>s&&React.createElement(h,{onClick:()=>p(b)},r("transcript.earlierLines",{count:l-s})),React.createElement(o,{lines:a,firstLine:l,currentLine:t}),m<=i&&React.createElement(h,{onClick:()=>p(w)},r("transcript.laterLines",{count:i-m+1})),React.createElement(O,{error:d}))}var Ho=2**32-1;function Ln({session:e,line:t,errorText:n,onJump:o}){let[s,i]=(0,F.useState)(t),[l,a]=(0,F.useState)(void 0),[c,d]=(0,F.useState)(void 0),{error:p,runAction:m}=V(),b=(0,F.useRef)(null),w=(0,F.useCallback)(f=>u("transcript",{id:e,anchor:f}),[e]),S=(0,F.useCallback)(()=>{async function f(){if(!t)return w({after:0});let P=n?await u("findLine",{id:e,line:t,text:n}):t;return i(P),w({around:P})}f().then(a,d)},[w,e,t,n]);(0,F.useEffect)(S,[S]);let g=!!l;if((0,F.useLayoutEffect)(()=>{if(!g||!s)return;let f=b.current;(f?.querySelector("[data-target] [aria-current]")??f?.querySelector("[data-target]")??f?.lastElementChild)?.scrollIntoView({block:"center"}),f?.focus({preventScroll:!0})},[g,s]),!l)return React.createElement(k,{error:c,reload:S});let{entries:y,hasEarlier:L,hasLater:M}=l;async function U(){let f=await w({before:y[0].line});a({entries:[...f.entries,...y],hasEarlier:f.hasEarlier,hasLater:M}),f.hasEarlier||b.current?.focus({preventScroll:!0})}async function W(){let f=await w({after:y[y.length-1].lastLine});a({entries:[...y,...f.entries],hasEarlier:L,hasLater:f.hasLater}),f.hasLater||b.current?.focus({preventScroll:!0})}return React.createElement("section",{className:"stack","aria-label":r("transcript")},L&&React.createElement("div",{className:"line pager"},React.createElement(h,{onClick:()=>m(U)},r("transcript.earlier")),React.createElement(h,{variant:"ghost",onClick:()=>o(1)},r("transcript.start"))),React.createElement("div",{className:"stack transcript",tabIndex:-1,ref:b},zo(y).map(({entry:f,result:P})=>React.createElement(En,{key:f.line,session:e,entry:f,result:P,targetLine:s}))),React.createElement(O,{error:p}),M&&React.createElement("div",{className:"line pager"},React.createElement(h,{onClick:()=>m(W)},r("transcript.later")),React.createElement(h,{variant:"ghost",onClick:()=>o(Ho)},r("transcript.end"))))}function zo(e){let t=[];for(let n of e){let o=_o(t,n);o&&!o.result?o.result=n:t.push({entry:n})}return t}function _o(e,{kind:t,callSeq:n}){if(t==="command-end")return e.findLast(({entry:o})=>o.kind==="command");if(t==="result")return e.findLast(({entry:o})=>o.kind==="call"&&o.callSeq===n)}var Tn=12;function Dn({view:{session:e,line:t,errorText:n}}){let o=N((0,Ce.useCallback)(()=>u("digest",{id:e}),[e])),[s,i]=(0,Ce.useState)({line:t,errorText:n,count:0}),l=(m,b)=>i({line:m,errorText:b,count:s.count+1}),[a,c]=(0,Ce.useState)(!1),{value:d}=o,p=A(d??{session:e,title:null});return React.createElement(React.Fragment,null,React.createElement(pe,{title:p},d&&React.createElement(h,{className:"danger end",onClick:()=>c(!0)},r("erase.open"))),d===void 0&&React.createElement(k,{...o}),d===null&&React.createElement("p",{className:"empty"},r("session.missing")),d&&React.createElement(Ko,{digest:d,onJump:l}),d&&React.createElement(Ln,{key:s.count,session:d.session,line:s.line,errorText:s.errorText,onJump:l}),a&&React.createElement(cn,{session:e,title:p,onErased:K,onClose:()=>c(!1)}))}function Ko({digest:e,onJump:t}){let{project:n,session:o,parent:s,openTodos:i,changedFiles:l,sessionNotes:a,unresolvedFailure:c}=e,d=l.length-Tn,p=[I(e.started),e.branch,r("count.requests",{count:e.requestCount}),oe(e.logBytes)];return React.createElement("div",{className:"card padded stack"},React.createElement("div",{className:"line wrapping"},React.createElement("span",{className:"hint"},p.filter(Boolean).join(" · ")),React.createElement(st,{digest:e})),React.createElement("dl",null,React.createElement(ge,{label:r("session.id")},React.createElement("code",null,o)),React.createElement(ge,{label:r("session.parent")},s&&React.createElement(T,{onClick:()=>C({kind:"session",session:s.session})},React.createElement("code",null,s.session))),React.createElement(ge,{label:r("session.openTodos")},i.length>0&&i.map(({content:m},b)=>React.createElement("div",{key:b},m))),React.createElement(ge,{label:r("session.failure")},c&&React.createElement(T,{onClick:()=>t(c.line,c.error)},React.createElement("code",null,c.error||c.command))),React.createElement(ge,{label:r("session.files")},l.length>0&&React.createElement("code",null,l.slice(0,Tn).join(", ")," ",d>0&&r("count.more",{count:d}))),React.createElement(ge,{label:r("session.title")},a.length>0&&a.map(m=>React.createElement("div",{key:m},React.createElement(T,{onClick:()=>C({kind:"note",project:n,session:o,path:m})},x(m)))))))}function ge({label:e,children:t}){return t?React.createElement(React.Fragment,null,React.createElement("dt",{className:"hint"},e),React.createElement("dd",null,t)):null}function In({children:e}){let{tab:t,views:n}=v.useState(),o=Wo(n);return React.createElement("div",{role:"tabpanel",id:"prolong-panel","aria-labelledby":`prolong-${t}`,ref:o},React.createElement("div",{className:"view",hidden:n.length>0},e),n.map(({view:s},i)=>React.createElement("div",{className:"view",key:i,hidden:i<n.length-1,tabIndex:-1,onKeyDown:it(K)},React.createElement(qo,{view:s}))))}function qo({view:e}){return e.kind==="note"?React.createElement(Sn,{view:e}):e.kind==="session"?React.createElement(Dn,{view:e}):React.createElement(xn,{project:e.project})}function Wo(e){let t=(0,Ee.useRef)(null),n=(0,Ee.useRef)([]);return(0,Ee.useEffect)(()=>{let o=n.current;n.current=e;let s=t.current;if(e.length>o.length){let i=s?.lastElementChild;i.contains(document.activeElement)||i.focus({preventScroll:!0}),s?.parentElement?.firstElementChild?.scrollIntoView({block:"nearest"}),s?.scrollTo(0,0)}else if(e.length<o.length&&document.activeElement===document.body){let{opener:i}=o[e.length],l=s?.contains(i)?i:document.getElementById(`prolong-${v.getState().tab}`);l instanceof HTMLElement&&l.focus()}},[e]),t}var Yo={notes:sn,sessions:un,history:Jt,search:pn};function Rn(){return React.createElement("section",{className:"prolong page"},React.createElement(Bn,null))}function Pn(){let{isDialogOpen:e}=v.useState();if(!e)return null;let t=()=>v.updateState({isDialogOpen:!1,views:[]});return React.createElement(at,{title:r("title"),className:"prolong-dialog",onClose:t},React.createElement(H,{size:"sm",className:"close","aria-label":r("close"),icon:React.createElement(St,{size:14}),onClick:t}),React.createElement(Bn,null))}function Bn(){B();let{project:e,tab:t,views:n,message:o}=v.useState(),s=N((0,Le.useCallback)(()=>u("projects",{}),[])),i=s.value?.find(({id:c})=>c===e)??s.value?.[0],l=Yo[t],a=s.value?.find(({id:c})=>c===n.at(-1)?.view.project)??i;return(0,Le.useEffect)(()=>{s.value&&i?.id!==e&&v.updateState({project:i?.id})},[s.value,i,e]),(0,Le.useEffect)(()=>(window.addEventListener("focus",D),()=>window.removeEventListener("focus",D)),[]),React.createElement(React.Fragment,null,React.createElement("h2",null,r("title")),React.createElement("p",{className:"hint introduction"},r("intro")),React.createElement("div",{className:"bar"},React.createElement(fn,{selectedTab:t}),a&&React.createElement("select",{"aria-label":r("project"),title:a.directory,value:a.id,onFocus:s.reload,onChange:({target:c})=>tt(c.value)},s.value?.map(({id:c,directory:d,label:p})=>React.createElement("option",{key:c,value:c,title:d},p)))),o&&React.createElement("p",{className:"callout succeeded report",role:"status"},o),React.createElement(In,null,s.value?React.createElement(l,{key:i?.id,project:i?.id,projects:s.value}):React.createElement(k,{...s})))}var jn=`.prolong.page {
  max-width: 760px;

  &,
  .view {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-width: 0;
  }
  .view {
    gap: 16px;
    padding-top: 4px;
  }
  &:focus,
  [tabindex='-1']:not([role='tab']):focus {
    outline: none;
  }
  h2 {
    font-size: 18px;
    font-weight: 600;
    line-height: 26px;
    overflow-wrap: anywhere;
  }
  .line > h3:not(.grow) {
    white-space: nowrap;
  }
  .toolbar {
    position: sticky;
    top: 0;
    z-index: 1;
    margin: -8px;
    padding: 8px;
    background: var(--dsw-alias-bg-layer-2);
  }
  .heading {
    flex: 1 1 120px;
  }
  .empty {
    padding: 20px;
    border: 1px dashed var(--dsw-alias-border-l2);
    border-radius: 12px;
    color: var(--faint);
    text-align: center;
  }
  .loading {
    border: 0;
    animation: prolong-appear 0s 0.3s backwards;
  }
  .callout {
    --tint: var(--faint);
    display: flex;
    flex-direction: column;
    gap: 6px;
    padding: 10px 14px;
    border-radius: 12px;
    background: color-mix(in srgb, var(--tint) 9%, transparent);
  }
  .callout.failed {
    --tint: var(--error);
  }
  .callout.warned {
    --tint: var(--warning);
  }
  .callout.succeeded {
    --tint: var(--success);
  }
  .report {
    white-space: pre-wrap;
  }
  .bullets {
    padding-left: 18px;
    list-style: disc;
  }
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 4px 16px;
    overflow-wrap: anywhere;
  }

  /* Controls */
  input:not([type='checkbox']),
  select,
  textarea {
    min-width: 0;
    height: 34px;
    padding: 0 10px;
    border: var(--border);
    border-radius: 8px;
    background: var(--dsw-alias-bg-layer-1);
    color: inherit;
    font: inherit;
  }
  input[type='checkbox'] {
    margin: 0;
    accent-color: var(--text);
  }
  input::placeholder {
    color: var(--faint);
  }
  :is(.bar, .filters) :is(select, input:not([type='checkbox'])) {
    height: 28px;
    padding: 0 6px;
  }
  /* As dsh's own selectors. */
  :is(.bar, .filters) select:not([multiple]) {
    padding: 0 28px 0 10px;
    border: 0;
    background: url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 12 12' fill='none' stroke='%238e9299'%3E%3Cpath d='m2 4 4 4 4-4'/%3E%3C/svg%3E")
      right 9px center / 12px no-repeat color-mix(in srgb, var(--text) 5%, var(--dsw-alias-bg-layer-2));
    appearance: none;
    cursor: pointer;
  }
  .filters {
    gap: 8px;
  }
  textarea.code {
    height: auto;
    min-height: 180px;
    max-height: 360px;
    padding: 10px 12px;
    font: 12px/19px var(--ds-font-family-code);
    field-sizing: content;
    resize: vertical;
  }
  .conflicted textarea.code {
    max-height: 180px;
  }
  .line > button {
    flex: none;
  }
  :is(.callout, .stack, .view) > button {
    align-self: flex-start;
  }
  button[aria-disabled='true'] {
    opacity: 0.4;
    cursor: default;
  }
  button.danger {
    color: var(--error);
  }
  button:is(.back, .close) {
    width: 28px;
    padding: 0;
  }
  button.back {
    margin: 0 -4px 0 -6px;
  }
  button.link {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font: inherit;
    text-align: left;
    cursor: pointer;
    outline-offset: 2px;
  }
  button.link:hover {
    text-decoration: underline;
  }
  .bar {
    display: flex;
    flex-wrap: wrap-reverse;
    justify-content: space-between;
    align-items: center;
    gap: 4px 16px;
    border-bottom: var(--border);
  }
  .bar select {
    max-width: 220px;
    text-overflow: ellipsis;
  }
  [role='tablist'] {
    display: flex;
    gap: 22px;
    margin-bottom: -1px;
  }
  [role='tab'] {
    padding: 8px 1px;
    border: 0;
    border-bottom: 2px solid transparent;
    background: none;
    color: var(--faint);
    font: inherit;
    cursor: pointer;
  }
  [role='tab']:focus-visible {
    border-radius: 2px;
    outline-offset: 3px;
  }
  [role='tab'][aria-selected='true'] {
    border-color: var(--text);
    color: var(--text);
  }

  /* Budgets */
  .budget {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 2px 12px;
  }
  .budget > :last-child {
    grid-area: 1 / 2;
    font-size: 12px;
  }
  .meter {
    grid-area: 2 / 1 / 3 / 3;
    height: 4px;
    margin-bottom: 2px;
    border-radius: 2px;
    background: var(--dsw-alias-border-l2);
    overflow: hidden;
  }
  .meter > div {
    height: 100%;
    background: var(--accent);
  }
  .meter.exceeded > div {
    background: var(--warning);
  }

  /* Transcripts */
  .transcript {
    --gutter: 72px;
  }
  .pager {
    justify-content: center;
  }
  .message {
    white-space: pre-wrap;
  }
  [data-kind='user'] {
    margin: 8px 0 4px 15%;
  }
  [data-kind='user'] > .time {
    margin-bottom: 2px;
    font-size: 12px;
    text-align: right;
  }
  [data-kind='user'] > .excerpt {
    align-items: flex-end;
  }
  [data-kind='user'] .message {
    max-width: 100%;
    padding: 8px 14px;
    border-radius: 16px;
    background: color-mix(in srgb, var(--accent) 13%, transparent);
  }
}

@keyframes prolong-appear {
  from {
    opacity: 0;
  }
}
`;var Je={"coding-kit":[{key:"allPresets",defaultValue:!0},{key:"memory",defaultValue:!0},{key:"recall",defaultValue:!0},{key:"handoff",defaultValue:!0},{key:"errorHints",defaultValue:!0},{key:"crossProjectRecall",defaultValue:!1},{key:"autoLoadLines",defaultValue:200,min:0,max:1e5},{key:"autoLoadBytes",defaultValue:25e3,min:0,max:2097152}],"prolong-memory":[{key:"retainDays",defaultValue:0,min:0,max:4294967295},{key:"logWindow",defaultValue:0,min:-1,max:Number.MAX_SAFE_INTEGER}]};var G=require("react");function An(e,t){if(typeof t=="boolean")return t;let n=/^-?\d+$/.test(t.trim())?Number(t):NaN;return"min"in e&&n>=e.min&&n<=e.max?n:void 0}function Uo({field:e,draft:t,onChange:n}){let o=(0,G.useId)(),s=An(e,t)===void 0,i=a=>r(`settings.${e.key}${a}`),l={id:o,"aria-describedby":`${o}-hint`};return React.createElement("div",{className:"field"},React.createElement("div",null,React.createElement("label",{htmlFor:o},i("")),React.createElement("p",{id:`${o}-hint`,className:s?"failure":"hint"},s?r("settings.invalidInteger",e):i(".hint"))),typeof t=="boolean"?React.createElement("input",{...l,type:"checkbox",role:"switch",checked:t,onChange:a=>n(a.target.checked)}):React.createElement("input",{...l,type:"text",value:t,"aria-invalid":s,onChange:a=>n(a.target.value)}))}function ut({rowId:e,store:t}){B();let n=(0,G.useCallback)(g=>t.subscribe(g),[t]),{status:o,writable:s,value:i}=(0,G.useSyncExternalStore)(n,()=>t.getSnapshot()),[l,a]=(0,G.useState)({}),[c,d]=(0,G.useState)(void 0);if(o!=="ready"||!i)return null;let p=Je[e],m=p.filter(({key:g})=>g in l).map(g=>({key:g.key,value:An(g,l[g.key])})).filter(({key:g,value:y})=>y!==i[g]),b=m.length>0&&m.every(({value:g})=>g!==void 0);async function w(g){if(g.preventDefault(),!b)return;d("saving"),await Promise.allSettled(m.map(({key:L,value:M})=>t.set(L,M)));let y=m.every(({key:L,value:M})=>t.getSnapshot().value?.[L]===M);y&&a({}),d(y?"saved":"settings.saveFailed")}function S(g){a(g),d(void 0)}return React.createElement("form",{className:"prolong prolong-settings","aria-label":r(`settings.${e}`),onSubmit:w},React.createElement("h3",null,r(`settings.${e}`)),React.createElement("fieldset",{disabled:!s||c==="saving"},p.map(g=>{let y=i[g.key],L=l[g.key]??(typeof y=="boolean"?y:String(y)),M=U=>S({...l,[g.key]:U});return React.createElement(Uo,{key:g.key,field:g,draft:L,onChange:M})}),React.createElement("footer",null,React.createElement("p",{role:"status",className:c==="settings.saveFailed"?"failure":"hint"},s?c&&c!=="saving"&&r(c):r("settings.readOnly")),React.createElement(H,{size:"sm",variant:"outline",type:"button",disabled:m.length===0,onClick:()=>S({})},r("discard")),React.createElement(H,{size:"sm",variant:"primary",type:"submit",disabled:!b},r("save")))))}var On=Object.keys(Je);function Fn(e){e.inject(["configForms"],t=>{let n=On.map(s=>({rowId:s,store:t.configForms.get(s)}));_(t,"plugins.bundle.config",{key:"dsh-prolong-kit",locale:ne},()=>n.map(s=>React.createElement(ut,{key:s.rowId,...s})))}),e.inject(["settingsScope"],t=>{for(let n of On){let o=t.settingsScope.bind({namespace:n});_(t,"settings.plugin.item",{key:n,locale:ne},()=>React.createElement("li",null,React.createElement(ut,{rowId:n,store:o})))}})}var Mn=`/* As dsh's own settings: one field to a row, with its control at the end. */
.prolong.prolong-settings {
  padding: 14px 16px;
  border: var(--border);
  border-radius: 12px;

  & + & {
    margin-top: 12px;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  h3 {
    font-size: 15px;
    font-weight: 600;
  }
  label {
    font-size: 14px;
  }
  p {
    font-size: 12px;
  }
  .field,
  footer {
    display: flex;
    align-items: center;
    gap: 8px;
    padding-top: 12px;

    > :first-child {
      flex: 1;
    }
  }
  .field {
    gap: 16px;
    padding-bottom: 12px;
    border-bottom: 1px solid var(--dsw-alias-border-l1);
  }
  input[type='text'] {
    width: 88px;
    height: 32px;
    padding: 0 12px;
    border: var(--border);
    border-radius: 8px;
    background: none;
    color: inherit;
    font: inherit;
    text-align: right;
  }
  [role='switch'] {
    flex: none;
    width: 36px;
    height: 20px;
    margin: 0;
    padding: 2px;
    border-radius: 10px;
    background: color-mix(in srgb, var(--text) 20%, transparent);
    outline-offset: 2px;
    appearance: none;
    cursor: pointer;

    &::before {
      content: '';
      display: block;
      width: 16px;
      height: 16px;
      border-radius: 50%;
      background: var(--dsw-alias-bg-layer-3);
      transition: translate 0.15s;
    }
    &:checked {
      background: var(--text);
    }
    &:checked::before {
      translate: 16px;
    }
  }
}
`;var $n=`/* Sizes and colours follow dsh's own components. Its variables switch with the theme. */
.prolong {
  --text: var(--dsw-alias-label-primary);
  --faint: var(--dsw-alias-label-tertiary);
  --border: 1px solid var(--dsw-alias-border-l2);
  --accent: var(--dsw-alias-state-business-primary);
  --error: var(--dsw-alias-state-error-primary);
  --success: var(--dsw-alias-state-success-primary);
  --warning: var(--dsw-alias-state-warn-primary);
  --row-size: 13px;
  min-width: 0;
  color: var(--text);
  font-size: 13px;
  line-height: 20px;

  * {
    box-sizing: border-box;
  }
  [hidden] {
    display: none !important;
  }
  :where(h2, h3, p, pre, ul, dl, dd) {
    margin: 0;
    padding: 0;
  }
  p {
    overflow-wrap: anywhere;
  }
  ul {
    list-style: none;
  }
  h3,
  strong {
    font-size: 14px;
    font-weight: 500;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  /* Layout */
  .stack {
    display: flex;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
  }
  .line {
    display: flex;
    align-items: center;
    gap: 2px 8px;
    min-width: 0;
  }
  .wrapping {
    flex-wrap: wrap;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .end {
    margin-left: auto;
    white-space: nowrap;
  }
  .truncated {
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .padded {
    padding: 12px 14px;
  }
  .card {
    flex: none;
    border: var(--border);
    border-radius: 12px;
    background: var(--dsw-alias-bg-layer-3);
  }
  .card > header {
    padding: 9px 14px 3px;
  }
  .items > li + li {
    border-top: var(--border);
  }
  .item {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    width: 100%;
    padding: 9px 14px;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    text-align: left;
    cursor: pointer;
  }
  .item:hover {
    background: var(--dsw-alias-interactive-bg-hover);
  }
  section.card,
  .card.items {
    overflow: hidden;
  }
  .hit {
    flex-direction: row;
    gap: 10px;
    padding-block: 6px;

    @media (width < 640px) {
      flex-direction: column;
      gap: 0;
    }
  }
  .hit > .kind {
    flex: none;
    width: 60px;
    font-size: 12px;
  }
  .hit > .grow > * {
    display: block;
  }

  /* Text */
  .hint,
  .muted {
    color: var(--faint);
  }
  .line .hint,
  .line.hint {
    font-size: 12px;
  }
  .warning {
    color: color-mix(in srgb, var(--warning) 70%, var(--text));
  }
  .failure {
    color: var(--error);
  }
  .badge {
    flex: none;
    padding: 0 8px;
    border-radius: 10px;
    background: color-mix(in srgb, currentcolor 10%, transparent);
    font-size: 11px;
  }
  .inline {
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    text-align: left;
    text-decoration: underline 1px dotted;
    text-underline-offset: 3px;
    cursor: pointer;
    user-select: text;
  }
  .inline:hover {
    color: var(--text);
  }

  /* Rows */
  .title {
    font-size: var(--row-size);
    font-weight: 400;
  }
  .separator {
    flex: none;
    width: 2px;
    height: 2px;
    margin: 0 8px;
    border-radius: 1px;
    background: var(--dsw-alias-label-caption);
  }
  .summary,
  .suffix {
    font-size: var(--row-size);
    color: var(--faint);
    line-height: 24px;
    white-space: nowrap;
  }
  .summary {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .summary > .inline {
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
    vertical-align: top;
  }
  .suffix {
    flex: none;
    margin-left: 10px;
  }
  .body {
    display: flex;
    flex-direction: column;
    gap: 4px;
    margin: 4px 0 4px 4px;
  }

  /* Notes, diffs and logs */
  code,
  .code {
    font-family: var(--ds-font-family-code);
    font-size: 12px;
    line-height: 19px;
    overflow-wrap: anywhere;
  }
  code:not(.truncated),
  .code {
    white-space: pre-wrap;
  }
  pre.code {
    border-radius: 8px;
    background: var(--dsw-alias-markdown-code-block);
  }
  .lines {
    max-height: 440px;
    padding: 8px 0;
    overflow: auto;
  }
  .numbered > * {
    position: relative;
    display: block;
    min-height: 19px;
    padding: 0 12px 0 var(--gutter, 56px);
    text-decoration: none;
  }
  .numbered > ::before {
    content: attr(data-number);
    position: absolute;
    left: 0;
    width: calc(var(--gutter, 56px) - 22px);
    color: var(--dsw-alias-label-caption);
    text-align: right;
    white-space: nowrap;
  }
  .diff > :is(ins, del) {
    background: color-mix(in srgb, var(--tint) 11%, transparent);
    box-shadow: inset 3px 0 0 var(--tint);
  }
  .diff > :is(ins, del)::after {
    content: var(--marker);
    position: absolute;
    top: 0;
    left: 41px;
    color: var(--tint);
  }
  ins {
    --tint: var(--success);
    --marker: '+';
  }
  del {
    --tint: var(--error);
    --marker: '-';
  }
  mark,
  [aria-current='true'] {
    background: color-mix(in srgb, var(--warning) 26%, transparent);
    color: inherit;
  }
}
`;var Zo=["slots","connection","locale"];function Qo(e){vt(e),Dt(e.connection.rpc),e.effect(es),e.effect(Wt),_(e,"settings.section",{id:"prolong",order:60,label:()=>r("title"),locale:ne},Rn),_(e,"shell.overlay",{id:"prolong"},Pn),Fn(e),Vt(e),zt(e)}function es(){let e=document.createElement("style");return e.textContent=$n+_t+jn+Kt+Mn,document.head.append(e),()=>e.remove()}
return module.exports
} })
